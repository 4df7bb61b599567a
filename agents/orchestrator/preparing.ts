// All that is read and checked before a turn, so that a mistake leaves nothing in the record.
import { basename } from 'node:path';
import type { Draft, RunSummary, TurnOptions } from '../../shared/engine-api.ts';
import type { RunView } from '../../shared/run-view.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { ReadyTeam } from '../teams/load.ts';
import { prepareDraft, titleOf } from './drafts.ts';
import { type Plan, planTurn, workspaceAt } from './plan.ts';
import type { Services } from './run.ts';
import type { Purpose } from './turn.ts';

/** A team may need no message: its steps say it all. */
export const prepareMessage = (
  draft: Draft,
  workspace: string,
  { team }: TurnOptions,
): ReturnType<typeof prepareDraft> =>
  prepareDraft(team && !draft.text.trim() ? { ...draft, text: basename(team.name) } : draft, workspace);

export async function prepareRun(
  services: Services,
  folder: string,
  draft: Draft,
  options: TurnOptions,
): Promise<Pick<RunSummary, 'workspace' | 'title' | 'kind'> & { plan: Plan; purpose: Purpose }> {
  const workspace = workspaceFolder(folder);
  const prepared = await prepareMessage(draft, workspace, options);
  const plan = await planTurn(services, workspace, options);
  const newTeam = await teamFor(services, workspace, plan);
  const { store, secrets } = services;
  const recalls =
    plan.settings.memory.enabled && !options.team && !options.task?.checkOnly && store.memories.count(workspace, 1) > 0;
  const first = recalls
    ? await (await import('../memory/recall.ts')).withRecall(services, plan.settings, workspace, prepared)
    : prepared;
  const title = titleOf(secrets.redact(options.task?.name ?? draft.text));
  const kind = options.task ? 'task' : options.trial ? 'trial' : 'chat';
  return { workspace, title, kind, plan, purpose: { draft: first, newTeam } };
}

export async function teamFor(services: Services, workspace: string, plan: Plan): Promise<ReadyTeam | undefined> {
  const { team } = plan.options;
  return team && (await import('../teams/load.ts')).loadForTurn(team, services, workspaceAt(services, workspace), plan);
}

export function planNext(
  services: Services,
  workspace: string,
  { turn, autonomy }: RunView,
  { draft, proposal, applyHeld }: Purpose,
  given: TurnOptions,
): Promise<Plan> {
  // Going on is the same job, so its check and its limits still hold.
  const kept = draft || proposal || applyHeld ? {} : { ...turn?.options, autonomy: undefined, trial: undefined };
  const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return planTurn(
    services,
    workspaceFolder(workspace),
    { ...kept, ...chosen },
    { lastAutonomy: autonomy, needsModel: applyHeld ? false : undefined },
  );
}
