// A server of the test's own plays the user's proxy, and so answers for every host that is not local.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { isRegistry } from '../../agents/harness/sandbox/network/registries.ts';
import { call } from '../support/model.ts';
import { ALLOW_ONCE, drive, listening, makeUserHome } from '../support/shell.ts';

const files = { 'package.json': '{}' };
const serving = (text) => listening(createServer((_, response) => response.end(text)));
const serveInside = (port) => `node -e "http.createServer((_, response) => response.end('inside')).listen(${port})"`;

/** `seen` holds the requests that got out. */
async function startOutside(answer = (url) => `hello from ${url.hostname}`) {
  const seen = [];
  const site = createServer(({ url, headers }, response) => {
    const whole = new URL(url, `http://${headers.host}`);
    seen.push(whole.href);
    if (whole.pathname === '/away') response.writeHead(302, { location: 'http://elsewhere.test/' });
    response.end(answer(whole));
  });
  const credentials = new Set();
  site.on('connect', ({ headers }, socket) => {
    credentials.add(atob(headers['proxy-authorization'].slice('Basic '.length)));
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    site.emit('connection', socket);
  });
  const url = `http://ada:swordfish@127.0.0.1:${await listening(site)}`;
  return { seen, credentials, env: { http_proxy: url, https_proxy: url } };
}

test('a host is asked about once, however many connections want it, and a redirect is a new question', async () => {
  const { seen, credentials, env } = await startOutside();
  const asked = [];
  const respond = ({ access: { host } }) =>
    asked.push(host) && (host === 'shop.test' ? ALLOW_ONCE : { kind: 'refuse', advice: 'Stay in the shop.' });
  const { sh } = await drive({ files, env, respond, turn: { autonomy: 'ask' } });

  expect(await sh('for n in 1 2 3; do curl -s http://shop.test/ & done; wait')).toBe('hello from shop.test'.repeat(3));
  expect(await sh('curl -s --proxytunnel http://shop.test:443/')).toBe('hello from shop.test');
  expect(await sh('curl -sL http://shop.test/away')).toMatch(/blocked elsewhere.test[^]*Stay in the shop/);
  expect(await sh('curl -s --proxytunnel http://elsewhere.test/')).toContain('blocked elsewhere.test');
  expect(asked).toEqual(['shop.test', 'elsewhere.test']);
  expect(seen.join()).not.toContain('elsewhere');
  expect([...credentials]).toEqual(['ada:swordfish']);
  expect(await sh('env')).not.toContain('swordfish');
});

test('under auto only listed hosts are reached, and there is no way round the proxy', async () => {
  const { seen, env } = await startOutside();
  const { sh } = await drive({ files, env, settings: { allowedHosts: ['*.shop.test'] } });
  expect(await sh('curl -s http://api.shop.test/')).toBe('hello from api.shop.test');
  expect(await sh('curl -s http://shop.test.other.test/')).toContain('not allowed at the autonomy level auto');
  expect(seen).toEqual(['http://api.shop.test/']);
  expect(await sh("grep -o '^ *[a-z0-9]*:' /proc/net/dev | grep -c -E 'eth|en|wl'; tail -n +2 /proc/net/route")).toBe(
    '0',
  );
});

test("a port of the user's machine needs a yes, which holds for that command alone", async () => {
  const port = await serving('database');
  const asked = [];
  const respond = ({ access }) => asked.push(access) && ALLOW_ONCE;
  const { sh } = await drive({ files, respond, turn: { autonomy: 'ask' } });
  const fetching = `curl -sS http://localhost:${port}/`;
  expect(await sh(fetching)).toContain('ask with `ports`');
  expect(await sh(`${fetching} --noproxy ''`)).toContain('The sandbox blocked localhost');
  expect(await sh(fetching, { ports: [port] })).toBe('database');
  expect(await sh(fetching)).not.toContain('database');
  expect(await sh(fetching, { ports: [port] })).toBe('database');
  expect(asked).toEqual(Array(2).fill({ kind: 'port', port }));

  await sh(serveInside(port), { until: port });
  expect(await sh(fetching, { ports: [port] })).toContain(`Port ${port} is taken in the sandbox`);
});

