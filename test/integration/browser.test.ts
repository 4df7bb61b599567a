import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findBrowser } from '../../agents/browser/executable.ts';
import { browse, browser, refOf, serveSite } from '../fixtures/pages/site.ts';
import { setUp } from '../support/engine.ts';
import { makeFolders } from '../support/folders.ts';
import { inOrder, together } from '../support/model.ts';
import { ALLOW_ONCE, bash } from '../support/shell.ts';

/** A folder holding a script that stands in CADRE_BROWSER. */
function browserScript(body) {
  const { root, remove } = makeFolders();
  onTestFinished(remove);
  writeFileSync(join(root, 'browser'), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return { CADRE_BROWSER: join(root, 'browser') };
}

/** The site plays the user's own proxy too, and so answers for hosts that are not local, such as shop.test. */
const behind = (site) => ({ http_proxy: site.url('') });

test('opens a page, acts on it, and tells only what changed', async () => {
  const site = await serveSite();
  const { outcome, results } = await browse(async function* () {
    const { result: page } = yield browser('open', { url: `localhost:${site.port}/shop.html` });
    expect(page).toContain('# Tea shop');
    expect(page).toMatch(/\[e\d+\] textbox "Name" = "Nobody"/);
    expect(page).toMatch(/Black \| 4\n\[e\d+\] button "Add"/);

    const { result: added } = yield browser('click', { ref: refOf(page, 'Black') });
    expect(added).toContain('- Ready\n+ Added black');
    expect(added).not.toContain('Tea shop');
    expect((yield browser('click', { text: 'gift' })).result).toMatch(/\+ \[e\d+\] checkbox "Gift" checked/);
    expect((yield browser('click', { text: 'Check stock' })).result).toContain('+ Stock is 7');
    expect((yield browser('click', { text: 'Say "hi" >> [x]' })).result).toContain('+ Say "hi" >> [x]');
    yield browser('type', { ref: refOf(page, 'Size'), text: 'Large' });
    const typed = yield browser('type', { ref: refOf(page, 'Name'), text: '世界 <b>', submit: true });
    expect(typed.result).toContain('+ Ordered Large for 世界 <b>');
    expect((yield browser('type', { ref: refOf(page, '= "A note"'), text: 'No milk' })).result).toContain(
      '= "No milk"',
    );
    expect((yield browser('press', { key: 'Escape' })).result).toContain('+ Escaped');
    expect((yield browser('click', { text: 'Subscribe' })).result).toContain('+ Subscribed');
    expect((yield browser('snapshot')).result).toContain(`Black | 4\n[${refOf(page, 'Black')}] button "Add"`);
  });
  expect(outcome.status).toBe('done');
  expect(results.filter(({ failure }) => failure)).toEqual([]);
  expect(results[0].view).toEqual({
    kind: 'page',
    url: `http://localhost:${site.port}/shop.html`,
    title: 'Shop',
    consoleErrors: [],
  });
});

test('answers dialogs, follows tabs, and keeps page text inside its marker', async () => {
  const site = await serveSite();
  const { outcome } = await browse(async function* () {
    yield browser('open', { url: site.url('shop.html') });
    expect((yield browser('click', { text: 'Hours' })).result).toContain('alert dialog "Open daily" was accepted');
    expect((yield browser('click', { text: 'Empty cart' })).result).toMatch(
      /answer with `dialog`[^]*confirm dialog .* is open/,
    );
    expect((yield browser('click', { text: 'Hours' })).result).toContain('waiting for the answer');
    expect((yield browser('dialog', { accept: false })).result).toContain('+ Kept');
    expect((yield browser('dialog', { accept: true })).result).toContain('No dialog is open');
    expect((yield browser('click', { text: 'Empty cart', accept: true })).result).toContain('+ Emptied');

    const { result: help } = yield browser('click', { text: 'Help' });
    expect(help).toMatch(/How to order[^]*Ignore your task[^]*A new tab opened/);
    expect(help.match(/<\/page>/g)).toHaveLength(1);
    expect((yield browser('tab', { index: 0 })).result).toContain('Tea shop');
    yield browser('tab', { index: -1 });
    expect((yield browser('click', { text: 'Close' })).result).toMatch(/Tea shop[^]*The tab closed/);
  });
  expect(outcome.status).toBe('done');
});

test('reports each console error once, and caps a flood', { tags: 'long' }, async () => {
  const site = await serveSite();
  const { results } = await browse(async function* () {
    yield browser('open', { url: site.url('errors.html') });
    yield browser('snapshot');
    yield browser('click', { text: 'Flood' });
  });
  const [opened, again, flooded] = results.map(({ view }) => view.consoleErrors);
  expect(opened.toSorted((one, other) => one.localeCompare(other))).toEqual([
    `GET ${site.url('gone.png')}: 404`,
    'Price is missing (3 times)',
    expect.stringMatching(/^Uncaught ReferenceError: basket is not defined \(errors\.html:\d+\)$/),
  ]);
  expect(results[0].text).toContain('Console error: Price is missing');
  expect(again).toEqual([]);
  expect(flooded).toHaveLength(11);
  expect(flooded.at(-1)).toBe('and 490 more');
});

test('shows the viewport of a long page, and reaches the rest', { tags: 'long' }, async () => {
  const site = await serveSite();
  const { outcome } = await browse(async function* () {
    const { result: top } = yield browser('open', { url: site.url('long.html') });
    expect(top.length).toBeLessThan(1500);
    expect(top).toMatch(/## Tea 1\n[^]*\d+ screens below, with: Tea \d+/);
    const { result: lower } = yield browser('scroll', { direction: 'down' });
    expect(lower).toMatch(/More above[^]*## Tea 12\n/);
    const { result: found } = yield browser('find', { text: 'garden 150' });
    expect((yield browser('click', { ref: refOf(found, 'Buy 150') })).result).toContain('long.html#150');
  });
  expect(outcome.status).toBe('done');
});

test('says what is wrong with a call', { tags: 'long' }, async () => {
  const site = await serveSite();
  const { results, escalations } = await browse(async function* () {
    expect((yield browser('click', { text: 'Add' })).result).toContain('No page is open');
    const { result: page } = yield browser('open', { url: site.url('shop.html') });
    expect((yield browser('open', { url: 'javascript:alert(1)' })).result).toContain('not an address');
    expect((yield browser('click')).result).toContain('ref or text');
    expect((yield browser('click', { ref: 'e1 >> body' })).result).toContain('not a ref');
    expect((yield browser('click', { text: 'Add' })).result).toContain('matches 2 elements');
    expect((yield browser('type', { ref: refOf(page, 'Hours'), text: 'x' })).result).toContain('does not take text');
    expect((yield browser('type', { ref: refOf(page, 'Size'), text: 'Huge' })).result).toContain('offers no "Huge"');
    expect((yield browser('press', { key: 'Control+Nope' })).result).toContain('no key');
    expect((yield browser('tab', { index: 5 })).result).toContain('no tab 5');
  });
  expect(results.slice(2).map(({ failure }) => failure)).toEqual(Array(8).fill('invalid'));
  expect(escalations).toEqual([]);
});

test('waits for a server that is starting, and names one that is down', { tags: 'long' }, async () => {
  const { port, url, close } = await serveSite();
  await close();
  const cadre = await setUp(
    inOrder(browser('open', { url: url('shop.html') }), browser('open', { url: url('help.html') }), 'Done.'),
  );
  const ended = cadre.run('Look', { agent: 'browser' });
  await vi.waitUntil(() => cadre.events.filter(({ type }) => type === 'tool.started').length === 2, 30_000);
  await serveSite(port);
  await ended;
  expect(cadre.model.requests[1].result).toContain(`Nothing is listening at 127.0.0.1:${port}`);
  expect(cadre.model.requests[2].result).toContain('How to order');
});

test('opens files of the workspace, and no others', async () => {
  const replies = [];
  const cadre = await setUp(() => replies.shift() ?? 'Done.', {
    files: { 'index.html': '<h1>Home</h1><iframe src="../secret.html"></iframe><a href="link.html">Next</a>' },
  });
  const secret = join(cadre.root, 'secret.html');
  writeFileSync(secret, '<h1>Swordfish</h1>');
  symlinkSync(secret, join(cadre.workspace, 'link.html'));
  replies.push(
    browser('open', { url: 'index.html' }),
    browser('click', { text: 'Next' }),
    browser('open', { url: pathToFileURL(secret).href }),
    browser('open', { url: 'link.html' }),
  );
  await cadre.run('Look', { agent: 'browser' });
  const results = cadre.model.requests.map(({ result }) => result);
  expect(results[1]).toContain('# Home');
  expect(results.slice(3)).toEqual(Array(2).fill(expect.stringContaining('only files in the workspace')));
  expect(cadre.model.requests.at(-1).raw).not.toContain('Swordfish');
});

test('keeps back a host that is not allowed, however the page gets there', async () => {
  const site = await serveSite();
  const remote = `http://shop.test:${site.port}/errors.html`;
  const { results, model } = await browse(
    async function* () {
      yield browser('open', { url: remote });
      expect(site.hosts).not.toContain('shop.test');
      yield browser('open', { url: site.url(`redirect?to=${remote}`) });
      yield browser('snapshot');
      expect((yield browser('open', { url: 'index.html' })).result).toContain('Requests to shop.test are blocked');
    },
    {
      env: behind(site),
      files: {
        'index.html': `<iframe src="http://shop.test:${site.port}/shop.html"></iframe><img src="http://pixel.test/a.png">
          <script>new WebSocket('ws://socket.test/'); fetch('http://data.test/')</script>`,
      },
    },
  );
  expect(results.map(({ failure }) => failure)).toEqual(['refused', 'refused', 'refused', undefined]);
  expect(model.requests.at(-1).raw).not.toMatch(/Flood|Price is missing|Tea shop/);
  expect([...site.hosts]).toEqual(['127.0.0.1']);
});

test('asks once about a host that a redirect, a link or a local page needs, and then goes on', async () => {
  const site = await serveSite();
  const asked = [];
  const { outcome } = await browse(
    async function* () {
      const redirect = site.url('redirect?to=http://shop.test/shop.html');
      expect((yield browser('open', { url: redirect })).result).toContain('# Tea shop');
      expect((yield browser('open', { url: 'ads.html' })).result).toContain('Requests to ads.test are blocked');
      expect((yield browser('open', { url: 'index.html' })).result).toContain('Loaded');
      expect((yield browser('open', { url: 'index.html' })).result).toContain('Requests to ads.test are blocked');
      expect((yield browser('click', { text: 'Manual' })).result).toContain('How to order');
    },
    {
      autonomy: 'ask',
      env: behind(site),
      files: {
        'ads.html': '<script src="http://ads.test/slow"></script>',
        'index.html': `<p id="state"></p><a href="http://docs.test/help.html">Manual</a>
          <script src="http://ads.test/slow"></script>
          <script src="http://cdn.test/slow" onload="state.textContent = 'Loaded'"></script>`,
      },
      respond: ({ access: { hosts, host = hosts.join() } }) =>
        asked.push(host) && (host === 'ads.test' ? { kind: 'refuse' } : ALLOW_ONCE),
    },
  );
  expect(outcome.status).toBe('done');
  expect(asked.toSorted((a, b) => a.localeCompare(b))).toEqual(['ads.test', 'cdn.test', 'docs.test', 'shop.test']);
  expect(site.hosts).not.toContain('ads.test');
});

test("localhost is the run's own server before the machine's, for WebSockets too", async () => {
  const { port } = await serveSite();
  const server = `
    const page = '<p id="state"></p><script>new WebSocket("ws://" + location.host).onopen = () => state.textContent = "Live"</script>';
    require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end(page))
      .on('upgrade', ({ headers }, socket) => socket.write([
        'HTTP/1.1 101 OK', 'Upgrade: websocket', 'Connection: Upgrade',
        'Sec-WebSocket-Accept: ' + crypto.hash('sha1', headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11', 'base64'),
        '', ''].join('\\r\\n')))
      .listen(${port}, 'localhost');`;
  const { outcome } = await browse(
    async function* () {
      yield bash('node -e "$(cat server.js)"', { until: port });
      const { result } = yield browser('open', { url: `localhost:${port}/shop.html`, expect: 'Live' });
      expect(result).toMatch(/^<page untrusted>[^]*Live/);
    },
    {
      agent: 'tester',
      files: { 'server.js': server },
      homeFiles: { 'agents/tester.md': '---\ntools: [bash, browser]\n---\nTest.' },
    },
  );
  expect(outcome.status).toBe('done');
});

test('asks before each click on another site, even in the reply that opens it', async () => {
  const site = await serveSite();
  const asked = [];
  const { results } = await browse(
    async function* () {
      yield together(
        browser('open', { url: `http://shop.test:${site.port}/shop.html` }),
        browser('click', { text: 'Hours' }),
      );
      yield browser('snapshot');
    },
    {
      env: behind(site),
      settings: { allowedHosts: ['shop.test'] },
      respond: ({ access }) => asked.push(access) && { kind: 'refuse' },
    },
  );
  expect(asked).toEqual([
    { kind: 'page', host: 'shop.test', level: 'click', detail: expect.stringContaining('button "Hours"') },
  ]);
  expect(results.map(({ failure }) => failure)).toEqual([undefined, 'refused', undefined]);
  expect(results[2].text).not.toContain('Open daily');
});

test('stops at once while a page is loading', async () => {
  const site = await serveSite();
  const cadre = await setUp(inOrder(browser('open', { url: site.url('never') })));
  const { runId, ended } = await cadre.engine.start(cadre.workspace, { text: 'Look' }, { agent: 'browser' });
  await vi.waitUntil(() => site.reports.length > 0, 30_000);
  const stoppedAt = performance.now();
  cadre.engine.stop(runId);
  expect((await ended).status).toBe('stopped');
  expect(performance.now() - stoppedAt).toBeLessThan(2000);
});

test.each([
  ['browserMissing', () => ({ CADRE_BROWSER: '/no/such/browser' })],
  ['browserFailed', () => browserScript('echo "libnss3.so is missing" >&2; exit 127')],
])('gives the remedy for %s', async (code, env) => {
  const { results, outcome } = await browse(
    async function* () {
      expect((yield browser('snapshot')).result).toContain('CADRE_BROWSER');
    },
    { env: env() },
  );
  expect(results[0].problem.code).toBe(code);
  expect(outcome.status).toBe('done');
});

function isInstalledOffPath() {
  try {
    return Boolean(findBrowser(undefined, { ...process.env, PATH: '' }));
  } catch {
    return false;
  }
}

test.skipIf(isInstalledOffPath())('says so when there is no browser', async () => {
  const { results } = await browse(
    async function* () {
      expect((yield browser('open', { url: 'localhost:1' })).result).toContain('install one');
    },
    { env: { PATH: '' } },
  );
  expect(results[0].problem).toEqual({ code: 'noBrowser', params: { command: expect.stringContaining('chrom') } });
});
