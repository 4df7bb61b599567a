import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { setUp } from './engine.ts';
import { makeFolders, writeFiles } from './folders.ts';
import { call } from './model.ts';

export const bash = (command, more) => call('bash', { command, ...more });
export const ALLOW_ONCE = { kind: 'allow', scope: 'once' };

/**
 * One run, whose model makes the calls that the test gives it one by one: `await step(call)` gives the result's text,
 * and `sh` is short for a bash call. The turn lasts until `endTurn`. `agent` is the front matter of the agent to use.
 */
export async function drive({ agent, tools = "['*']", turn, ...options } = {}) {
  let [asked, reply] = [Promise.withResolvers(), undefined];
  const homeFiles = { ...options.homeFiles, 'agents/driven.md': `---\ntools: ${tools}\n${agent ?? ''}\n---\nWork.` };
  const world = await setUp(
    ({ result }) => {
      reply = Promise.withResolvers();
      asked.resolve(result);
      return reply.promise;
    },
    { ...options, homeFiles },
  );
  const turnOptions = { autonomy: 'auto', agent: 'driven', ...turn };
  let current = await world.engine.start(world.workspace, { text: 'Work' }, turnOptions);
  const { runId } = current;

  async function answer(words) {
    current ??= await world.engine.send(runId, { text: 'More' }, turnOptions);
    await asked.promise;
    asked = Promise.withResolvers();
    reply.resolve(words);
  }
  const step = (made) => answer(made).then(() => asked.promise);
  async function endTurn() {
    await answer('Done.');
    await current.ended;
    current = undefined;
  }
  return {
    ...world,
    runId,
    step,
    endTurn,
    sh: (...how) => step(bash(...how)),
    listed: () => world.view(runId).processes,
  };
}

/** A folder that holds `files`, to stand as the user's home. */
export function makeUserHome(files = {}) {
  const { root, remove } = makeFolders();
  onTestFinished(remove);
  writeFiles(root, files);
  return root;
}

/** Has `server` listen for the length of the test, on a free port of the loopback or at a path. Gives the port. */
export async function listening(server, path) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(path ? { path } : { host: '127.0.0.1', port: 0 }), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}
