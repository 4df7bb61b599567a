import type { AgentDefinition, ToolName } from './agent.ts';
import type { TurnOptions } from './engine-api.ts';
import type { AssistantMessage, ImageRef, Message, ToolCall, Usage, UserMessage } from './messages.ts';
import type { Problem } from './problems.ts';
import type { Answer, Request } from './requests.ts';
import type { ToolResult } from './results.ts';
import type { BackgroundProcess } from './sandbox.ts';
import type { Autonomy } from './settings.ts';
import type { TeamEvent } from './teams/view.ts';
import type { UndoEvent } from './undo.ts';

/** The id of the agent that the user talks to. Subagents have ids such as `explore-1`. */
export const ROOT_AGENT = 'main';

/** `interrupted` means that the process ended without saying so. */
export type EndStatus = 'done' | 'failed' | 'limit' | 'stopped' | 'interrupted';

export interface Outcome {
  status: EndStatus;
  /** The agent's last words. */
  text: string;
  problem?: Problem;
  /** For a turn that changed files: how the last check after its last change came out, going by what was run. */
  checked?: 'passed' | 'failed' | 'none';
}

/** Who wrote a message: the person, the agent that delegated, or Cadre itself. */
export type Sender = 'user' | 'parent' | 'cadre';

export interface AgentCreated {
  type: 'agent.created';
  agentId: string;
  parentId?: string;
  /** The parent's call that made it, by which a resume finds it even if it was never assigned. */
  callId?: string;
  definition: AgentDefinition;
  /** The copy of the workspace that it works in, when it or an ancestor has `isolation: worktree`. */
  copy?: string;
  /** The paths that it owns while it works: its own file's `writes`, not those it inherits. */
  owns?: string[];
  /** Kept with the run, because a provider's cache needs both unchanged for as long as it lasts. */
  system: string;
  tools: ToolName[];
}

/** What is stored. A run is an append-only list of these; everything else is a fold over it. */
/** Who was asked, and what it takes to rebuild the request. */
export interface ModelStamp {
  model: string;
  /** Present when it is not the one that the agent started with. */
  setup?: string;
  /** Images went as words. */
  blind?: true;
}

type Stamped = Omit<ModelStamp, 'model'>;

export type EventBody =
  /** `options` are kept so that a resumed turn goes on under the same. */
  | { type: 'turn.started'; autonomy: Autonomy; options: TurnOptions }
  | { type: 'autonomy.changed'; autonomy: Autonomy }
  | ({ type: 'turn.ended' } & Outcome)
  | UndoEvent
  | TeamEvent
  | AgentCreated
  /** Before its first request, an agent turned out to have a small context. */
  | { type: 'agent.fitted'; agentId: string; fitted: Pick<AgentCreated, 'definition' | 'system' | 'tools'> }
  /** An agent that was made from a description during the run, and that the user approved. */
  | { type: 'agent.generated'; definition: AgentDefinition }
  /** It has work, and waits for a free slot. `callId` is the parent's call that waits for it. */
  | { type: 'agent.assigned'; agentId: string; callId?: string; maxSteps: number }
  /** `setup` is the id of the stored tools and API that its requests are made with. */
  | { type: 'agent.started'; agentId: string; setup?: string }
  | ({ type: 'agent.ended'; agentId: string; facts?: string[] } & Outcome)
  /** Typed while the agent worked. A `message.added` with the same id follows between two steps. */
  | { type: 'message.queued'; agentId: string; messageId: string; message: UserMessage }
  | { type: 'message.added'; agentId: string; messageId?: string; sender: Sender; message: UserMessage }
  | { type: 'model.retrying'; agentId: string; attempt: number; waitMs: number; problem: Problem }
  /** The fallback takes over for the rest of the turn. */
  | { type: 'model.switched'; agentId: string; from: string; to: string; problem: Problem }
  /** `cost` is in US dollars, and absent when the price is unknown. */
  | (Stamped & {
      type: 'model.replied';
      agentId: string;
      message: AssistantMessage;
      model: string;
      usage?: Usage;
      cost?: number;
      wordsOnly?: true;
    })
  /** A request for its next reply that came to nothing, retries and all. */
  | (Stamped & { type: 'model.failed'; agentId: string; model: string; problem: Problem; wordsOnly?: true })
  /** A request on its behalf that is no part of its history, such as the drafting of an agent. */
  | (Stamped & {
      type: 'model.consulted';
      agentId: string;
      model: string;
      usage?: Usage;
      cost?: number;
      request?: { system: string; messages: readonly Message[] };
      answer?: string;
      /** The id of the image that `answer` stands for. */
      describes?: string;
    })
  /** From here on its model is sent `message` and then the last `keep` messages. */
  | (Stamped & {
      type: 'history.compacted';
      agentId: string;
      message: UserMessage;
      keep: number;
      usage?: Usage;
      cost?: number;
      model?: string;
      /** With the messages that it replaces, this gives the request for the summary. */
      asked?: { system: string; length: number };
      answer?: string;
    })
  /** The user applied the proposal whose item has this `key`. */
  | { type: 'proposal.applied'; agentId: string; key: string; result: ToolResult }
  /** A call that Cadre makes for a team's step, with no model. */
  | { type: 'call.made'; agentId: string; call: ToolCall }
  /** The intent, recorded before any side effect. A call that is invalid or refused never has one. */
  | { type: 'tool.started'; agentId: string; callId: string }
  | { type: 'tool.ended'; agentId: string; callId: string; result: ToolResult }
  | { type: 'request.asked'; agentId: string; callId: string; requestId: string; request: Request }
  /** With no `answer`, the request was withdrawn. */
  | { type: 'request.closed'; agentId: string; requestId: string; answer?: Answer }
  | { type: 'browser.escalated'; agentId: string; callId: string; url: string; failures: string[] }
  /** How a page looked when its agent left it. No model is sent this. */
  | { type: 'page.captured'; agentId: string; url: string; image: ImageRef }
  | { type: 'check.ended'; command: string; exitCode: number | null; passed: boolean; output: string };

export type RunEvent = EventBody & { runId: string; seq: number; at: number };

/** What is only shown. Each is superseded by a stored event, or is void once Cadre exits. */
export type LiveBody =
  | { type: 'model.delta'; agentId: string; part: 'text' | 'reasoning'; text: string }
  /** The latest end of a running call's output, replacing any earlier one. */
  | { type: 'tool.progress'; agentId: string; callId: string; output: string }
  /** The turn is over, though the store does not say so: its process died, or the disk was full. */
  | ({ type: 'turn.lost' } & Outcome)
  /** The agents whose pages a person has taken over. */
  | { type: 'pages.held'; agentIds: string[] }
  | { type: 'processes.changed'; processes: BackgroundProcess[] };

type LiveEvent = LiveBody & { runId: string };

export type AnyEvent = RunEvent | LiveEvent;

export const isStored = (event: AnyEvent): event is RunEvent => 'seq' in event;

const STATUS_EVENTS: AnyEvent['type'][] = [
  'turn.started',
  'turn.ended',
  'turn.lost',
  'request.asked',
  'request.closed',
];

/** Whether its run may have begun, ended, or started or stopped waiting on the user. */
export const changesStatus = ({ type }: AnyEvent): boolean => STATUS_EVENTS.includes(type);
