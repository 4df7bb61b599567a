import { summarizeCall } from '../../shared/calls.ts';
import type { RunSummary } from '../../shared/engine-api.ts';
import { type AgentCreated, type EndStatus, ROOT_AGENT, type RunEvent } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import type { Timeline, TimelineStep } from '../../shared/records.ts';
import type { ToolResult } from '../../shared/results.ts';
import { NO_SPEND, type Spend } from '../../shared/run-view.ts';
import { addSpend, spendOf } from '../../shared/spend.ts';
import { droppedRanges } from '../../shared/undo.ts';
import { isWordless } from '../loop/report.ts';
import { doneBy, saidIn, withoutTyped } from './said.ts';

interface Node {
  step: TimelineStep;
  children: Node[];
}

/** What is known of an agent as the events go by. */
interface Actor {
  created: AgentCreated;
  /** Its job under way. */
  job?: Node;
  /** When it last did anything, which is when its next request begins. */
  at: number;
  hasRetried: boolean;
  open: Map<string, { step: TimelineStep; call: ToolCall }>;
  /** What each call of its job last gave, and which came last. */
  results: Map<string, string>;
  lastCall?: string;
  /** A team's command is recorded just before the job that it belongs in. */
  errand?: Of<'call.made'>;
}

type Of<Type> = Extract<RunEvent, { type: Type }>;
type Fields = Pick<TimelineStep, 'kind' | 'name' | 'summary'> & Partial<TimelineStep>;

const MODEL_KINDS = {
  'model.replied': 'model',
  'model.failed': 'model',
  'model.consulted': 'consultation',
  'history.compacted': 'compaction',
} as const;

const oneLine = (text: string): string => text.slice(0, 400).replace(/\s+/g, ' ').trim().slice(0, 160).toWellFormed();

function statusOf({ failure, view }: ToolResult): EndStatus {
  if (failure === 'stopped') return 'stopped';
  if (failure === 'unknown') return 'interrupted';
  return failure || (view?.kind === 'command' && view.exitCode) ? 'failed' : 'done';
}

/** `sought` are words in lower case. Undone turns are kept, and marked. */
export function timelineOf(summary: RunSummary, events: RunEvent[], sought: string[] = []): Timeline {
  const builder = new Builder(summary.workspace, sought);
  for (const event of events) builder.take(event);
  const flat = (nodes: Node[]): TimelineStep[] => nodes.flatMap(({ step, children }) => [step, ...flat(children)]);
  const steps = flat(builder.top);
  const undone = droppedRanges(events);
  for (const step of undone.length > 0 ? steps : []) {
    const at = Number.parseInt(step.id);
    if (undone.some(({ from, seq }) => from <= at && at < seq)) step.marks.push('undone');
  }
  return { summary, steps, turns: builder.turns, spend: builder.spend };
}

class Builder {
  readonly top: Node[] = [];
  readonly turns: Timeline['turns'] = [];
  spend: Spend = NO_SPEND;
  readonly #actors = new Map<string, Actor>();
  readonly #workspace: string;
  readonly #sought: string[];
  #turnIsOpen = false;

  constructor(workspace: string, sought: string[]) {
    this.#workspace = workspace;
    this.#sought = sought;
  }

