import { basename, dirname, join } from 'node:path';
import type { AgentDefinition, AgentFormat } from '../../shared/agent.ts';
import { isInside } from '../files/real-path.ts';
import { CADRE_FOLDER } from './home.ts';

/** Cadre's own home, and the environment that says where the user's is. The engine's services will do. */
export interface Homes {
  env: NodeJS.ProcessEnv;
  home: string;
}

/** A folder or file that definitions are read from. It need not exist. */
export interface ScannedPlace {
  path: string;
  /** For a folder: how the names of its files end. Without this the place is one file of configuration. */
  extensions?: string[];
  /** Whether the folders within it count. */
  recursive?: boolean;
}

export interface AgentPlace extends ScannedPlace {
  format: AgentFormat;
  source: AgentDefinition['source'];
}

type Layout = Omit<AgentPlace, 'source'>[];

const MARKDOWN = ['.md'];

const codex = (folder: string): Layout => [
  { format: 'codex', path: join(folder, 'config.toml') },
  { format: 'codex', path: join(folder, 'agents'), extensions: ['.toml'], recursive: true },
];
const copilot = (folder: string): Layout => [{ format: 'copilot', path: join(folder, 'agents'), extensions: MARKDOWN }];
const openCodeConfig = (folder: string): Layout =>
  ['opencode.json', 'opencode.jsonc'].map((name) => ({ format: 'opencode', path: join(folder, name) }));
const openCode = (folder: string): Layout => [
  ...openCodeConfig(folder),
  { format: 'opencode', path: join(folder, 'agent'), extensions: MARKDOWN, recursive: true },
  { format: 'opencode', path: join(folder, 'agents'), extensions: MARKDOWN, recursive: true },
];
const qoder = (folder: string): Layout => [
  { format: 'qoder', path: join(folder, 'agents'), extensions: ['.md', '.yaml', '.yml'] },
];
const claude = (folder: string): Layout => [
  { format: 'claude', path: join(folder, 'settings.json') },
  { format: 'claude', path: join(folder, 'settings.local.json') },
  { format: 'claude', path: join(folder, 'agents'), extensions: MARKDOWN, recursive: true },
];
const solonCode = (folder: string): Layout => [
  { format: 'sub-agents', path: join(folder, 'config.yml') },
  { format: 'sub-agents', path: join(folder, 'config.yaml') },
  { format: 'soloncode', path: join(folder, 'agents'), extensions: MARKDOWN },
];
const cadre = (folder: string): Layout => [{ format: 'cadre', path: join(folder, 'agents'), extensions: MARKDOWN }];

/** Where other tools keep a project's agents. */
export const importsIn = (workspace: string): Layout => [
  ...codex(join(workspace, '.codex')),
  ...copilot(join(workspace, '.github')),
  ...openCodeConfig(workspace),
  ...openCode(join(workspace, '.opencode')),
  ...qoder(join(workspace, '.qoder')),
  ...claude(join(workspace, '.claude')),
  ...solonCode(join(workspace, '.soloncode')),
];

export const userFolder = (env: NodeJS.ProcessEnv): string | undefined => env['HOME'] || env['USERPROFILE'];

function importsOfUser(env: NodeJS.ProcessEnv): Layout {
  const user = userFolder(env);
  if (!user) return [];
  return [
    ...codex(env['CODEX_HOME'] || join(user, '.codex')),
    ...copilot(join(user, '.copilot')),
    ...openCode(join(env['XDG_CONFIG_HOME'] || join(user, '.config'), 'opencode')),
    ...qoder(join(user, '.qoder')),
    ...claude(env['CLAUDE_CONFIG_DIR'] || join(user, '.claude')),
    ...solonCode(join(user, '.soloncode')),
  ];
}

/** Everywhere that agents are read from, the built-in ones aside. Of two with one name, that of the later place wins. */
export function agentPlaces({ env, home }: Homes, workspace: string): AgentPlace[] {
  const ofHome = [...importsOfUser(env), ...cadre(home)];
  // The workspace may be the user's home folder.
  const ofWorkspace = [...importsIn(workspace), ...cadre(join(workspace, CADRE_FOLDER))].filter(
    ({ path }) => !ofHome.some((place) => place.path === path),
  );
  return [
    ...ofHome.map((place): AgentPlace => ({ ...place, source: 'home' })),
    ...ofWorkspace.map((place): AgentPlace => ({ ...place, source: 'workspace' })),
  ];
}

/** Names that begin with a dot are editors' lock files and macOS's metadata. */
export const isAgentFileName = ({ extensions = [] }: ScannedPlace, name: string): boolean =>
  !/^(\.|readme\.md$)/i.test(name) && extensions.some((extension) => name.toLowerCase().endsWith(extension));

/** The place that an absolute path is read from, or would be if it existed. Links are not followed. */
export function placeOf(places: AgentPlace[], file: string): AgentPlace | undefined {
  return places.findLast((place) => {
    if (!place.extensions) return place.path === file;
    const isWithin = place.recursive ? isInside(place.path, dirname(file)) : place.path === dirname(file);
    return isWithin && isAgentFileName(place, basename(file));
  });
}
