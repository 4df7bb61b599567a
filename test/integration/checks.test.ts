import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browse, serveSite } from '../fixtures/pages/site.ts';
import { cadre } from '../support/cli.ts';
import { openAndFail, pressStart } from '../support/desktop.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { call } from '../support/model.ts';
import { visit } from '../support/pages.ts';
import { drive, listening } from '../support/shell.ts';

const PASSWORD = 'c0rrect-horse';
const SHOP = `<!doctype html><title>Shop</title><p id=out></p>
  <form onsubmit="out.textContent = p.value === '${PASSWORD}' ? 'Welcome ' + u.value : 'Wrong'; return false">
  <label>User <input id=u></label><label>Password <input id=p type=password></label><button>Sign in</button></form>
  <table>ROWS</table>
  <p><button onclick="out.textContent = 'First'">More</button><button onclick="out.textContent = 'Second'">More</button>`;
const shop = (...teas) =>
  SHOP.replace(
    'ROWS',
    teas.map((tea) => `<tr><td>${tea}<td><button onclick="out.textContent = 'Added ${tea}'">Add</button>`).join(''),
  );
const SERVER = `require('http').createServer((_, response) => response.end(require('fs').readFileSync('shop.html')))
  .listen(process.argv[2])`;

async function freePort() {
  const server = createServer();
  const port = await listening(server);
  server.close();
  return port;
}

const replay = ({ engine, workspace }, name, options = {}) =>
  engine.replayCheck(workspace, name, options, AbortSignal.timeout(50_000));

test(
  'a session becomes a readable check, which starts its server, passes, and fails with evidence',
  { tags: 'long' },
  async () => {
    const port = await freePort();
    const world = await drive({
      tools: "['*', browser]",
      env: { CADRE_HEADLESS: '1', CADRE_CHECK_PASSWORD: PASSWORD },
      files: { 'shop.html': shop('green', 'black'), 'server.js': SERVER },
    });
    const go = (action, args) => world.step(call('browser', { action, ...args }));
    await world.sh(`node server.js ${port}`, { until: port });
    const page = await go('open', { url: `localhost:${port}` });
    const refs = (name) =>
      Array.from(page.matchAll(new RegExp(`\\[(e\\d+)\\] button "${name}"`, 'g')), ([, ref]) => ref);
    const fields = [
      { label: 'User', text: '007' },
      { label: 'Password', text: PASSWORD },
    ];
    await go('fill', { fields, submit: true, expect: 'Welcome 007' });
    expect(await go('click', { text: 'Basket' })).toContain('Error');
    await go('click', { ref: refs('More')[1], expect: 'Second' });
    await go('click', { ref: refs('Add')[1] });
    expect(await go('save', { text: 'buy' })).toContain('CADRE_CHECK_PASSWORD');
    expect(world.read('.cadre/checks/buy.yaml')).toBe(`server: node server.js ${port}
steps:
  - open: http://localhost:${port}/
  - type: { role: textbox, name: User }
    text: "007"
  - type: { role: textbox, name: Password }
    text: \${CADRE_CHECK_PASSWORD}
    submit: true
    expect: Welcome 007
  - click: { role: button, name: More, position: 2 }
    expect: Second
  - click: { role: button, name: Add, row: black }
  - expect: Added black
`);
    await world.endTurn();
    expect((await cadre(world, ['check', '--save', 'again'])).stdout).toContain('Saved 6 steps');
    expect(world.read('.cadre/checks/again.yaml')).toBe(world.read('.cadre/checks/buy.yaml'));
    await world.engine.deleteRun(world.runId);

    const requests = world.model.requests.length;
    writeFileSync(join(world.workspace, 'shop.html'), shop('black', 'white', 'green'));
    expect(await replay(world, 'buy', { autonomy: 'auto' })).toEqual({ steps: 6, ms: expect.any(Number) });

    const broken = shop('black').replace("'Second'", `console.warn(p.value) + missing()`);
    writeFileSync(join(world.workspace, 'shop.html'), broken);
    const { code, stdout } = await cadre(world, ['check', 'buy', '--autonomy', 'auto', '--evidence', 'out']);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /Step 4: click: .*More.*\n {2}"Second" did not appear[^]*warning: \[hidden\][^]*missing is not defined/,
    );
    expect(readFileSync(join(world.workspace, 'out/buy.png')).toString('latin1', 1, 4)).toBe('PNG');
    expect(world.model.requests).toHaveLength(requests);
  },
);

