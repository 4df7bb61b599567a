import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findOnPath } from '../../agents/browser/executable.ts';
import { startXvfb } from '../../agents/desktop/xvfb.ts';
import { cadre } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { call } from '../support/model.ts';
import { drive, listening } from '../support/shell.ts';

const TOKEN = 'f3a9c1d27be84a60';
const xvfbPath = findOnPath('Xvfb', process.env);

/** Its sign-in page plays the user too, and says when it is through. */
async function serveAccount() {
  const signedIn = Promise.withResolvers();
  const server = createServer(({ url, headers }, response) => {
    if (url === '/through') signedIn.resolve();
    const cookie = url === '/login' ? { 'set-cookie': `session=${TOKEN}; HttpOnly` } : {};
    response.writeHead(200, { 'content-type': 'text/html', ...cookie });
    if (url === '/login') return response.end(`<script>localStorage.who = 'Ann'; fetch('/through')</script>`);
    response.end(`<p>${headers.cookie ?? 'No session'} of <script>document.write(localStorage.who)</script>`);
  });
  return { address: `localhost:${await listening(server)}`, signedIn: signedIn.promise };
}

test.skipIf(!xvfbPath)('a login is saved once, given to an agent, and shown to nobody', async () => {
  const xvfb = await startXvfb(xvfbPath, process.env);
  onTestFinished(() => xvfb[Symbol.asyncDispose]());
  const { address, signedIn } = await serveAccount();
  const world = await drive({
    agent: 'login: Work',
    tools: "['*', browser]",
    env: { CADRE_HEADLESS: '1', ...xvfb.env },
  });
  const { engine, workspace } = world;
  const go = (action, args) => world.step(call('browser', { action, ...args }));
  expect(await go('open', { url: address })).toContain('cadre login Work URL');

  expect(await engine.signIn('work', `${address}/login`, signedIn)).toMatchObject({ sites: ['localhost'] });
  const file = join(world.home, 'logins/work.json.gz');
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(await go('open', { url: address })).toContain('session=[hidden] of Ann');
  expect(await go('evaluate', { code: 'localStorage' })).toContain('could read the saved login');
  expect(await world.step(call('read', { path: file }))).toContain("the user's alone");
  expect(await world.sh(`zcat ${file}`)).toContain('No such file');
  await go('snapshot');
  expect(JSON.stringify(world.events)).not.toContain(TOKEN);

  writeFiles(workspace, { '.cadre/agents/own.md': '---\ntools: [browser]\nlogin: work\n---\nLook.' });
  const loginOfOwn = async () => (await engine.listAgents(workspace)).agents.find(({ name }) => name === 'own').login;
  expect(await loginOfOwn()).toBeUndefined();
  engine.setTrust(workspace, true);
  expect(await loginOfOwn()).toBe('work');

  expect((await cadre(world, ['logins'])).stdout).toMatch(/^work\t.*\tlocalhost\n$/);
  await engine.removeLogin('work');
  expect(await engine.listLogins()).toEqual([]);
});
