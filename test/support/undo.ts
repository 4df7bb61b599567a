import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setUp } from './engine.ts';
import { call } from './model.ts';

export const bash = (command) => call('bash', { command });
export const write = (path, content) => call('write', { path, content });
export const edit = (path, old, replacement) => call('edit', { path, old, new: replacement });
export const lines = (...words) => `${words.join('\n')}\n`;

/** Runs a command as the user would, outside Cadre. */
export const asUser = (cwd, command) =>
  execFileSync('bash', ['-ec', command], {
    cwd,
    encoding: 'utf8',
    env: {
      PATH: process.env.PATH,
      HOME: cwd,
      EMAIL: 'ann@example.com',
      GIT_AUTHOR_NAME: 'Ann',
      GIT_COMMITTER_NAME: 'Ann',
    },
  });

/** Every file under `folder` with its permissions and exact bytes. Names and contents are read a byte a character. */
export function filesIn(folder, prefix = '') {
  const entries = readdirSync(Buffer.from(`${folder}/${prefix}`, 'latin1'), 'latin1').flatMap((name) => {
    const path = Buffer.from(`${folder}/${prefix}${name}`, 'latin1');
    const stats = lstatSync(path);
    if (stats.isDirectory()) return Object.entries(filesIn(folder, `${prefix}${name}/`));
    const state = stats.isSymbolicLink()
      ? `-> ${readlinkSync(path)}`
      : `${(stats.mode & 0o777).toString(8)} ${readFileSync(path, 'latin1')}`;
    return [[prefix + name, state]];
  });
  return Object.fromEntries(entries);
}

/**
 * One chat whose turns are given as steps: a step is a reply, or a function that acts while the model thinks.
 * `subagents` plays every other agent. Whatever needs approval gets it, and a call that fails fails the test.
 */
export async function setUpChat({ subagents, ...options } = {}) {
  let steps = [];
  async function script(request) {
    if (!request.task.startsWith('Turn')) return subagents(request);
    while (typeof steps[0] === 'function') await steps.shift()(request);
    return steps.shift() ?? 'Done.';
  }
  const world = await setUp(script, { respond: () => ({ kind: 'allow', scope: 'once' }), ...options });
  const { engine, workspace, events } = world;
  const chat = { ...world, runId: undefined, turns: [] };

  chat.turn = async (...given) => {
    steps = given;
    const [draft, seen] = [{ text: `Turn ${chat.turns.length + 1}` }, events.length];
    const { runId, ended } = await (chat.runId ? engine.send(chat.runId, draft) : engine.start(workspace, draft));
    chat.runId = runId;
    const outcome = await ended;
    const failed = events.slice(seen).find(({ result }) => result?.failure || result?.view?.exitCode);
    if (failed || outcome.status !== 'done') throw new Error(JSON.stringify(failed?.result ?? outcome));
    chat.turns.push(events.findLast(({ type }) => type === 'turn.started').seq);
    return chat.turns.at(-1);
  };
  const target = (turn = chat.turns.at(-1), what = 'files') => ({ kind: 'turn', turn, what });
  return Object.assign(chat, {
    files: () => filesIn(workspace),
    user: (command) => asUser(workspace, command),
    /** As `{ path: 'action state' }`. */
    preview: async (turn, what) => {
      const { files } = await engine.previewUndo(chat.runId, target(turn, what));
      return Object.fromEntries(files.map(({ path, action, state }) => [path, `${action} ${state}`]));
    },
    undo: ({ turn, what, ...choice } = {}) => engine.undo(chat.runId, target(turn, what), choice),
    redo: () => engine.undo(chat.runId, { kind: 'redo' }),
  });
}

/** Files for Cadre's home that define `solo`, an agent with a copy of its own. */
export const ISOLATED = {
  'agents/solo.md':
    '---\ndescription: Works apart\ntools: [read, write, edit, bash]\nisolation: worktree\n---\nWork.\n',
};
