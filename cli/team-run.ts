import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Engine, Turn, TurnOptions } from '../shared/engine-api.ts';
import { ProblemError } from '../shared/problems.ts';
import type { RunView } from '../shared/run-view.ts';
import type { TeamChoice } from '../shared/teams/api.ts';

/** A file is looked for where the command was typed, and then in the workspace. */
export function teamChoice(team: string | undefined, pairs: string[] = []): TeamChoice | undefined {
  if (team === undefined && pairs.length > 0) throw new ProblemError('inputWithoutTeam');
  const inputs = pairs.map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new ProblemError('inputNotAPair', { pair });
    return [name.trim(), value];
  });
  if (team === undefined) return undefined;
  return {
    name: /\.(ya?ml|md)$/i.test(team) && existsSync(team) ? resolve(team) : team,
    inputs: Object.fromEntries(inputs),
  };
}

/** Its agents would otherwise be set to work on nothing. */
export async function refuseIfTaskIsUsed(engine: Engine, workspace: string, team: string): Promise<void> {
  const entry = (await engine.listTeams(workspace)).findLast(
    ({ name, file }) => name.toLowerCase() === team.toLowerCase() || file === resolve(workspace, team),
  );
  if (entry?.usesTask) throw new ProblemError('teamNeedsTask', { team: entry.name });
}

/** Takes back what a step and those after it did to the files, and runs them again. A doubt or a conflict stops it first. */
export async function runAgainFrom(
  engine: Engine,
  runId: string,
  view: RunView,
  from: string,
  options: TurnOptions,
): Promise<Turn> {
  const team = Object.values(view.teams).findLast(({ within, steps }) => !within && Object.hasOwn(steps, from));
  if (!team) throw new ProblemError('teamGone');
  const target = { kind: 'steps' as const, teamId: team.id, from };
  const unclear = (await engine.previewUndo(runId, target)).files.filter(
    ({ state }) => state === 'conflict' || state === 'doubtful',
  );
  if (unclear.length > 0)
    throw new ProblemError('stepsNotUndone', { files: unclear.map(({ path }) => path).join(', ') });
  await engine.undo(runId, target);
  return engine.continueTeam(runId, { teamId: team.id, from }, options);
}
