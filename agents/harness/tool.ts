import type { z } from 'zod';
import type { AgentDefinition, ToolName } from '../../shared/agent.ts';
import type { EventBody, LiveBody, Outcome } from '../../shared/events.ts';
import type { ImageRef } from '../../shared/messages.ts';
import type { Access, Answer, QuestionRequest } from '../../shared/requests.ts';
import type { DiffView, FailureKind, ToolResult } from '../../shared/results.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Workspace } from '../definitions/settings.ts';
import type { Reader } from '../knowledge/reader.ts';
import type { MemoryInput } from '../tools/memory.ts';
import type { Servers } from '../mcp/config.ts';
import type { Plan, Terms } from '../orchestrator/plan.ts';
import type { SearchSetup } from '../web/search-setup.ts';
import type { Resources } from './resources.ts';
import type { Secrets } from './secrets.ts';
import type { Shells } from './shell/shells.ts';

/** The agent that makes a call, and the run around it. */
export interface Caller {
  agentId: string;
  parentId?: string;
  /** It runs outside Cadre and calls over MCP, so Cadre has no model to hand its work to. */
  isGuest?: true;
  definition: AgentDefinition;
  settings: Settings;
  /** The run's workspace, or the copy of it that this agent works in. */
  workspace: string;
  /** The run's own workspace, also for an agent that works in a copy. */
  project: Workspace;
  /** Cadre's own folder. */
  home: string;
  /** Where relative paths and commands start: the workspace, or the agent's `workingDir`. */
  cwd: string;
  /** The agent's own folder for throwaway files, made at the first call of this. */
  scratch(): string;
  /** The environment for child processes. It holds no model key. */
  env: NodeJS.ProcessEnv;
  /** Closed when the agent ends its job or hands work over, with the run, and with Cadre. */
  resources: { job: Resources; run: Resources; app: Resources };
  shells: Shells;
  /** Its instructions, rules and skills. A guest has none. */
  reader?: Reader;
  mcp: Servers;
  search?: SearchSetup;
  /** Whether this needs no approval as things stand. It never asks, so it also serves between calls and turns. */
  isAllowed(access: Access): boolean;
  saveImage(image: { mediaType: string; bytes: Uint8Array }): ImageRef;
  /** For what goes to a file or is only shown. Stored events are cleaned as they are recorded. */
  secrets: Secrets;
  /** Does what the user's Stop does. */
  stopTurn(): void;
  record(event: EventBody): void;
  /** The project's memory, which knows what the run has read. */
  consultMemory(request: MemoryInput): Promise<ToolResult>;
  /** The run so far, less what was undone. */
  recorded(): readonly EventBody[];
  show(event: LiveBody): void;
}

export interface Assignment {
  /** The name of the agent to start, unless `continueId` names one that has finished. */
  agent?: string;
  continueId?: string;
  prompt: string;
  images?: ImageRef[];
  /** Cadre's own hand-over: the built-in agent of that name, whatever the limits on subagents. */
  escalation?: boolean;
  /** Has one designed from `prompt`, approved by the user and, with `save`, written to a file. */
  generate?: { kind: 'agent' | 'team'; save?: boolean; job?: string };
}

export interface Report extends Outcome {
  agentId: string;
  /** No one subagent did the job, and `text` says all. */
  isWhole?: true;
  /** What it and those below it changed, as the harness saw it. */
  changedFiles: string[];
  /** What it saw for itself and says is so. */
  facts: string[];
  /** Files of an isolated agent that could not be merged, with where each side is. */
  conflicts: { path: string; note: string }[];
  /** It said nothing and changed nothing. */
  empty: boolean;
}

/** What a running tool can use. The call's time limit does not count the waits on a person or a subagent. */
export interface ToolContext extends Caller {
  callId: string;
  /** Fires when the agent is stopped or the call's time is up. */
  signal: AbortSignal;
  /** For a need that appears only midway. The decision is the same as for `access`; a refusal throws. */
  authorize(access: Access): Promise<void>;
  /** For writes that are known only midway: authorizes them all, then does `work` under their locks and a checkpoint. */
  writing(paths: string[], work: () => Promise<ToolResult>): Promise<ToolResult>;
  /** Resolves to nothing when there is nobody to ask. */
  ask(question: QuestionRequest): Promise<Answer | undefined>;

  delegate(assignment: Assignment): Promise<Report>;
  /** Waits with the clock off, as for something that another agent is using. */
  untimed<T>(wait: () => Promise<T>): Promise<T>;
}

interface Occasion {
  definition: AgentDefinition;
  workspace: string;
  /** The editor, which prices an agent, has only the terms. */
  plan: Terms & Partial<Plan>;
}

/** Its description for the model is `resources/tools/NAME.md`. */
export interface Tool<Input = unknown> {
  name: ToolName;
  input: z.ZodType<Input>;
  /** Whether it is of any use to this agent here. One that is not costs no tokens. Asked once, as the agent is made. */
  isOffered?(occasion: Occasion): boolean;
  /** What the call will touch. This decides its permission, and which other calls it must wait for. */
  access(input: Input, caller: Caller): Access[];
  /** It learns only as it runs which files it writes, so the reply's later calls wait for it. */
  writesAnywhere?(input: Input): boolean;
  /** A null within an argument is a value, which it passes on. */
  keepsNulls?: true;
  /** It changes nothing, or knows how far it got, so a call that a crash cut short may simply be made again. */
  repeatable?: true;
  /** The change that the call would make, for showing it instead. */
  preview?(input: Input, caller: Caller): Promise<DiffView>;
  /** Replaces the `toolSeconds` limit. */
  seconds?(input: Input): number | undefined;
  run(input: Input, context: ToolContext): Promise<ToolResult> | ToolResult;
}

export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;

/** A failure that the model can act on: what went wrong, and what to try instead. */
export class ToolError extends Error {
  readonly advice: string;
  readonly kind: FailureKind;

  constructor(message: string, advice: string, kind: FailureKind = 'failed') {
    super(message);
    this.advice = advice;
    this.kind = kind;
  }
}