test('a check begins at the load after the last edit, and keeps secrets out of addresses', async () => {
  const { go, step, read, url } = await visit(
    `<button onclick="confirm('Sure?') && this.after('Gone')">Delete</button>`,
  );
  await go('click', { text: 'Delete', accept: false });
  await step(call('write', { path: 'fix.js', content: '1' }));
  await go('open', { url: url('/?token=abc123xyz&page=2') });
  await go('click', { text: 'Delete' });
  await go('dialog', { accept: true });
  expect(await go('save', { text: '../x' })).toContain('needs a name');
  await go('save', { text: '删除', expect: 'Gone' });
  expect(read('.cadre/checks/删除.yaml')).toBe(`steps:
  - open: ${url('/?token=${CADRE_CHECK_TOKEN}&page=2')}
  - click: { role: button, name: Delete }
  - dialog: accept
  - expect: Gone
`);
});

test('every kind of action that an MCP client records is replayed', { tags: 'long' }, async () => {
  const world = await setUp(() => 'Unused', {
    env: { CADRE_HEADLESS: '1', CADRE_CHECK_PASSWORD: 'ab' },
    files: {
      'next.html': 'Next page',
      'all.html': `<p id=out></p><script>const did = (what) => out.append(what + ' ')</script>
        <select aria-label=Size onchange="did(value)"><option>S<option>L</select>
        <input type=checkbox aria-label=Gift onchange="did('gift')"><input type=file aria-label=File onchange="did(files[0].name)">
        <input type=password aria-label=Word onkeyup="value === 'ab' && did('keyed')">
        <p onmouseenter="did('hovered'); this.onmouseenter = null" ondblclick="did('twice')">Plain words</p>
        <p draggable=true>Card</p><p ondragover="event.preventDefault()" ondrop="did('dropped')">Bin</p>
        <button onclick="did(prompt('Name?'))">Ask</button><a href=next.html target=_blank>Next</a><p style="height: 200vh">`,
    },
  });
  const calls = [
    ['open', { url: 'all.html' }],
    ['resize', { width: 800, height: 600 }],
    ['select', { label: 'Size', text: 'L' }],
    ['fill', { fields: [{ label: 'Gift', text: 'true' }] }],
    ['upload', { text: 'File', path: 'next.html' }],
    ['click', { text: 'Word' }],
    ['press', { key: 'a' }],
    ['press', { key: 'b' }],
    ['hover', { text: 'Plain words' }],
    ['click', { text: 'Plain words', mouse: 'double' }],
    ['drag', { text: 'Card', to: 'Bin' }],
    ['click', { text: 'Ask' }],
    ['dialog', { accept: true, text: 'Ann' }],
    ['click', { text: 'Next', expect: 'Next page' }],
    ['tab', { index: 0 }],
    ['scroll', { direction: 'down' }],
    ['save', { text: 'all', expect: 'L gift next.html keyed hovered twice dropped Ann' }],
  ];
  await using guest = await world.engine.admitGuest(world.workspace, { autonomy: 'auto' });
  for (const [action, args] of calls)
    expect((await guest.call('browser', { action, ...args }, new AbortController().signal)).text).not.toContain(
      'Error',
    );
  expect(world.read('.cadre/checks/all.yaml').match(/press: .*/g)).toEqual(['press: ${CADRE_CHECK_PASSWORD}']);
  expect((await replay(world, 'all', { autonomy: 'auto' })).failure).toBeUndefined();
});

