import { ROOT_AGENT } from '../events.ts';
import type { StepView, TeamEvent, TeamView } from './view.ts';

const PENDING: StepView = {
  status: 'pending',
  attempt: 0,
  attemptSeq: 0,
  entries: [],
  agentIds: [],
  wasStaffed: false,
  files: [],
  feedback: [],
  sentBack: 0,
};

type Stored = TeamEvent & { seq: number; at: number };

/** A team after one more event. What the event does not touch keeps its identity. */
export function foldTeam(view: TeamView | undefined, event: Stored): TeamView {
  const { seq, at } = event;
  if (event.type === 'team.started') {
    const { teamId: id, agentId, callId, within, team, input, inputs } = event;
    const steps = Object.fromEntries(team.steps.map((step) => [step.id, PENDING]));
    return {
      id,
      seq,
      agentId,
      callId,
      within,
      team,
      input,
      inputs,
      steps,
      status: 'running',
      startedAt: at,
      sendBacks: [],
    };
  }
  if (!view) throw new Error(`An event names the unknown team ${event.teamId}.`);
  switch (event.type) {
    case 'team.resumed':
      return { ...view, status: 'running', endedAt: undefined };
    case 'team.takenUp':
      return { ...view, seq, agentId: ROOT_AGENT, callId: undefined };
    case 'team.paused':
      return { ...view, status: 'paused' };
    case 'team.ended':
      return { ...view, status: event.status, endedAt: at };
    case 'step.reset':
      return reset(view, event);
    default: {
      const step = view.steps[event.stepId] ?? PENDING;
      return { ...view, steps: { ...view.steps, [event.stepId]: { ...step, ...changeOf(step, event) } } };
    }
  }
}

function changeOf(step: StepView, event: Extract<Stored, { stepId: string }>): Partial<StepView> {
  const { seq, at } = event;
  switch (event.type) {
    case 'step.started': {
      // One that was stopped goes on with the same attempt.
      const fresh = step.status === 'pending' && { attempt: step.attempt + 1, attemptSeq: seq, startedAt: at };
      return { status: 'running', endedAt: undefined, result: undefined, ...fresh };
    }
    case 'step.staffed': {
      const { agentId, innerTeamId } = event;
      const entries = Object.assign([...step.entries], { [event.entry]: { agentId, innerTeamId, seq } });
      const isNew = agentId !== undefined && !step.agentIds.includes(agentId);
      return { entries, wasStaffed: true, agentIds: isNew ? [...step.agentIds, agentId] : step.agentIds };
    }
    case 'step.entryEnded': {
      const { entry, key, result } = event;
      return {
        entries: Object.assign([...step.entries], { [entry]: { seq, ...step.entries[entry], ended: { key, result } } }),
      };
    }
    case 'step.ended': {
      const { result } = event;
      const files = result.files?.length ? [...new Set([...step.files, ...result.files])] : step.files;
      return {
        status: result.status,
        result,
        files,
        endedAt: at,
        feedback: result.status === 'passed' ? [] : step.feedback,
      };
    }
  }
}

function reset(
  view: TeamView,
  { stepIds, sendBacks = [], afresh }: Extract<TeamEvent, { type: 'step.reset' }>,
): TeamView {
  const steps = { ...view.steps };
  for (const id of stepIds) {
    const step = steps[id] ?? PENDING;
    const received = sendBacks.filter(({ to }) => to.includes(id));
    const sent = sendBacks.filter(({ from }) => from === id).length;
    // Going on after a failure keeps all that had passed. So, of a list, does a retry with nothing before it redone.
    const isKept = (step.status === 'failed' && sendBacks.length === 0) || undefined;
    const { needs = [] } = view.team.steps.find((each) => each.id === id) ?? {};
    const isRetried = sent > 0 && received.length === sent && !needs.some((need) => stepIds.includes(need));
    steps[id] = {
      ...step,
      status: 'pending',
      result: undefined,
      startedAt: undefined,
      endedAt: undefined,
      entries: afresh
        ? []
        : step.entries.map((entry) => ({ ...entry, isKept, ended: isKept || isRetried ? entry.ended : undefined })),
      files: afresh ? [] : step.files,
      feedback: afresh ? [] : received.length > 0 ? received : step.feedback,
      // The user's own go-ahead gives a gate its tries again.
      sentBack: sendBacks.length > 0 ? step.sentBack + sent : 0,
    };
  }
  return { ...view, steps, sendBacks: [...view.sendBacks, ...sendBacks] };
}

/** A team whose turn ended without its saying so. */
export function interrupted(view: TeamView): TeamView {
  if (view.status !== 'running' && view.status !== 'paused') return view;
  const steps = Object.entries(view.steps).map(([id, step]): [string, StepView] => [
    id,
    step.status === 'running' ? { ...step, status: 'stopped' } : step,
  ]);
  return { ...view, status: 'interrupted', steps: Object.fromEntries(steps) };
}
