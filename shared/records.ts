// The record of all runs: searching it, stepping through one, adding it up, and letting go of it.
import { z } from 'zod';
import type { RunSummary } from './engine-api.ts';
import type { EndStatus, Sender } from './events.ts';
import type { AssistantMessage, ImageRef, Message, ToolCall } from './messages.ts';
import type { Problem } from './problems.ts';
import type { Answer } from './requests.ts';
import type { ToolResult } from './results.ts';
import type { Spend } from './run-view.ts';
import { type Retention, retentionSchema } from './settings.ts';

export const RUN_STATUSES = ['working', 'waiting', 'done', 'failed', 'limit', 'stopped', 'interrupted'] as const;
export const RUN_KINDS = ['chat', 'task', 'trial'] as const;

const scopeSchema = z.strictObject({ workspace: z.string().optional(), kind: z.enum(RUN_KINDS).optional() });
export type RunScope = z.infer<typeof scopeSchema>;

const querySchema = scopeSchema.extend({
  /** Words that must all occur in the run. Nothing in them is syntax. */
  text: z.string().optional(),
  status: z.enum(RUN_STATUSES).optional(),
  limit: z.int().positive().optional(),
});
export type RunQuery = z.infer<typeof querySchema>;

export interface FoundRun extends RunSummary {
  spend: Spend;
}

export interface FoundRuns {
  /** Latest first. */
  runs: FoundRun[];
  total: number;
  /** Every folder that has a run. */
  workspaces: string[];
  /** How many runs are still being indexed, and so may be missing or show too low a cost. */
  pending: number;
}

export type Mark = 'retried' | 'empty' | 'repeated' | 'undone';

/** One row of a timeline. */
export interface TimelineStep {
  /** The `seq` of its event and, for a call, its position in the reply: `12` or `12.0`. */
  id: string;
  kind: 'message' | 'agent' | 'model' | 'compaction' | 'consultation' | 'tool' | 'check';
  /** Who acted. A subagent goes by its id. */
  agent: string;
  /** How many agents it lies within. */
  depth: number;
  /** The model, the tool, the agent, or for a message its `Sender`. */
  name: string;
  /** One line of what was said or done. */
  summary: string;
  /** Its place in `Timeline.turns`. */
  turn: number;
  from: number;
  /** Absent while it lasts, and when Cadre ended in the middle of it. */
  to?: number;
  status?: EndStatus;
  /** An agent's includes its subagents'. */
  spend?: Spend;
  marks: Mark[];
  /** It holds one of the words that were searched for. */
  matches?: true;
}

export interface Timeline {
  summary: RunSummary;
  /** In order, with each agent's steps beneath it. */
  steps: TimelineStep[];
  turns: { from: number; to: number }[];
  /** Undone turns included, since they were paid for. */
  spend: Spend;
}

export interface SentRequest {
  model: string;
  system: string;
  tools: { name: string; description: string; parameters: Record<string, unknown> }[];
  messages: Message[];
  /** The JSON that went over the wire, with `cadre:image/ID` for each image's data. */
  body: string;
  /** False for an older record that lacks the tools' wording and the API, which are then taken to be today's. */
  exact: boolean;
}

/** All that the record holds of one step. */
export interface StepDetail {
  sent?: SentRequest;
  answer?: Omit<AssistantMessage, 'replay'>;
  retries?: { attempt: number; waitMs: number; problem: Problem }[];
  call?: ToolCall;
  result?: ToolResult;
  /** What the user said when the call asked. */
  decision?: Answer['kind'];
  message?: { sender?: Sender; text: string; images?: ImageRef[] };
  problem?: Problem;
}

export interface Tally extends Spend {
  /** A day as `YYYY-MM-DD`, an agent's name or a model's. */
  key: string;
  /** For a day, turns; otherwise agents' jobs. What the user stopped, or a crash cut short, is neither. */
  succeeded: number;
  failed: number;
}

export interface RunStatistics {
  /** Every day of the period, oldest first. The others have the dearest first. */
  days: Tally[];
  agents: Tally[];
  models: Tally[];
  total: Tally;
  workspaces: string[];
  pending: number;
}

export interface RecordsApi {
  searchRuns(query: RunQuery): Promise<FoundRuns>;
  /** `text` is what was searched for. */
  readTimeline(runId: string, text?: string): Promise<Timeline>;
  readStep(runId: string, stepId: string): Promise<StepDetail>;
  /** For the last `days` days, today included. */
  runStatistics(days: number, scope: RunScope): Promise<RunStatistics>;
  /** The run's summary and then its events, each as a line of JSON, with secrets removed. */
  runAsJsonLines(runId: string): Promise<string[]>;
  exportRun(runId: string, path: string): Promise<void>;
  /** How many runs this retention would delete now. */
  countExpired(retention: Retention): Promise<number>;
  /** Deletes the runs that the home's settings no longer keep, and resolves to their number. */
  applyRetention(): Promise<number>;
  /** As `deleteRun` for each, with one wiping for all. An unknown id fails before any is deleted. */
  deleteRuns(runIds: string[]): Promise<void>;
  /** Resolves when all that deleted runs left has been wiped, or to false if some must wait for work under way. */
  finishWiping(): Promise<boolean>;
  /** Resolves when no run is `pending`. */
  indexRuns(): Promise<void>;
}

export const RECORD_CALLS = {
  searchRuns: z.tuple([querySchema]),
  readTimeline: z.tuple([z.string(), z.string().optional()]),
  readStep: z.tuple([z.string(), z.string()]),
  runStatistics: z.tuple([z.int().min(1).max(366), scopeSchema]),
  countExpired: z.tuple([retentionSchema]),
  readRetention: z.tuple([]),
  saveRetention: z.tuple([retentionSchema]),
  saveRunAs: z.tuple([z.string()]),
};

/** The window's side of `RECORD_CALLS`. */
export interface RecordCalls extends Pick<RecordsApi, 'searchRuns' | 'readStep' | 'runStatistics' | 'countExpired'> {
  /** A `Timeline` as JSON, since thousands of small objects are slow to copy into the page. */
  readTimeline(runId: string, text?: string): string;
  readRetention(): Retention;
  /** Also applies it. */
  saveRetention(retention: Retention): void;
  /** Where it was saved, unless the user thought better of it. */
  saveRunAs(runId: string): string | undefined;
}
