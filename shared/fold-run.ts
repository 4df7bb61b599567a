import { type AnyEvent, isStored, type Outcome, ROOT_AGENT } from './events.ts';
import type { Usage } from './messages.ts';
import { type AgentView, NO_SPEND, type RunView, type ToolItem } from './run-view.ts';
import { addSpend, spendOf } from './spend.ts';
import { foldTeam, interrupted } from './teams/fold.ts';
import { isTeamEvent } from './teams/view.ts';
import { isUndoEvent } from './undo.ts';

const NO_DRAFT: AgentView['draft'] = { text: '', reasoning: '' };

/**
 * The view after `events`. `view` is left as it was, and what the events did not touch keeps its
 * identity, so React skips it. Stored events that the view has already seen are ignored.
 */
export function foldRun(view: RunView, events: readonly AnyEvent[]): RunView {
  const next: RunView = { ...view, agents: { ...view.agents } };
  const editor = new Editor(view, next);
  for (const event of events) {
    if (isStored(event)) {
      if (event.seq <= next.lastSeq) continue;
      next.lastSeq = event.seq;
    }
    apply(next, editor, event);
  }
  return next;
}

/** Copies an agent or a list the first time that a batch changes it, so a long batch stays linear. */
class Editor {
  readonly #before: RunView;
  readonly #after: RunView;

  constructor(before: RunView, after: RunView) {
    this.#before = before;
    this.#after = after;
  }

  agent(id: string): AgentView {
    const agent = this.#after.agents[id];
    if (!agent) throw new Error(`An event names the unknown agent ${id}.`);
    return agent === this.#before.agents[id] ? (this.#after.agents[id] = { ...agent }) : agent;
  }

  items(id: string): AgentView['items'] {
    const agent = this.agent(id);
    return agent.items === this.#before.agents[id]?.items ? (agent.items = [...agent.items]) : agent.items;
  }

  changes(): RunView['changes'] {
    const run = this.#after;
    return run.changes === this.#before.changes ? (run.changes = [...run.changes]) : run.changes;
  }

  /** Some providers reuse call ids from reply to reply, so the latest call with the id is meant. */
  updateCall(agentId: string, callId: string, change: Partial<ToolItem>): void {
    this.updateItem(agentId, (item) => item.call.id === callId, change);
  }

  updateItem(agentId: string, isMeant: (item: ToolItem) => boolean, change: Partial<ToolItem>): void {
    const items = this.items(agentId);
    const index = items.findLastIndex((item) => item.kind === 'tool' && isMeant(item));
    const item = items[index];
    if (item?.kind === 'tool') items[index] = { ...item, ...change };
  }
}

