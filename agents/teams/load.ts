import { ProblemError } from '../../shared/problems.ts';
import type { TeamChoice } from '../../shared/teams/api.ts';
import type { InputValue, Team } from '../../shared/teams/schema.ts';
import type { Workspace } from '../definitions/settings.ts';
import type { Plan } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { checkTeam, type Surroundings } from './check-team.ts';
import { isError } from '../definitions/reading.ts';
import { resolveInputs } from './inputs.ts';
import { Library } from './files/library.ts';
import { teamWords, type Words } from './words.ts';

export interface ReadyTeam {
  team: Team;
  inputs: Record<string, InputValue>;
}

/** Refuses a team that has any error, so that none of its steps runs. */
export async function loadTeam(
  { name, inputs }: TeamChoice,
  around: Surroundings,
  words: () => Promise<Words>,
): Promise<ReadyTeam> {
  const volume = await around.library.require(name);
  const errors = (await checkTeam(volume, around)).filter(isError);
  const [first] = errors;
  if (volume.team && !first) return { team: volume.team, inputs: resolveInputs(volume.team, inputs) };
  const detail = first ? (await words()).problem(first.problem) : '';
  throw new ProblemError('teamInvalid', { file: volume.file, line: first?.line ?? 1, detail });
}

export function loadForTurn(
  choice: TeamChoice,
  { home, env }: Services,
  workspace: Workspace,
  { agents, settings }: Pick<Plan, 'agents' | 'settings'>,
): Promise<ReadyTeam> {
  return loadTeam(choice, { agents, workspace, library: new Library(home, workspace.path) }, () =>
    teamWords(settings, env),
  );
}
