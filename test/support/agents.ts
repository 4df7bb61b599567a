import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { loadAgents } from '../../agents/definitions/agents.ts';
import { inspectAgent } from '../../agents/definitions/inspect-agent.ts';
import { decide } from '../../agents/harness/policy.ts';
import { makeFolders, writeFiles } from './folders.ts';

export const markdown = (fields, body = 'Body.') => `---\n${fields}\n---\n${body}\n`;

/** Loads the agents of a throwaway workspace, or of the folder `at`, with no engine. */
export async function openAgents(files, { userFiles = {}, settings, trusted = false, env, at } = {}) {
  const folders = makeFolders(files);
  onTestFinished(folders.remove);
  writeFiles(folders.user, userFiles);
  if (settings) writeFiles(folders.home, { 'settings.jsonc': JSON.stringify(settings) });
  const homes = { env: { HOME: folders.user, ...env }, home: folders.home };
  const workspace = { path: at ?? folders.workspace, isTrusted: () => trusted };
  async function load() {
    const catalog = await loadAgents(homes, workspace);
    const own = catalog.agents.filter(({ source }) => source !== 'builtin');
    return { ...catalog, own, named: (name) => catalog.agents.find((agent) => agent.name === name) };
  }
  const inspect = (file, text) => inspectAgent(homes, workspace, { file: join(workspace.path, file), text });
  return { ...folders, ...(await load()), homes, load, inspect };
}

/** What the real policy says to `bash COMMAND`, `read PATH` or `write PATH` where it has no objection of its own. */
export function verdict(agent, call, more = {}) {
  const [, tool, subject] = /^(\w+) (.*)$/s.exec(call);
  if (!agent.tools.includes(tool)) return 'deny';
  const access =
    tool === 'bash'
      ? { kind: 'command', command: subject }
      : { kind: tool === 'read' ? 'read' : 'write', path: subject.startsWith('/') ? subject : `/u/shop/${subject}` };
  return decide(access, {
    agent,
    autonomy: 'auto',
    sandboxed: false,
    allowUnsandboxed: true,
    workspace: '/u/shop',
    cwd: join('/u/shop', agent.workingDir ?? '.'),
    home: '/u/.cadre',
    scratch: '/u/.cadre/scratch',
    allowedHosts: [],
    protectedPaths: [],
    rules: agent.permissions ?? { allow: [], ask: [], deny: [] },
    isGranted: () => false,
    ownerOf: () => undefined,
    ...more,
  }).verdict;
}
