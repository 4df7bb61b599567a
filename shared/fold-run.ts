import { type AnyEvent, isStored, type Outcome, ROOT_AGENT } from './events.ts';
import { foldAgent, NO_DRAFT } from './fold-agent.ts';
import { diffsOf } from './results.ts';
import { RunEditor } from './run-editor.ts';
import type { RunView } from './run-view.ts';
import { foldTeam, interrupted } from './teams/fold.ts';
import { isTeamEvent } from './teams/view.ts';
import { isUndoEvent } from './undo.ts';

/**
 * The view after `events`. `view` is left as it was, and what the events did not touch keeps its
 * identity, so React skips it. Stored events that the view has already seen are ignored.
 */
export function foldRun(view: RunView, events: readonly AnyEvent[]): RunView {
  const next: RunView = { ...view, agents: { ...view.agents } };
  const editor = new RunEditor(view, next);
  for (const event of events) {
    if (isStored(event)) {
      if (event.seq <= next.lastSeq) continue;
      next.lastSeq = event.seq;
    }
    apply(next, editor, event);
  }
  return next;
}

function apply(run: RunView, edit: RunEditor, event: AnyEvent): void {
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
    case 'proposal.applied': {
      const { agentId, result } = event;
      for (const diff of diffsOf(result.view)) edit.changes().push({ agentId, diff });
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
      for (const diff of diffsOf(result.view)) edit.changes().push({ agentId, diff });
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
    case 'pages.held':
      run.held = event.agentIds;
      return;
    case 'processes.changed':
      run.processes = event.processes;
      return;
    default:
      return foldAgent(run, edit, event);
  }
}

function endTurn(run: RunView, edit: RunEditor, { status, text, problem, checked }: Outcome): void {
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
