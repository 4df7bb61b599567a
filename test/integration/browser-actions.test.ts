import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { visit } from '../support/pages.ts';

const SAY = '<p id="out"></p><script>const say = (text) => (out.textContent = text)</script>';

test('fills fields of every kind, and says what a form will not take', async () => {
  const { go } = await visit(`${SAY}
    <form onsubmit="say(new URLSearchParams(new FormData(this))); return false">
      <label>Mail <input name="mail" type="email" value="old@x"></label>
      <label>Day <input name="day" type="date"></label>
      <label>Volume <input name="volume" type="range" max="10"></label>
      <label>News <input name="news" type="checkbox" checked></label>
      <label>Teas <select name="teas" multiple><option>Green<option>Black<option>White</select></label>
      <label>Note <input name="note" value="old"></label><button>Send</button>
    </form>`);
  const values = { Mail: 'nonsense', Day: '2030-01-31', Volume: '7', News: 'false', Teas: 'green\nWhite', Note: '' };
  const fields = Object.entries(values).map(([label, text]) => ({ label, text }));
  expect(await go('fill', { fields, submit: true })).toMatch(/"Mail" = "nonsense" invalid: .*@/);
  expect(await go('type', { label: 'Day', text: '31/1/2030' })).toContain('Write a date as');
  expect(await go('type', { label: 'Volume', text: '11' })).toContain('from 0 to 10');
  expect(await go('type', { label: 'Mail', text: 'a@b', submit: true })).toContain(
    '+ mail=a%40b&day=2030-01-31&volume=7&teas=Green&teas=White&note=\n',
  );
});

test('hovers, drags, double-clicks, and selects from a list that the page draws', { tags: 'long' }, async () => {
  const { go } = await visit(`${SAY}
    <style>#menu:not(:hover) a { display: none }</style><div id="menu">Account <a href="#">Sign out</a></div>
    <p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Milk')">Milk</p>
    <p ondragover="event.preventDefault()" ondrop="say('Got ' + event.dataTransfer.getData('text'))">Basket</p>
    <p ondblclick="say('Editing')" oncontextmenu="say('Menu'); return false">Title</p>
    <div role="combobox" aria-label="Country" onclick="list.hidden = false">Pick</div>
    <div id="list" hidden onclick="say('Chose ' + event.target.textContent)"><p>Chile<p>Japan</div>`);
  expect(await go('hover', { text: 'Account' })).toContain('link "Sign out"');
  expect(await go('drag', { text: 'Milk', to: 'Basket' })).toContain('+ Got Milk');
  expect(await go('click', { text: 'Title', mouse: 'double' })).toContain('+ Editing');
  expect(await go('click', { text: 'Title', mouse: 'right' })).toContain('+ Menu');
  expect(await go('select', { role: 'combobox', text: 'Japan' })).toContain('+ Chose Japan');
});

test('gets from under a header, names a cover, and keeps a stray click from the page', { tags: 'long' }, async () => {
  const { go } = await visit(`${SAY}
    <header style="position:fixed;inset:0 0 auto;height:500px">Top</header><div style="height:1500px"></div>
    <button onclick="say('Saved')">Save</button>
    <button onmouseenter="trap.hidden = false">Next</button><div style="height:1500px"></div>
    <div id="trap" hidden style="position:fixed;inset:0" onmousedown="say('Trapped')">Sign up!</div>`);
  expect(await go('click', { text: 'Save' })).toContain('+ Saved');
  const covered = await go('click', { text: 'Next' });
  expect(covered).toContain('button "Next" is covered by <div id="trap"> "Sign up!"');
  expect(covered).not.toContain('Trapped');
});

test(
  'waits for a debounce, a request and a slow next page, but not for a page that never rests',
  { tags: 'long' },
  async () => {
    const { go } = await visit({
      '/': `${SAY}<p id="clock"></p><input aria-label="Search" oninput="setTimeout(search, 250)">
      <button onclick="fetch('/never'); setInterval(() => (clock.textContent = Math.random()), 1)">Spin</button>
      <a href="/slow">Next</a><script>const search = async () => say(await (await fetch('/slow')).text())</script>`,
      '/slow': (response) => setTimeout(() => response.setHeader('content-type', 'text/html').end('Found it'), 200),
      '/never'() {},
    });
    expect(await go('type', { label: 'Search', text: 'tea' })).toContain('+ Found it');
    expect(await go('click', { text: 'Spin' })).toMatch(/^Done[^]*\+ 0\.\d/);
    expect(await go('click', { text: 'Next' })).toMatch(/\/slow\nFound it/);
    expect(await go('back')).toContain('button "Spin"');
  },
);

