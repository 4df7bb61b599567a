import { ChangeTimes } from '../harness/change-times.ts';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { changedInCopy } from '../checkpoints/copies.ts';
import type { Supervisor } from '../harness/harness.ts';
import { Resources } from '../harness/resources.ts';
import { Reader } from '../knowledge/reader.ts';
import { TOOLS } from '../tools/registry.ts';
import type { Stage } from './stage.ts';
import { standingOf } from './standing.ts';

/** Joins one agent's harness to its run: where it works, what it may do, and whom it asks. */
export function supervisorFor(
  stage: Stage,
  agent: AgentCreated,
  signal: AbortSignal,
  delegate: Supervisor['delegate'],
): Supervisor {
  const { run, journal, plan, checkpoints, owners } = stage;
  const { agentId } = agent;
  const standing = standingOf(run, plan, agent, {
    job: new Resources(),
    reader: new Reader(stage, agent),
    stopTurn: () => stage.stop(),
    autonomy: () => journal.view.autonomy ?? plan.settings.autonomy,
    ownerOf: (path) => owners.ownerOf(agent, path),
    saveImage: (picture) => run.services.store.saveImage(run.id, picture),
    record: (event) => journal.record(event),
    recorded: () => withoutUndone(run.services.store.readEvents(run.id)),
    consultMemory: async (request) =>
      (await import('../memory/for-agent.ts')).consultMemory(stage, agent.definition, request),
    show: (event) => journal.show(event),
  });

  const ask: Supervisor['approve'] & Supervisor['ask'] = (callId, request, withdrawn, isNeeded?: () => boolean) =>
    run.requests.ask({ journal, agentId, callId }, request, withdrawn, isNeeded);

  return {
    ...standing,
    signal,
    delegate,
    ask,
    approve: ask,
    tools: agent.tools.map((name) => TOOLS[name]),
    changing(paths, work) {
      run.resources.get(ChangeTimes).note(journal.view.turn?.seq, paths.length > 0);
      return checkpoints.around({ agentId, paths, signal }, work);
    },
    ownFiles: () =>
      agent.copy ? changedInCopy(stage, agent.copy) : checkpoints.changedBy([...journal.agents.keys()], 0),
    userMessages() {
      const items = journal.view.agents[ROOT_AGENT]?.items ?? [];
      const own = items.filter((item) => item.kind === 'message').filter(({ sender }) => sender === 'user');
      const inTurn = own.filter(({ key }) => Number(key) > (journal.view.turn?.seq ?? 0));
      return (inTurn.length > 0 ? inTurn : own.slice(-1)).map(({ message }) => message.text);
    },
  };
}