  take(event: RunEvent): void {
    const { at } = event;
    if (event.type === 'turn.started') this.turns.push({ from: at, to: at });
    if (event.type.startsWith('turn.')) this.#turnIsOpen = event.type === 'turn.started';
    const turn = this.turns.at(-1);
    // What closes a crashed turn is written long after it.
    const isLate = ('status' in event && event.status === 'interrupted') || event.type === 'request.closed';
    if (turn && this.#turnIsOpen && !isLate && !isUnknown(event)) turn.to = at;
    if (event.type === 'agent.created')
      this.#actors.set(event.agentId, { created: event, at, hasRetried: false, open: new Map(), results: new Map() });
    const actor = this.#actors.get(('agentId' in event && event.agentId) || ROOT_AGENT);
    if (actor && this.#act(actor, event)) actor.at = at;
  }

  /** Returns whether the agent's next request can only have begun after this. */
  #act(actor: Actor, event: RunEvent): boolean {
    switch (event.type) {
      case 'message.added': {
        const step = this.#add(actor, event, {
          kind: 'message',
          name: event.sender,
          summary: event.message.text,
          to: event.at,
        });
        this.#match(step.step, () => saidIn(event));
        return true;
      }
      case 'agent.assigned':
        actor.results.clear();
        Object.assign(actor, { job: undefined, lastCall: undefined, hasRetried: false });
        actor.job = this.#add(actor, event, { kind: 'agent', name: labelOf(actor), summary: '' });
        if (actor.errand) this.#addCall(actor, actor.errand, actor.errand.call, 0);
        actor.errand = undefined;
        return true;
      case 'agent.ended':
        return this.#endJob(actor, event);
      case 'model.retrying':
        actor.hasRetried = true;
        return false;
      case 'model.replied':
      case 'model.failed':
      case 'model.consulted':
      case 'history.compacted':
        return this.#addModelCall(actor, event);
      case 'call.made':
        if (actor.job) this.#addCall(actor, event, event.call, 0);
        else actor.errand = event;
        return true;
      case 'tool.started':
        Object.assign(actor.open.get(event.callId)?.step ?? {}, { from: event.at });
        return true;
      case 'tool.ended':
        return this.#endCall(actor, event);
      case 'check.ended': {
        const status = event.passed ? 'done' : 'failed';
        const fields = {
          kind: 'check',
          name: '',
          summary: event.command,
          from: actor.at,
          to: event.at,
          status,
        } as const;
        this.#match(this.#add(actor, event, fields).step, () => saidIn(event));
        return true;
      }
      default:
        return event.type === 'agent.started' || event.type === 'request.closed';
    }
  }

  #addModelCall(actor: Actor, event: Of<keyof typeof MODEL_KINDS>): true {
    const spend = event.type === 'model.failed' ? undefined : spendOf(event);
    const reply = event.type === 'model.replied' ? event.message : undefined;
    const { step } = this.#add(actor, event, {
      kind: MODEL_KINDS[event.type],
      name: event.model ?? '',
      summary: reply?.text ?? '',
      from: actor.at,
      to: event.at,
      status: spend ? 'done' : 'failed',
      marks: actor.hasRetried ? ['retried'] : [],
      spend,
    });
    actor.hasRetried = false;
    this.#match(step, () => reply?.text ?? '');
    reply?.calls.forEach((call, index) => this.#addCall(actor, event, call, index));
    if (!spend) return true;
    this.spend = addSpend(this.spend, spend);
    for (let payer: Actor | undefined = actor; payer; payer = this.#parentOf(payer))
      if (payer.job) payer.job.step.spend = addSpend(payer.job.step.spend ?? NO_SPEND, spend);
    return true;
  }

  #addCall(actor: Actor, event: RunEvent, call: ToolCall, index: number): void {
    const summary = summarizeCall(withoutTyped(call), this.#workspace);
    const { step } = this.#add(actor, event, { id: `${event.seq}.${index}`, kind: 'tool', name: call.name, summary });
    this.#match(step, () => doneBy(call));
    actor.open.set(call.id, { step, call });
  }

  /** Running the tests again after an edit is no repeat. Asking twice in a row, or getting the same again, is. */
  #endCall(actor: Actor, event: Of<'tool.ended'>): true {
    const { step, call } = actor.open.get(event.callId) ?? {};
    if (!step || !call) return true;
    const same = call.name + call.arguments;
    if (actor.lastCall === same || actor.results.get(same) === event.result.text) step.marks.push('repeated');
    actor.lastCall = same;
    actor.results.set(same, event.result.text);
    Object.assign(step, { to: isUnknown(event) ? undefined : event.at, status: statusOf(event.result) });
    this.#match(step, () => saidIn(event));
    return true;
  }

  #endJob(actor: Actor, event: Of<'agent.ended'>): true {
    const { job, created } = actor;
    const { status, text, at } = event;
    if (!job) return true;
    Object.assign(job.step, { status, summary: oneLine(text), to: status === 'interrupted' ? undefined : at });
    if (actor.hasRetried) job.step.marks.push('retried');
    const hasModel = job.children.some(({ step }) => step.kind === 'model');
    if (created.parentId && hasModel && isWordless(event)) job.step.marks.push('empty');
    this.#match(job.step, () => saidIn(event));
    actor.job = undefined;
    return true;
  }

  /** What an agent is told before its job begins stands beside the job, under its parent's. */
  #add(actor: Actor, { seq, at }: RunEvent, fields: Fields): Node {
    const within = actor.job ?? this.#parentOf(actor)?.job;
    const place = { agent: labelOf(actor), depth: within ? within.step.depth + 1 : 0, turn: this.turns.length - 1 };
    const step = { id: String(seq), from: at, marks: [], ...place, ...fields, summary: oneLine(fields.summary) };
    const node = { step, children: [] };
    (within?.children ?? this.top).push(node);
    return node;
  }

  #match(step: TimelineStep, textOf: () => string): void {
    const text = this.#sought.length > 0 ? textOf().toLowerCase() : '';
    if (this.#sought.some((word) => text.includes(word))) step.matches = true;
  }

  #parentOf({ created }: Actor): Actor | undefined {
    return this.#actors.get(created.parentId ?? '');
  }
}

const labelOf = ({ created }: Actor): string => (created.parentId ? created.agentId : created.definition.name);
const isUnknown = (event: RunEvent): boolean => event.type === 'tool.ended' && event.result.failure === 'unknown';
