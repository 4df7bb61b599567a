import { basename, dirname, join } from 'node:path';
import { CADRE_FOLDER } from '../definitions/home.ts';
import { isInside } from '../files/real-path.ts';
import { resourcePath } from '../paths.ts';

/** A folder in which some files are agents or teams. */
export interface DocumentPlace {
  folder: string;
  names: RegExp;
  source: 'builtin' | 'home' | 'workspace';
  /** Whether the folders in it count too. */
  deep?: boolean;
}

const AGENT = /^[^.].*\.md$/i;
const TEAM = /^[^.].*\.ya?ml$/i;

export function documentPlaces(_env: NodeJS.ProcessEnv, home: string, workspace: string): DocumentPlace[] {
  const roots = { builtin: resourcePath(), home, workspace: join(workspace, CADRE_FOLDER) };
  return [
    ...(['builtin', 'home', 'workspace'] as const).flatMap((source) => [
      { folder: join(roots[source], 'agents'), names: AGENT, source },
      { folder: join(roots[source], 'teams'), names: TEAM, source },
    ]),
    { folder: workspace, names: /^[^.].*-team\.md$/i, source: 'workspace' },
  ];
}

export const holds = ({ folder, names, deep }: DocumentPlace, file: string): boolean =>
  (deep ? isInside(folder, file) : dirname(file) === folder) && names.test(basename(file));
