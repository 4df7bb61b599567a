import { basename, dirname, join } from 'node:path';
import { CADRE_FOLDER } from '../definitions/home.ts';
import { type AgentPlace, agentPlaces, type Homes, isAgentFileName } from '../definitions/places.ts';
import { isInside } from '../files/real-path.ts';
import { resourcePath } from '../paths.ts';

/** A folder in which some files are agents or teams. */
export interface DocumentPlace {
  kind: 'agents' | 'imports' | 'teams';
  folder: string;
  accepts(name: string): boolean;
  source: AgentPlace['source'];
  /** Whether the folders in it count too. */
  deep?: boolean;
}

function ofAgents(place: AgentPlace): DocumentPlace {
  const { path, source, format, extensions, recursive } = place;
  const kind = format === 'cadre' ? 'agents' : 'imports';
  return extensions
    ? { kind, source, folder: path, deep: recursive, accepts: (name) => isAgentFileName(place, name) }
    : { kind, source, folder: dirname(path), accepts: (name) => name === basename(path) };
}

export function documentPlaces(homes: Homes, workspace: string): DocumentPlace[] {
  const builtin: AgentPlace = { path: resourcePath('agents'), source: 'builtin', format: 'cadre', extensions: ['.md'] };
  const roots = { builtin: resourcePath(), home: homes.home, workspace: join(workspace, CADRE_FOLDER) };
  return [
    ...[builtin, ...agentPlaces(homes, workspace)].map(ofAgents),
    ...(['builtin', 'home', 'workspace'] as const).map((source): DocumentPlace => ({
      kind: 'teams',
      source,
      folder: join(roots[source], 'teams'),
      accepts: (name) => /^[^.].*(\.ya?ml|-team\.md)$/i.test(name),
    })),
    {
      kind: 'teams',
      source: 'workspace',
      folder: workspace,
      accepts: (name) => /^[^.].*-team\.md$/i.test(name),
    },
  ];
}

export const holds = (place: DocumentPlace, file: string): boolean =>
  (place.deep ? isInside(place.folder, dirname(file)) : dirname(file) === place.folder) &&
  place.accepts(basename(file));
