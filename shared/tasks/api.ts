import { z } from 'zod';
import type { RunSummary } from '../engine-api.ts';
import type { EndStatus, Outcome } from '../events.ts';
import type { Problem } from '../problems.ts';
import type { Answer } from '../requests.ts';
import type { DiffView } from '../results.ts';
import type { OpenRequest } from '../run-view.ts';
import type { ChangedFile } from '../undo.ts';
import type { TaskDraft, TaskSpec, Trigger } from './spec.ts';

export type JobEnding = Exclude<EndStatus, 'interrupted'>;

/** One execution of a task, from the queue to its end. A continuous task rests between its cycles. */
export interface Job {
  id: number;
  taskId: number;
  state: 'queued' | 'starting' | 'running' | 'resting' | JobEnding;
  cause: Trigger['kind'];
  /** When it may start, or go on. */
  notBefore: number;
  runId?: string;
  /** How many have begun. */
  cycles: number;
  endedAt?: number;
  problem?: Problem;
  /** Whether it called a model, and what that cost if the price is known. */
  calledModel: boolean;
  dollars?: number;
}

export interface Task {
  id: number;
  spec: TaskSpec;
  /** Whether its trigger is on. It can always be started by hand. */
  enabled: boolean;
  dueAt?: number;
  /** In a row. From the second on, its trigger waits until `backOffUntil`. */
  failures: number;
  backOffUntil?: number;
  /** What it needs and no longer has. Its trigger is off until it is edited, switched on, or started by hand. */
  blockedBy?: Problem;
}

export interface TaskView extends Task {
  queued?: Job;
  active?: Job;
  last?: Job;
}

/** Changes that a task made in its copy of the workspace. */
export interface InboxEntry extends Pick<RunSummary, 'workspace' | 'title'> {
  runId: string;
  at: number;
  files: number;
}

export interface BusyRun extends Pick<RunSummary, 'id' | 'workspace' | 'title' | 'kind'> {
  requests: OpenRequest[];
  /** Whether this process works on it, so that quitting would interrupt it. */
  isOwn: boolean;
}

/** All that the Tasks screen, the tray and the CLI show. */
export interface TaskBoard {
  paused: boolean;
  tasks: TaskView[];
  inbox: InboxEntry[];
  /** This process's chats that are under way, and the tasks of any process. */
  busy: BusyRun[];
}

export interface HeldFile extends Pick<ChangedFile, 'path' | 'kind'> {
  /** It cannot be applied: the workspace has since changed the same lines, or it is `tooLarge`. */
  conflict: boolean;
  tooLarge?: true;
}

export interface AppliedResult {
  changed: string[];
  /** Left as they were. `theirs` is where the task's version is kept, unless it deleted the file. */
  conflicts: { path: string; theirs?: string }[];
}

export interface TaskScheduler extends AsyncDisposable {
  /** Looks at the clock and the queue now, as after the machine has slept. */
  wake(): Promise<void>;
}

const taskId = z.int();
const runId = z.string();

export const TASK_CALLS = {
  readTasks: z.tuple([]),
  // The engine checks the draft, and words what is wrong with it.
  saveTask: z.tuple([z.custom<TaskDraft>(), taskId.optional()]),
  deleteTask: z.tuple([taskId]),
  switchTask: z.tuple([taskId, z.boolean()]),
  startTask: z.tuple([taskId]),
  stopTask: z.tuple([taskId]),
  pauseTasks: z.tuple([z.boolean()]),
  listJobs: z.tuple([taskId]),
  listHeld: z.tuple([runId]),
  readHeld: z.tuple([runId, z.string()]),
  applyHeld: z.tuple([runId]),
  dropHeld: z.tuple([runId]),
};

/** What any process may do, whichever of them runs the tasks. */
export interface TaskDesk {
  readTasks(): Promise<TaskBoard>;
  /** With no `id`, a new task. Resolves to its id. */
  saveTask(draft: TaskDraft, id?: number): Promise<number>;
  /** Its runs, and its results in the inbox, stay. */
  deleteTask(id: number): Promise<void>;
  switchTask(id: number, enabled: boolean): Promise<void>;
  /** Queues it ahead of any back-off. */
  startTask(id: number): Promise<void>;
  stopTask(id: number): Promise<void>;
  /** No task starts, and those under way wait before their next request to a model. */
  pauseTasks(paused: boolean): Promise<void>;
  /** The latest, first. */
  listJobs(id: number): Promise<Job[]>;

  /** With the last report on them. */
  listHeld(runId: string): Promise<{ files: HeldFile[]; outcome?: Outcome }>;
  readHeld(runId: string, path: string): Promise<DiffView | undefined>;
  /** Merges into the workspace as a turn of the run, which can be undone. */
  applyHeld(runId: string): Promise<AppliedResult>;
  dropHeld(runId: string): Promise<void>;
}

export interface TaskApi extends TaskDesk {
  /** Tells when `readTasks` may have changed, in this process or another. Returns the way to stop. */
  watchTasks(listener: () => void): () => void;
  /** Runs tasks in this process until it is disposed of. Any number of processes may. */
  serveTasks(report: (problem: Problem) => void): Promise<TaskScheduler>;
  /** Runs one task in this process, at once, even while tasks are paused. */
  runTask(id: number): Promise<Job>;
  /** Leaves the answer for whichever process has the task's run, or takes it up next. */
  answerTask(runId: string, requestId: string, answer: Answer): Promise<void>;
}