test(
  'waits for text to come or go, resizes, and stops reloading a page that stays the same',
  { tags: 'long' },
  async () => {
    const { go, sh } =
      await visit(`${SAY}<style>@media (width > 400px) { nav { display: none } }</style><nav>Small</nav>
    <button onclick="say('Working'); setTimeout(say, 700, 'Idle')">Start</button>`);
    await go('click', { text: 'Start' });
    expect(await go('wait', { gone: 'Working' })).not.toContain('+ Working');
    expect(await go('resize', { width: 375, height: 600 })).toMatch(/Idle\nSmall/);
    for (let count = 0; count < 4; count++) expect(await go('reload')).toContain('Small');
    expect(await go('reload')).toContain('reloads showed nothing new');
    await sh('touch fixed');
    expect(await go('reload')).toContain('Small');
  },
);

test(
  'answers a prompt with text, and one that a timer opens does not hang the next call',
  { tags: 'long' },
  async () => {
    const { go } = await visit(`${SAY}<button onclick="say('Hello ' + prompt('Name?'))">Ask</button>`);
    await go('click', { text: 'Ask' });
    expect(await go('dialog', { accept: true, text: '世界' })).toContain('+ Hello 世界');
    await go('evaluate', { code: "void setTimeout(() => say(confirm('Still there?')), 500)" });
    expect(await go('wait', { expect: 'true' })).toContain('"Still there?" is open');
    expect(await go('dialog', { accept: true })).toContain('+ true');
  },
);

test('uploads only what it may read, and downloads into its scratch folder', async () => {
  const { go, root } = await visit(
    {
      '/': `${SAY}<label>Photo <input type="file" hidden onchange="show(this)"></label>
        <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { show(this) } }).click()">Attach</button>
        <a href="/export">Export</a><script>const show = async (input) => say(await input.files[0].text())</script>`,
      '/export': (response) => response.setHeader('content-disposition', 'attachment; filename="../a.csv"').end('1,2'),
    },
    { files: { 'a.txt': 'First', 'b.txt': 'Second' } },
  );
  writeFileSync(join(root, 'secret.txt'), 'Swordfish');
  expect(await go('upload', { text: 'Photo', path: 'a.txt', expect: 'First' })).toMatch(/^Done/);
  expect(await go('upload', { text: 'Attach', path: 'b.txt', expect: 'Second' })).toMatch(/^Done/);
  expect(await go('upload', { text: 'Attach', path: '../secret.txt' })).toContain('outside the workspace');
  expect(await go('upload', { text: 'Attach', path: 'none.txt' })).toContain('is not a file');
  const [, path] = /Saved 3 bytes as "(.*scratch.*a\.csv)"/.exec(await go('download', { text: 'Export' }));
  expect(readFileSync(path, 'utf8')).toBe('1,2');
});

test('evaluates code in the forms that models write, whatever the page forbids', { tags: 'long' }, async () => {
  const { go } = await visit({
    '/': (response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" })
        .end('<p id="a">x'),
  });
  for (const code of [
    '1 + 1',
    '() => 2',
    'const two = await Promise.resolve(2); two',
    'return 2',
    'Promise.resolve(2)',
  ])
    expect(await go('evaluate', { code })).toContain('Result: 2\n');
  expect(await go('evaluate', { code: "document.querySelectorAll('p')" })).toContain(String.raw`["<p id=\"a\"></p>"]`);
  expect(await go('evaluate', { code: 'missing()' })).toMatch(/The script threw[^]*missing is not defined/);
});

test('each level allows only its own actions', async () => {
  const { go } = await visit('<input aria-label="Name"><button>Go</button>', { agent: 'browser: click' });
  const calls = [
    ['evaluate', { code: '1' }],
    ['upload', { text: 'Go', path: 'a' }],
    ['fill', { fields: [{ label: 'Name', text: 'x' }] }],
    ['press', { key: 'a' }],
  ];
  for (const [action, args] of calls) expect(await go(action, args)).toContain('does not include type');
  expect(await go('click', { text: 'Go' })).toMatch(/^Done/);
});
