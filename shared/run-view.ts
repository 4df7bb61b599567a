import type { BackgroundProcess } from './sandbox.ts';
import { type EndStatus, type Outcome, ROOT_AGENT, type Sender } from './events.ts';
import type { TurnOptions } from './engine-api.ts';
import type { ImageRef, ToolCall, Usage, UserMessage } from './messages.ts';
import type { Problem } from './problems.ts';
import type { Answer, Request } from './requests.ts';
import type { DiffView, TodoItem, ToolResult } from './results.ts';
import type { Autonomy } from './settings.ts';

import type { TeamView } from './teams/view.ts';

export interface Spend extends Usage {
  /** US dollars, for the replies whose price is known. */
  cost: number;
  /** Whether some reply had no known price, which makes `cost` a lower bound. */
  unpriced: boolean;
}

export interface ToolItem {
  kind: 'tool';
  key: string;
  call: ToolCall;
  startedAt?: number;
  endedAt?: number;
  endedSeq?: number;
  progress?: string;
  /** Absent until the call has ended. */
  result?: ToolResult;
  /** The subagent that this call started or continued. */
  childId?: string;
  /** The DOM failures that made this call hand over to desktop control. */
  escalation?: string[];
  /** How the user answered this call's last request. */
  answer?: Answer;
  /** What came of a proposal that the user applied. */
  applied?: ToolResult;
}

/** One row of a transcript. `key` is unique within its agent. An item is replaced, never changed. */
export type Item =
  | { kind: 'message'; key: string; sender: Sender; message: UserMessage }
  | { kind: 'reply'; key: string; text: string; reasoning?: string }
  | ToolItem
  | { kind: 'check'; key: string; command: string; exitCode: number | null; passed: boolean; output: string }
  /** What the model has had since, in place of the older messages. */
  | { kind: 'compaction'; key: string; summary: string }
  /** The end of a turn that changed files. `turn` is the `seq` of its `turn.started`. */
  | { kind: 'changed'; key: string; turn: number; checked: NonNullable<Outcome['checked']> }
  /** An image in words, for a model that takes none. */
  | { kind: 'description'; key: string; model: string; text: string }
  | { kind: 'fallback'; key: string; from: string; to: string; problem: Problem }
  | { kind: 'team'; key: string; teamId: string }
  /** An ending other than `done`. */
  | { kind: 'ending'; key: string; status: EndStatus; problem?: Problem };

export interface AgentView {
  id: string;
  name: string;
  parentId?: string;
  childIds: string[];
  status: 'queued' | 'working' | EndStatus;
  /** Model replies so far in its current piece of work. */
  step: number;
  maxSteps: number;
  startedAt?: number;
  endedAt?: number;
  items: Item[];
  /** The reply that is streaming in. */
  draft: { text: string; reasoning: string };
  /** Typed by the user and not yet delivered. */
  queued: { messageId: string; message: UserMessage }[];
  retry?: { attempt: number; waitMs: number; problem: Problem };
  todos: TodoItem[];
  /** How its last piece of work ended, and the `seq` at which that began. */
  outcome?: Outcome & { facts?: string[] };
  assignedSeq: number;
  /** Its last request and reply, by the provider's count. */
  contextTokens?: number;
  spend: Spend;
}

export interface OpenRequest {
  requestId: string;
  agentId: string;
  callId: string;
  request: Request;
}

export interface RunView {
  lastSeq: number;
  working: boolean;
  autonomy?: Autonomy;
  /** The latest turn. */
  turn?: { seq: number; at: number; options: TurnOptions };
  /** What subagents have verified, oldest first. */
  facts: string[];
  /** How the last turn ended; absent while one is under way. */
  outcome?: Outcome;
  /** By id. The root is `ROOT_AGENT`. */
  agents: Record<string, AgentView>;
  /** By id, oldest first. */
  teams: Record<string, TeamView>;
  /** What any agent, at any depth, is waiting on the user for, oldest first. */
  requests: OpenRequest[];
  /** Every `write` and `edit`, oldest first. */
  changes: { agentId: string; diff: DiffView }[];
  processes: BackgroundProcess[];
  /** How pages looked when their agents left them, oldest first. */
  captures: { seq: number; agentId: string; url: string; image: ImageRef }[];
  /** The agents whose pages a person has taken over. */
  held: string[];
  spend: Spend;
}

/** A subagent goes by its id, such as `explore-1`, because several may share a name. */
export const labelOf = (view: RunView, agentId: string): string =>
  (agentId === ROOT_AGENT && view.agents[agentId]?.name) || agentId;

export const NO_SPEND: Spend = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, cost: 0, unpriced: false };

export const EMPTY_RUN: RunView = {
  lastSeq: 0,
  working: false,
  agents: {},
  teams: {},
  requests: [],
  facts: [],
  changes: [],
  processes: [],
  captures: [],
  held: [],
  spend: NO_SPEND,
};
