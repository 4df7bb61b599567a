import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Team } from '../../../shared/teams/schema.ts';
import { CADRE_FOLDER } from '../../definitions/home.ts';
import { resourcePath } from '../../paths.ts';

export type TeamFile = Pick<Team, 'file' | 'source'>;

const YAML_OR_MARKDOWN = /^[^.].*(\.ya?ml|-team\.md)$/i;
const MARKDOWN = /^[^.].*-team\.md$/i;

function filesIn(folder: string, pattern: RegExp, source: Team['source']): TeamFile[] {
  try {
    const names = readdirSync(folder).filter((name) => pattern.test(name));
    return names.sort().map((name) => ({ file: join(folder, name), source }));
  } catch {
    return [];
  }
}

export const builtinTeamFiles = (): TeamFile[] => filesIn(resourcePath('teams'), YAML_OR_MARKDOWN, 'builtin');

/** A later one replaces an earlier one of its name. */
export function ownTeamFiles(home: string, workspace: string): TeamFile[] {
  const own = join(workspace, CADRE_FOLDER);
  return [
    ...filesIn(join(home, 'teams'), YAML_OR_MARKDOWN, 'home'),
    ...filesIn(workspace, MARKDOWN, 'workspace'),
    ...(own === home ? [] : filesIn(join(own, 'teams'), YAML_OR_MARKDOWN, 'workspace')),
  ];
}
