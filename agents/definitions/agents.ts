import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentCatalog, AgentDefinition } from '../../shared/agent.ts';
import { messageOf, type Problem, ProblemError, problemOf } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { resourcePath } from '../paths.ts';
import { parseAgentFile } from './agent-file.ts';
import { readDefinitionFile } from './definition-file.ts';
import { CADRE_FOLDER } from './home.ts';

const nameKey = (name: string): string => name.trim().toLowerCase();

let builtins: Promise<AgentCatalog> | undefined;

export const builtinAgents = (): Promise<AgentCatalog> => (builtins ??= readFolder(resourcePath('agents'), 'builtin'));

/** The built-in agents, then the home's, then the workspace's. A later one replaces an earlier one of its name. */
export async function loadAgents(home: string, workspace: string): Promise<AgentCatalog> {
  const own = join(workspace, CADRE_FOLDER);
  const layers = [await builtinAgents(), await readFolder(join(home, 'agents'), 'home')];
  if (own !== home) layers.push(await readFolder(join(own, 'agents'), 'workspace'));
  const byName = new Map(layers.flatMap(({ agents }) => agents).map((agent) => [nameKey(agent.name), agent]));
  return { agents: [...byName.values()], problems: layers.flatMap(({ problems }) => problems) };
}

export function findAgent(agents: AgentDefinition[], name: string): AgentDefinition | undefined {
  return agents.find((agent) => nameKey(agent.name) === nameKey(name));
}

async function readFolder(folder: string, source: AgentDefinition['source']): Promise<AgentCatalog> {
  const agents = new Map<string, AgentDefinition>();
  const problems: Problem[] = [];
  for (const file of markdownFiles(folder, problems)) {
    try {
      const text = await readDefinitionFile(file);
      if (text === undefined) throw new ProblemError('fileUnreadable', { file, detail: 'ENOENT' });
      const agent = parseAgentFile(file, text, source);
      const other = agents.get(nameKey(agent.name));
      if (other) throw new ProblemError('agentNameTaken', { file, other: other.file });
      agents.set(nameKey(agent.name), agent);
    } catch (error) {
      problems.push(problemOf(error));
    }
  }
  return { agents: [...agents.values()], problems };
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
