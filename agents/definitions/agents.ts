import type { AgentCatalog, AgentDefinition, InactiveAgent } from '../../shared/agent.ts';
import type { Trust } from '../../shared/engine-api.ts';
import type { Problem } from '../../shared/problems.ts';
import { type Settings, settingsSchema } from '../../shared/settings.ts';
import { resourcePath } from '../paths.ts';
import { configuredModels } from '../models/roles.ts';
import { readAgentFile } from './agent-file.ts';
import { catalogOf, nameKey, withoutTwins } from './catalog.ts';
import { openDocument } from './document.ts';
import { noteSources } from './guarded.ts';
import { withModel } from './imported-model.ts';
import { type AgentPlace, agentPlaces, type Homes } from './places.ts';
import { readFormats } from './read-formats.ts';
import type { Reading } from './reading.ts';
import { scanPlaces } from './scan.ts';
import { loadSettings, type Workspace } from './settings.ts';
import { splitAgent } from './trust.ts';

export { nameKey };

let builtins: Promise<Reading[]> | undefined;

function builtinReadings(): Promise<Reading[]> {
  builtins ??= Promise.all(
    scanPlaces<AgentPlace>([
      { path: resourcePath('agents'), format: 'cadre', source: 'builtin', extensions: ['.md'] },
    ]).found.map(async ({ place, file }) => readAgentFile(await openDocument(place, file))),
  );
  return builtins;
}

export async function builtinAgent(name: string): Promise<AgentDefinition> {
  const definition = (await builtinReadings()).find((reading) => nameKey(reading.name) === nameKey(name))?.definition;
  if (!definition) throw new Error(`The built-in agent ${name} is missing.`);
  return definition;
}

/** Broken settings are reported where they are needed. The agents can be listed without them. */
export const settingsOrDefaults = ({ env, home }: Homes, workspace?: Workspace): Promise<Settings> =>
  loadSettings(env, home, workspace).catch(() => settingsSchema.parse({}));

/** All that the user's and the workspace's files give, in order of precedence. */
export async function readAgents(
  homes: Homes,
  workspace: Workspace,
  settings: Settings,
): Promise<{ readings: Reading[]; waiting: Trust['waiting']; problems: Problem[] }> {
  const places = agentPlaces(homes, workspace.path);
  const { found, links, problems } = scanPlaces(places);
  const batches = await readFormats(found, homes.env, workspace);
  const read = batches.flatMap(({ readings }) => readings);
  const declared = read.flatMap(({ document: { file, place } }) => (place.extensions ? [] : file));
  noteSources(workspace.path, [...links, ...declared]);

  const ranks = new Map(places.map(({ path }, index) => [path, index]));
  const rankOf = ({ document }: Reading): number => ranks.get(document.place.path) ?? 0;
  const configured = configuredModels(settings);
  const readings = withoutTwins(read.toSorted((a, b) => rankOf(a) - rankOf(b))).map((each) =>
    withModel(each, configured),
  );
  return { readings, waiting: batches.flatMap(({ waiting }) => waiting), problems };
}

/** The built-in agents, then the home's, then the workspace's. A later one replaces an earlier one of its name. */
export async function loadAgents(homes: Homes, workspace: Workspace): Promise<AgentCatalog & Pick<Trust, 'waiting'>> {
  const settings = await settingsOrDefaults(homes, workspace);
  const { readings, waiting, problems } = await readAgents(homes, workspace, settings);
  const ofHome = settings.disabledAgents.length > 0 ? (await settingsOrDefaults(homes)).disabledAgents : [];
  const offIn = new Map<string, InactiveAgent['offIn']>([
    ...settings.disabledAgents.map((name) => [nameKey(name), 'workspace'] as const),
    ...ofHome.map((name) => [nameKey(name), 'home'] as const),
  ]);
  const catalog = catalogOf([...(await builtinReadings()), ...readings], (name) => offIn.get(name));

  const splits = catalog.agents.map(splitAgent);
  const held = splits.flatMap((split) => split.waiting);
  const agents = held.length > 0 && workspace.isTrusted() ? catalog.agents : splits.map(({ narrowed }) => narrowed);
  return { ...catalog, agents, waiting: [...held, ...waiting], problems: [...problems, ...catalog.problems] };
}

export function findAgent(agents: AgentDefinition[], name: string): AgentDefinition | undefined {
  return agents.find((agent) => nameKey(agent.name) === nameKey(name));
}
