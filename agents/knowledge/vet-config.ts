import { basename, dirname, join } from 'node:path';
import type { Finding } from '../../shared/findings.ts';
import { problemOf } from '../../shared/problems.ts';
import { parseCheck } from '../checks/file.ts';
import { loadAgents } from '../definitions/agents.ts';
import { CADRE_FOLDER, MCP_FILE } from '../definitions/home.ts';
import { inspectAgent } from '../definitions/inspect-agent.ts';
import { aboutFile, aboutServers, settingsFindings } from '../definitions/validate.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import { inEnglish } from '../harness/failure.ts';
import { type Caller, ToolError } from '../harness/tool.ts';
import { readEntries } from '../mcp/entries.ts';
import { checkTeam } from '../teams/check-team.ts';
import { isError } from '../definitions/reading.ts';
import { Library, readTeam } from '../teams/files/library.ts';
import { readGuideFile } from './guide-file.ts';

const MOST_SHOWN = 10;

/** Refuses a change that would bring an error into one of Cadre's own files. One that was there may stay for now. */
export async function vetConfig(file: string, text: string, before: string | undefined, caller: Caller): Promise<void> {
  const errorsIn = async (content: string): Promise<Finding[]> =>
    (await findingsIn(file, content.replace(/\r\n?/g, '\n'), caller)).filter(isError);
  const keyOf = ({ path, problem }: Finding): string => `${problem.code} ${path.join('.')}`;
  const errors = await errorsIn(text);
  const old = new Set(errors.length > 0 && before?.trim() ? (await errorsIn(before)).map(keyOf) : []);
  const fresh = errors.filter((error) => !old.has(keyOf(error))).slice(0, MOST_SHOWN);
  if (fresh.length === 0) return;
  const lines = await Promise.all(fresh.map(async ({ line, problem }) => `Line ${line}: ${await inEnglish(problem)}`));
  throw new ToolError(
    `Nothing was saved, since the file would not be valid.\n${lines.join('\n')}`,
    'Correct it, and save again.',
  );
}

async function findingsIn(file: string, text: string, caller: Caller): Promise<Finding[]> {
  const { home } = caller;
  const own = join(caller.workspace, CADRE_FOLDER);
  const [root, source] = isInside(own, file) ? ([own, 'workspace'] as const) : ([home, 'home'] as const);
  const route = shortPath(root, file);
  // Trust bears only on warnings.
  const workspace = { path: caller.workspace, isTrusted: () => false };

  if (basename(file) === MCP_FILE) return serverFindings(file, text);
  if (route === 'settings.jsonc') return settingsFindings(dirname(file), home, text);
  if (/^agents\/(?!readme\.md)[^/]+\.md$/i.test(route))
    return (await inspectAgent(caller, workspace, { file, text })).findings;
  if (/^teams\/[^/]+\.ya?ml$/.test(route)) {
    const { agents } = await loadAgents(caller, workspace);
    return checkTeam(readTeam({ file, source }, text), {
      agents,
      workspace,
      library: new Library(home, workspace.path),
    });
  }
  if (/^checks\/[^/]+\.yaml$/.test(route)) {
    return Promise.try(() => parseCheck(file, text)).then(
      () => [],
      (error: unknown) => [aboutFile(file, problemOf(error))],
    );
  }
  const [, kind] = /^(rule|command)s\/.+\.mdc?$/.exec(route) ?? /^(skill)s\/.+\/SKILL\.md$/.exec(route) ?? [];
  if (kind !== 'rule' && kind !== 'command' && kind !== 'skill') return [];
  return readGuideFile({ tool: 'cadre', source }, kind, file, text).findings;
}

function serverFindings(file: string, text: string): Finding[] {
  try {
    return readEntries(file, text).flatMap(({ name, problem }) =>
      problem ? { ...aboutServers(problem), path: [name] } : [],
    );
  } catch (error) {
    return [aboutServers(problemOf(error))];
  }
}