test.runIf(process.platform === 'linux')(
  'what desktop control did is saved with an assertion, and replayed',
  { tags: 'long' },
  async () => {
    const site = await serveSite();
    const world = await browse(openAndFail(site), { desktop: pressStart });
    await world.engine.saveCheck(world.outcome.runId, 'start');
    expect(world.read('.cadre/checks/start.yaml')).toMatch(
      /^steps:\n {2}- open: .*\n {2}- desktop: click\n {4}at: \[ \d+, \d+ \]\n {2}- expect: Playing\n$/,
    );
    expect((await replay(world, 'start')).failure).toBeUndefined();
    expect(site.reports).toMatchObject([{ what: 'start' }, { what: 'start', isTrusted: true }]);
  },
);

test(
  'a desktop step is replayed at its place in the page, and a console error fails a check',
  { tags: 'long' },
  async () => {
    const steps = (at, more = '') =>
      `steps:\n  - open: game.html${more}\n  - desktop: click\n    at: [${at}]\n  - redrawn: true`;
    const world = await setUp(() => 'Unused', {
      env: { CADRE_HEADLESS: '1' },
      files: {
        'game.html': `<body style="margin: 0"><canvas width=400 height=200 style="margin-top: 300px"
        onclick="event.offsetX > 200 && this.getContext('2d').fillRect(0, 0, 50, 50)"></canvas>`,
        'noisy.html': '<p>Fine</p><script>console.error("Price is missing")</script>',
        '.cadre/checks/hit.yaml': steps('300, 400'),
        '.cadre/checks/miss.yaml': steps('100, 400'),
        '.cadre/checks/noisy.yaml': 'steps:\n  - open: noisy.html\n    expect: Fine',
      },
    });
    const [hit, miss, noisy] = await Promise.all(['hit', 'miss', 'noisy'].map((name) => replay(world, name)));
    expect(hit.failure).toBeUndefined();
    expect(miss.failure).toMatchObject({ step: { number: 3 }, cause: expect.stringContaining('looks as it did') });
    expect(noisy.failure).toMatchObject({ cause: 'The console has errors.', console: ['error: Price is missing'] });
  },
);

test('a check file has no more rights than an agent', async () => {
  const port = await freePort();
  const world = await setUp(() => 'Unused', { env: { CADRE_HEADLESS: '1', OTHER_SECRET: 'private' } });
  const outside = join(world.root, 'outside.txt');
  const opening = (address, more = '') => `steps:\n  - open: ${address}\n${more}  - expect: Fine\n`;
  const checks = {
    login: `login: work\n${opening('form.html')}`,
    host: opening('http://shop.test/'),
    server: `server: touch ${outside}\n${opening(`localhost:${port}`)}`,
    upload: opening('form.html', `  - upload: File\n    path: ${join(world.home, 'cadre.db')}\n`),
    password: opening('form.html', '  - type: Word\n    text: x\n'),
    variable: opening('form.html', '  - type: Note\n    text: ${OTHER_SECRET}\n    gone: private\n'),
  };
  writeFiles(world.workspace, {
    'form.html': 'Fine <input aria-label=File type=file><input aria-label=Word type=password><input aria-label=Note>',
    ...Object.fromEntries(Object.entries(checks).map(([name, text]) => [`.cadre/checks/${name}.yaml`, text])),
  });
  const causeOf = async (name) => (await replay(world, name)).failure?.cause;
  await expect(causeOf('login')).rejects.toMatchObject({ problem: { code: 'checkNeedsTrust' } });
  expect(await causeOf('host')).toContain('the host is new');
  expect(await causeOf('server')).toContain('did not listen');
  expect(existsSync(outside)).toBe(false);
  expect(await causeOf('upload')).toContain('outside the workspace');
  expect(await causeOf('password')).toContain('password field');
  expect(await causeOf('variable')).toBeUndefined();
});
