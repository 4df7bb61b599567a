import { join } from 'node:path';
import type { Finding } from '../../shared/findings.ts';
import { problemOf } from '../../shared/problems.ts';
import { Secrets } from '../harness/secrets.ts';
import { loadServers } from '../mcp/config.ts';
import { readAgents, settingsOrDefaults } from './agents.ts';
import { readDefinitionFile } from './definition-file.ts';
import { CADRE_FOLDER, homeFolder, workspaceFolder } from './home.ts';
import { findingsOf } from './inspect-agent.ts';
import { inspectSettings } from './settings-file.ts';
import { HOME_ONLY, settingsFile } from './settings.ts';
import { START } from './syntax/parsed.ts';

export const aboutFile = (file: string, problem: Finding['problem']): Finding => ({
  file,
  ...START,
  path: [],
  severity: 'error',
  problem,
});

export const aboutServers = (problem: Finding['problem']): Finding => ({
  ...aboutFile(String(problem.params?.['file']), problem),
  line: Number(problem.params?.['line'] ?? 1),
});

/** All that is wrong in the settings and agents that a folder would use. It opens nothing but files. */
export async function validateDefinitions(
  env: NodeJS.ProcessEnv,
  folder: string,
  trusted: boolean,
): Promise<Finding[]> {
  const homes = { env, home: homeFolder(env) };
  const workspace = { path: workspaceFolder(folder), isTrusted: () => trusted };
  const ofSettings = await Promise.all(
    [...new Set([homes.home, join(workspace.path, CADRE_FOLDER)])].map((each) => settingsFindings(each, homes.home)),
  );
  const settings = await settingsOrDefaults(homes, workspace);
  const { readings, problems } = await readAgents(homes, workspace, settings);
  const servers = await loadServers({ ...homes, secrets: new Secrets(env) }, workspace);
  const entries = new Set([...servers.current(), ...servers.ofWorkspace]);
  const ofServers = [...servers.problems, ...[...entries].flatMap(({ problem }) => problem ?? [])];
  return [
    ...ofSettings.flat(),
    ...ofServers.map(aboutServers),
    ...problems.map((problem) => aboutFile(String(problem.params?.['file']), problem)),
    ...(await findingsOf(readings, workspace, settings)),
  ];
}

/** From the disk, unless `text` says what the file holds. */
export async function settingsFindings(folder: string, home: string, text?: string): Promise<Finding[]> {
  const file = settingsFile(folder);
  try {
    const { data, findings, locate } = inspectSettings(file, text ?? (await readDefinitionFile(file)) ?? '');
    const misplaced = HOME_ONLY.filter((key) => folder !== home && key in data).map((key) => ({
      ...aboutFile(file, { code: 'settingNotForWorkspace', params: { file, key, home: settingsFile(home) } }),
      ...locate([key]),
      path: [key],
    }));
    return [...findings, ...misplaced].toSorted((a, b) => a.line - b.line);
  } catch (error) {
    return [aboutFile(file, problemOf(error))];
  }
}