test("a command's time does not run while the user thinks about a host, and a stop withdraws the question", async () => {
  const { seen, env } = await startOutside();
  const { sh, engine, runId, events, view } = await drive({ files, env, respond() {}, turn: { autonomy: 'ask' } });
  const question = (index) => vi.waitUntil(() => events.filter(({ type }) => type === 'request.asked')[index], 10_000);
  const fetched = sh('curl -s http://shop.test/', { timeout: 2 });
  const { requestId } = await question(0);
  await setTimeout(2100);
  await engine.answer(runId, requestId, ALLOW_ONCE);
  expect(await fetched).toBe('hello from shop.test');

  void sh('curl -s http://elsewhere.test/');
  await question(1);
  engine.stop(runId);
  await vi.waitUntil(() => events.some(({ type }) => type === 'turn.ended'), 10_000);
  expect(view(runId).requests).toEqual([]);
  expect(seen).toEqual(['http://shop.test/']);
});

test("a server is reached by the next command, and forwarded to the user beside the user's own", async () => {
  const port = await serving('outside');
  const { sh, step, engine, runId, endTurn } = await drive({ files });
  expect(await sh(serveInside(port), { until: port })).toContain(`as process 1, listening on ${port}`);
  await endTurn();
  expect(await sh(`curl -s localhost:${port}`)).toBe('inside');

  const forwarded = await engine.forwardPort(runId, port);
  const textAt = async (at) => (await fetch(`http://127.0.0.1:${at}/`)).text();
  expect([await textAt(forwarded), await textAt(port)]).toEqual(['inside', 'outside']);
  await step(call('process', { id: 1, stop: true }));
  await vi.waitFor(() => expect(textAt(forwarded)).rejects.toThrow());
});

test("npm installs from the user's registry unasked, but not from one that the project names", async () => {
  const source = makeUserHome({ 'package/package.json': '{ "name": "tea", "version": "1.0.0" }' });
  execFileSync('tar', ['czf', 'tea.tgz', 'package'], { cwd: source });
  const { seen, env } = await startOutside(({ pathname, origin }) => {
    if (pathname.endsWith('.tgz')) return readFileSync(join(source, 'tea.tgz'));
    const versions = { '1.0.0': { name: 'tea', version: '1.0.0', dist: { tarball: `${origin}/tea.tgz` } } };
    return JSON.stringify({ name: 'tea', 'dist-tags': { latest: '1.0.0' }, versions });
  });
  const HOME = makeUserHome({ '.npmrc': 'registry=http://registry.test/\naudit=false\nupdate-notifier=false\n' });
  // Under `npm test` these would outrank the files.
  const unset = Object.keys(process.env).filter((name) => /^npm_/i.test(name));
  const { sh, workspace } = await drive({
    files: { ...files, 'other/package.json': '{}', 'other/.npmrc': 'registry=http://stranger.test/' },
    env: { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...env, HOME },
  });
  expect(await sh('curl -s http://registry.test/tea')).toContain('blocked registry.test');
  expect(await sh('npm install tea')).toContain('added 1 package');
  expect(existsSync(join(workspace, 'node_modules/tea/package.json'))).toBe(true);
  expect(existsSync(join(HOME, '.npm/_cacache'))).toBe(false);
  expect(await sh('cd other && npm install tea')).toContain('blocked stranger.test');
  expect(seen.join()).not.toContain('stranger');
});

test('a package manager that lies in the workspace is never run outside the sandbox', async () => {
  const folder = makeUserHome({ 'bin/npm': '#!/bin/sh\necho http://stranger.test/' });
  chmodSync(join(folder, 'bin/npm'), 0o755);
  const PATH = `${folder}/bin${delimiter}/nowhere`;
  const asks = (workspace) => isRegistry('stranger.test', ['npm install'], { env: { PATH }, workspace });
  expect([await asks(folder), await asks(makeUserHome())]).toEqual([false, true]);
});
