import { readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import type { AgentCatalog, AgentDefinition } from '../../shared/agent.ts';
import type { Trust } from '../../shared/engine-api.ts';
import { messageOf, type Problem, ProblemError, problemOf } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { resourcePath } from '../paths.ts';
import { parseAgentFile } from './agent-file.ts';
import { readDefinitionFile } from './definition-file.ts';
import { CADRE_FOLDER } from './home.ts';
import type { Homes } from './places.ts';
import type { Workspace } from './settings.ts';
import { splitAgent } from './trust.ts';

export const nameKey = (name: string): string => name.trim().toLowerCase();

/** `broken` goes by the name that each unreadable file seems to define. */
type Layer = Pick<AgentCatalog, 'agents' | 'problems'> & { broken: Map<string, Problem> };

let builtins: Promise<Layer> | undefined;

const builtinAgents = (): Promise<Layer> => (builtins ??= readFolder(resourcePath('agents'), 'builtin'));

export async function builtinAgent(name: string): Promise<AgentDefinition> {
  const definition = findAgent((await builtinAgents()).agents, name);
  if (!definition) throw new Error(`The built-in agent ${name} is missing.`);
  return definition;
}

/** The built-in agents, then the home's, then the workspace's. A later one replaces an earlier one of its name. */
export async function loadAgents(homes: Homes, workspace: Workspace): Promise<AgentCatalog & Pick<Trust, 'waiting'>> {
  const home: string = typeof homes === 'string' ? homes : homes.home;
  const own = join(workspace.path, CADRE_FOLDER);
  const layers = [await builtinAgents(), await readFolder(join(home, 'agents'), 'home')];
  if (own !== home) layers.push(await readFolder(join(own, 'agents'), 'workspace'));
  const byName = new Map<string, AgentDefinition>();
  for (const { agents, broken } of layers) {
    for (const [name, blockedBy] of broken) {
      const replaced = byName.get(name);
      if (replaced) byName.set(name, { ...replaced, blockedBy, warnings: [...replaced.warnings, blockedBy] });
    }
    for (const agent of agents) byName.set(nameKey(agent.name), agent);
  }
  const splits = [...byName.values()].map(splitAgent);
  const waiting = splits.flatMap((split) => split.waiting);
  const agents =
    waiting.length > 0 && workspace.isTrusted() ? [...byName.values()] : splits.map(({ narrowed }) => narrowed);
  return { agents, inactive: [], broken: [], waiting, problems: layers.flatMap(({ problems }) => problems) };
}

export function findAgent(agents: AgentDefinition[], name: string): AgentDefinition | undefined {
  return agents.find((agent) => nameKey(agent.name) === nameKey(name));
}

async function readFolder(folder: string, source: AgentDefinition['source']): Promise<Layer> {
  const broken = new Map<string, Problem>();
  const agents = new Map<string, AgentDefinition>();
  const problems: Problem[] = [];
  for (const file of markdownFiles(folder, problems)) {
    let text: string | undefined;
    try {
      text = await readDefinitionFile(file);
      if (text === undefined) throw new ProblemError('fileUnreadable', { file, detail: 'ENOENT' });
      const agent = parseAgentFile(file, text, source);
      const other = agents.get(nameKey(agent.name));
      if (other) throw new ProblemError('agentNameTaken', { file, other: other.file });
      agents.set(nameKey(agent.name), agent);
    } catch (error) {
      const named = /^\s*name\s*[:：][ "']*([^"'#\r\n]+)/im.exec(text ?? '')?.[1] ?? '';
      for (const name of [named, basename(file, extname(file))]) broken.set(nameKey(name), problemOf(error));
      problems.push(problemOf(error));
    }
  }
  return { agents: [...agents.values()], problems, broken };
}

function markdownFiles(folder: string, problems: Problem[]): string[] {
  try {
    // Names that begin with a dot are editors' lock files and macOS's metadata.
    const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name) && !/^readme\.md$/i.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    const detail = errorCode(error) ?? messageOf(error);
    if (detail !== 'ENOENT') problems.push({ code: 'fileUnreadable', params: { file: folder, detail } });
    return [];
  }
}
