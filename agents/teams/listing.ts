import type { Listed } from '../orchestrator/delegates.ts';
import { Library } from './files/library.ts';

/** A model gives a team only its message, so one that needs other inputs is left out. */
export async function listedTeams(home: string, workspace: string): Promise<Listed[]> {
  const volumes = await new Library(home, workspace).own();
  const teams = [...new Map(volumes.map(({ name, team }) => [name.toLowerCase(), team])).values()];
  return teams.flatMap((team) =>
    team && Object.values(team.inputs).every((input) => input.default !== undefined)
      ? { name: team.name, source: team.source, description: `A team. ${team.description}` }
      : [],
  );
}