function apply(run: RunView, edit: Editor, event: AnyEvent): void {
  if (isUndoEvent(event)) return;
  const key = String(run.lastSeq);
  if (isTeamEvent(event)) {
    const { teamId } = event;
    const team = foldTeam(run.teams[teamId], event);
    run.teams = { ...run.teams, [teamId]: team };
    const opens = event.type === 'team.takenUp' || (event.type === 'team.started' && !event.within);
    if (opens) edit.items(team.agentId).push({ kind: 'team', key, teamId });
    return;
  }
  switch (event.type) {
    case 'turn.started': {
      const { autonomy, options, seq, at } = event;
      Object.assign(run, { working: true, autonomy, turn: { seq, at, options }, outcome: undefined });
      return;
    }
    case 'autonomy.changed':
      run.autonomy = event.autonomy;
      return;
    case 'turn.lost':
    case 'turn.ended':
      return endTurn(run, edit, event);
    case 'agent.created':
      run.agents[event.agentId] = newAgent(event.agentId, event.definition.name, event.parentId);
      if (event.parentId) {
        const parent = edit.agent(event.parentId);
        parent.childIds = [...parent.childIds, event.agentId];
        if (event.callId) edit.updateCall(event.parentId, event.callId, { childId: event.agentId });
      }
      return;
    case 'agent.assigned': {
      const agent = edit.agent(event.agentId);
      Object.assign(agent, {
        status: 'queued',
        step: 0,
        maxSteps: event.maxSteps,
        assignedSeq: event.seq,
        endedAt: undefined,
        outcome: undefined,
      });
      if (agent.parentId && event.callId) edit.updateCall(agent.parentId, event.callId, { childId: agent.id });
      return;
    }
    case 'agent.started':
      Object.assign(edit.agent(event.agentId), { status: 'working', startedAt: event.at });
      return;
    case 'agent.ended': {
      const { status, text, problem, facts } = event;
      const agent = edit.agent(event.agentId);
      if (facts?.length) run.facts = [...run.facts.filter((fact) => !facts.includes(fact)), ...facts];
      Object.assign(agent, {
        status,
        outcome: { status, text, problem, facts },
        endedAt: event.at,
        draft: NO_DRAFT,
        retry: undefined,
      });
      if (agent.parentId && status !== 'done') edit.items(agent.id).push({ kind: 'ending', key, status, problem });
      return;
    }
    case 'message.queued': {
      const agent = edit.agent(event.agentId);
      agent.queued = [...agent.queued, { messageId: event.messageId, message: event.message }];
      return;
    }
    case 'message.added': {
      const agent = edit.agent(event.agentId);
      agent.queued = agent.queued.filter(({ messageId }) => messageId !== event.messageId);
      edit.items(agent.id).push({ kind: 'message', key, sender: event.sender, message: event.message });
      return;
    }
    case 'model.delta': {
      const agent = edit.agent(event.agentId);
      agent.draft = { ...agent.draft, [event.part]: agent.draft[event.part] + event.text };
      agent.retry = undefined;
      return;
    }
    case 'model.retrying': {
      const { attempt, waitMs, problem } = event;
      Object.assign(edit.agent(event.agentId), { draft: NO_DRAFT, retry: { attempt, waitMs, problem } });
      return;
    }
    case 'model.replied': {
      const { text, reasoning, calls } = event.message;
      const agent = edit.agent(event.agentId);
      Object.assign(agent, { step: agent.step + 1, draft: NO_DRAFT, retry: undefined });
      if (event.usage?.input) agent.contextTokens = event.usage.input + event.usage.output;
      charge(run, agent, event);
      const items = edit.items(agent.id);
      if (text || reasoning) items.push({ kind: 'reply', key, text, reasoning });
      calls.forEach((call, index) => items.push({ kind: 'tool', key: `${key}.${index}`, call }));
      return;
    }
    case 'model.switched': {
      const { agentId, from, to, problem } = event;
      Object.assign(edit.agent(agentId), { draft: NO_DRAFT, retry: undefined });
      edit.items(agentId).push({ kind: 'fallback', key, from, to, problem });
      return;
    }
    case 'model.consulted':
      if (event.describes)
        edit.items(event.agentId).push({ kind: 'description', key, model: event.model, text: event.answer ?? '' });
      return charge(run, edit.agent(event.agentId), event);
    case 'history.compacted':
      charge(run, edit.agent(event.agentId), event);
      edit.items(event.agentId).push({ kind: 'compaction', key, summary: event.message.text });
      return;
    case 'proposal.applied': {
      const { agentId, result } = event;
      if (result.view?.kind === 'diff') edit.changes().push({ agentId, diff: result.view });
      return edit.updateItem(agentId, (item) => item.key === event.key, { applied: result, progress: undefined });
    }
    case 'call.made':
      edit.items(event.agentId).push({ kind: 'tool', key, call: event.call });
      return;
    case 'tool.started':
      return edit.updateCall(event.agentId, event.callId, { startedAt: event.at });
    case 'tool.progress':
      return edit.updateCall(event.agentId, event.callId, { progress: event.output });
    case 'tool.ended': {
      const { agentId, result } = event;
      if (result.view?.kind === 'todo') edit.agent(agentId).todos = result.view.items;
      if (result.view?.kind === 'diff') edit.changes().push({ agentId, diff: result.view });
      return edit.updateCall(agentId, event.callId, {
        result,
        endedAt: event.at,
        endedSeq: event.seq,
        progress: undefined,
      });
    }
    case 'request.asked': {
      const { requestId, agentId, callId, request } = event;
      run.requests = [...run.requests, { requestId, agentId, callId, request }];
      return;
    }
    case 'request.closed': {
      const closed = run.requests.find(({ requestId }) => requestId === event.requestId);
      run.requests = run.requests.filter((request) => request !== closed);
      if (closed) edit.updateCall(closed.agentId, closed.callId, { answer: event.answer });
      return;
    }
    case 'browser.escalated':
      return edit.updateCall(event.agentId, event.callId, { escalation: event.failures });
    case 'check.ended': {
      const { command, exitCode, passed, output } = event;
      edit.items(ROOT_AGENT).push({ kind: 'check', key, command, exitCode, passed, output });
      return;
    }
    case 'page.captured': {
      const { seq, agentId, url, image } = event;
      run.captures = [...run.captures, { seq, agentId, url, image }];
      return;
    }
    case 'model.failed':
    case 'agent.generated':
      return;
    case 'pages.held':
      run.held = event.agentIds;
      return;
    case 'processes.changed':
      run.processes = event.processes;
      return;
    default:
      event satisfies never;
  }
}

function endTurn(run: RunView, edit: Editor, { status, text, problem, checked }: Outcome): void {
  Object.assign(run, { working: false, outcome: { status, text, problem, checked } });
  for (const { id, status: state } of Object.values(run.agents)) {
    if (state === 'queued' || state === 'working')
      Object.assign(edit.agent(id), { status, draft: NO_DRAFT, retry: undefined });
  }
  run.teams = Object.fromEntries(Object.values(run.teams).map((team) => [team.id, interrupted(team)]));
  if (!run.agents[ROOT_AGENT] || !run.turn) return;
  const items = edit.items(ROOT_AGENT);
  const { seq } = run.turn;
  // A turn that was shown as lost is ended again in the store when the run goes on.
  if (items.at(-1)?.key === `${seq}.ending`) items.pop();
  if (checked) items.push({ kind: 'changed', key: `${seq}.changed`, turn: seq, checked });
  if (status !== 'done') items.push({ kind: 'ending', key: `${seq}.ending`, status, problem });
}

function newAgent(id: string, name: string, parentId: string | undefined): AgentView {
  const lists = { childIds: [], items: [], queued: [], todos: [] };
  return {
    id,
    name,
    parentId,
    status: 'queued',
    step: 0,
    maxSteps: 0,
    assignedSeq: 0,
    draft: NO_DRAFT,
    spend: NO_SPEND,
    ...lists,
  };
}

function charge(run: RunView, agent: AgentView, event: { usage?: Usage; cost?: number }): void {
  for (const payer of [run, agent]) payer.spend = addSpend(payer.spend, spendOf(event));
}
