import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { call } from '../support/model.ts';

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');

test('read gives a range, and pages through a long file without losing a line', async () => {
  const { one } = await setUpCalls({ files: { long: numbered(6000), empty: '' } });
  expect((await one(call('read', { path: 'long', offset: 2, limit: 2 }))).text).toBe(
    'line 2\nline 3\n[Lines 2-3 of 6000. Read on with offset 4.]',
  );
  const first = await one(call('read', { path: 'long' }));
  expect(Buffer.byteLength(first.text)).toBeLessThanOrEqual(30_000);
  expect(first.text).toContain(
    `line ${first.view.to}\n[Lines 1-${first.view.to} of 6000. Read on with offset ${first.view.to + 1}.]`,
  );
  expect((await one(call('read', { path: 'long', offset: 6001 }))).text).toContain('only 6000 lines');
  expect((await one(call('read', { path: 'empty' }))).text).toBe('[The file is empty.]');
});

test('read shrinks a large image', async () => {
  const { one, engine } = await setUpCalls({ files: { 'wide.jpg': createCanvas(4000, 1000).toBuffer('image/jpeg') } });
  const { images } = await one(call('read', { path: 'wide.jpg' }));
  const { width, height } = await loadImage(engine.readImage(images[0].id).bytes);
  expect([width, height]).toEqual([2000, 500]);
});

test('every failure has one shape: the cause, then what to try', async () => {
  const files = {
    'a.txt': 'x x\n  indented\n',
    'bin.dat': Buffer.from([1, 0, 2, 0, 0, 0, 3]),
    'fake.png': 'text',
    'dir/f': '',
  };
  const { make, workspace, read } = await setUpCalls({ files });
  execFileSync('mkfifo', [join(workspace, 'pipe')]);
  const cases = [
    [call('frobnicate'), /no tool named frobnicate.*\nNext: Use one of: read, write/],
    [call('bash', '{"command":"touch cut'), /not valid JSON/],
    [call('read', { file: 'a.txt' }), /path: .*expected string/],
    [call('read', { path: 'missing' }), /does not exist/],
    [call('read', { path: 'dir' }), /is a folder/],
    [call('read', { path: 'pipe' }), /pipe or socket/],
    [call('read', { path: 'bin.dat' }), /not text/],
    [call('read', { path: 'fake.png' }), /not a valid image/],
    [call('list', { path: 'a.txt' }), /not a folder/],
    [call('grep', { pattern: 'open(' }), /unclosed group/],
    [call('edit', { path: 'a.txt', old: 'x', new: 'y' }), /2 times/],
    [call('edit', { path: 'a.txt', old: 'absent', new: 'y' }), /Read the file again/],
    [call('edit', { path: 'a.txt', old: 'x x\nindented', new: 'y' }), /Only the spacing differs. From line 1/],
    [call('ask', { question: 'Which?' }), /nobody to ask/],
  ];
  const results = await make(...cases.map(([made]) => made));
  results.forEach(({ text, failure }, index) => {
    expect(text).toMatch(/^Error: [^]+\nNext: ./);
    expect(text).toMatch(cases[index][1]);
    expect(failure).toBeDefined();
  });
  expect(read('a.txt')).toBe(files['a.txt']);
});

test('write makes folders, and edit takes its new text literally', async () => {
  const { make, read } = await setUpCalls();
  const [written, edited] = await make(
    call('write', { path: 'src/新/a.js', content: 'let a = 1;\nlet b = 1;\n' }),
    call('edit', { path: 'src/新/a.js', old: '1', new: "'$&'", all: true }),
  );
  expect(read('src/新/a.js')).toBe("let a = '$&';\nlet b = '$&';\n");
  expect(written.view).toMatchObject({ path: 'src/新/a.js', created: true, added: 2, removed: 0 });
  expect(edited.view).toMatchObject({ created: false, added: 2, removed: 2 });
});

const chinese = '// 这是一个用于计算订单总价的函数，请不要随意修改其中的税率。\r\nconst 税率 = 1;\r\n// 完';

test.each([
  ['utf8', ''],
  ['utf8', '\uFEFF'],
  ['gbk', ''],
  ['utf16le', '\uFEFF'],
  ['utf16be', '\uFEFF'],
])('edit changes only what it means to in %s (%j)', async (encoding, mark) => {
  const { make, workspace } = await setUpCalls({ files: { 'a.js': iconv.encode(mark + chinese, encoding) } });
  const [seen] = await make(
    call('read', { path: 'a.js' }),
    call('edit', { path: 'a.js', old: '= 1;\n// 完', new: '= 2;\n\n// 完' }),
  );
  expect(seen.text.split('\n[Not UTF-8')[0]).toBe(chinese.replaceAll('\r', ''));
  expect(readFileSync(join(workspace, 'a.js'))).toEqual(iconv.encode(mark + chinese.replace('1;', '2;\r\n'), encoding));
});

test('text that the encoding cannot hold is refused', async () => {
  const bytes = Buffer.from('Le café est très apprécié à côté de la fenêtre.\n', 'latin1');
  const { one, workspace } = await setUpCalls({ files: { 'a.txt': bytes } });
  expect((await one(call('edit', { path: 'a.txt', old: 'Le', new: '咖啡' }))).text).toContain('cannot hold');
  expect(readFileSync(join(workspace, 'a.txt'))).toEqual(bytes);
});

test('where several encodings fit a file, no new character is written in one of them', async () => {
  const { one, workspace } = await setUpCalls({ files: { 'a.csv': iconv.encode('价格,数量\r\n苹果,3\r\n', 'gbk') } });
  expect((await one(call('edit', { path: 'a.csv', old: '3', new: '3\n香蕉,5' }))).text).toContain('tell its encoding');
  await one(call('edit', { path: 'a.csv', old: '3', new: '4' }));
  expect(readFileSync(join(workspace, 'a.csv'))).toEqual(iconv.encode('价格,数量\r\n苹果,4\r\n', 'gbk'));
});

test('among mixed line ends, a line that stays keeps its own', async () => {
  const { make, read } = await setUpCalls({ files: { a: 'x\r\nx\ny\r\nz\n', b: 'x\ny\r\nz\n' } });
  await make(
    call('edit', { path: 'a', old: 'x\nx\ny\nz', new: 'x\nx\nnew\ny\nZ' }),
    call('read', { path: 'b' }),
    call('write', { path: 'b', content: 'X\ny\nz\n' }),
  );
  expect([read('a'), read('b')]).toEqual(['x\r\nx\nnew\r\ny\r\nZ\n', 'X\ny\r\nz\n']);
});

test('edit keeps a link and a mode', async () => {
  const { one, workspace, read } = await setUpCalls({ files: { 'run.sh': 'echo a\n' } });
  chmodSync(join(workspace, 'run.sh'), 0o750);
  symlinkSync('run.sh', join(workspace, 'link'));
  await one(call('edit', { path: 'link', old: 'a', new: 'b' }));
  expect(read('run.sh')).toBe('echo b\n');
  expect(lstatSync(join(workspace, 'link')).isSymbolicLink()).toBe(true);
  expect(statSync(join(workspace, 'run.sh')).mode & 0o777).toBe(0o750);
});

test('list, glob and grep see dotfiles and skip what is ignored', async () => {
  const files = {
    '.gitignore': 'out/\n',
    '.config.js': 'needle\n',
    'src/b.js': 'hay\nneedle --flag\n',
    'src/deep/a.ts': 'needle\n',
    'out/c.js': 'needle\n',
    'node_modules/d/index.js': 'needle\n',
  };
  const { make, workspace } = await setUpCalls({ files });
  const results = await make(
    call('list', { path: 'src' }),
    call('glob', { pattern: '*.js' }),
    call('glob', { pattern: `${workspace}/src/**/*.ts` }),
    call('grep', { pattern: 'needle', path: null }),
    call('grep', { pattern: '--flag', path: 'src/b.js' }),
    call('grep', { pattern: 'needle', glob: '*.ts' }),
    call('grep', { pattern: 'needle', path: 'node_modules/d' }),
    call('grep', { pattern: 'absent' }),
    call('grep', { pattern: 'needle', glob: '*.none' }),
  );
  expect(results.map(({ text }) => text.split('\n'))).toEqual([
    ['b.js', 'deep/'],
    ['.config.js', 'src/b.js'],
    ['src/deep/a.ts'],
    ['.config.js:1:needle', 'src/b.js:2:needle --flag', 'src/deep/a.ts:1:needle'],
    ['src/b.js:2:needle --flag'],
    ['src/deep/a.ts:1:needle'],
    ['node_modules/d/index.js:1:needle'],
    ['Nothing found.'],
    ['Nothing found.'],
  ]);
});

test('a glob neither brings back what is ignored nor misses what it names', async () => {
  const files = {
    '.gitignore': 'out/\n*.gen.ts\n',
    'a.gen.ts': 'x',
    'out/b.js': 'x',
    'app/(shop)/[id]/c.tsx': 'x',
    'app/d.ts': 'x',
  };
  const { make, workspace } = await setUpCalls({ files });
  const results = await make(
    call('grep', { pattern: 'x', glob: '*.ts' }),
    call('grep', { pattern: 'x', glob: '**/*' }),
    call('grep', { pattern: 'x', glob: 'app/*.{ts,tsx}' }),
    call('grep', { pattern: 'x', glob: '!*.ts' }),
    call('glob', { pattern: 'app/(shop)/**/*.tsx' }),
    call('glob', { pattern: '**/(shop)/[id]/*' }),
    call('glob', { pattern: 'out/*.js' }),
    call('glob', { pattern: `${workspace}/app/d.ts` }),
    call('glob', { pattern: 'gone/*' }),
  );
  const [page, plain] = ['app/(shop)/[id]/c.tsx', 'app/d.ts'];
  expect(results.map(({ text }) => text.replaceAll(':1:x', ''))).toEqual([
    plain,
    `${page}\n${plain}`,
    plain,
    page,
    page,
    page,
    'out/b.js',
    plain,
    'Nothing found.',
  ]);
});

test('grep cuts no key in half', async () => {
  const key = 'sk-secret-0123456789abcdefghij';
  const lines = Array.from({ length: 90 }, (_, index) => `${'x'.repeat(215 + index)}${key}\n`).join('');
  const { one } = await setUpCalls({ key, files: { a: lines } });
  expect((await one(call('grep', { pattern: 'x' }))).text).not.toContain('sk-s');
});

test('a file is overwritten only by an agent that has seen what it holds', async () => {
  const { make, read } = await setUpCalls({ files: { a: 'one\r\n' } });
  const overwrite = call('write', { path: 'a', content: 'new\n' });
  const look = call('read', { path: 'a' });
  const results = await make(
    overwrite,
    look,
    call('bash', { command: 'printf "two\\r\\n" >> a' }),
    overwrite,
    look,
    overwrite,
  );
  expect([0, 3, 5].map((index) => results[index].text)).toEqual([
    expect.stringContaining('you have not read it'),
    expect.stringContaining('changed since you read it'),
    'Overwrote a.',
  ]);
  expect(read('a')).toBe('new\r\n');
});

test('searching an empty folder finds nothing, and is no error', async () => {
  const { make, engine, workspace } = await setUpCalls();
  const results = await make(call('grep', { pattern: 'a' }), call('glob', { pattern: '*' }), call('list'));
  expect(results.map(({ text }) => text)).toEqual(['Nothing found.', 'Nothing found.', 'The folder is empty.']);
  expect(await engine.findFiles(workspace, '')).toEqual([]);
});

test('file completion puts matching names before matching folders and scattered letters', async () => {
  const { engine, workspace } = await setUpCalls({
    files: { 'cart/x.ts': '', 'src/Cart.tsx': '', 'c/a/r/t.ts': '', other: '' },
  });
  expect(await engine.findFiles(workspace, 'cart')).toEqual(['src/Cart.tsx', 'cart/x.ts', 'c/a/r/t.ts']);
});

test('calls in one reply keep their order where it matters', async () => {
  const { make, read } = await setUpCalls();
  const edits = Array.from({ length: 20 }, (_, index) =>
    call('edit', { path: 'n', old: `<${index}>`, new: `<${index + 1}>` }),
  );
  const results = await make(
    call('write', { path: 'n', content: '<0>' }),
    ...edits,
    call('bash', { command: 'sleep 0.1; cp n m' }),
    call('read', { path: 'm' }),
  );
  expect([read('n'), results.at(-1).text]).toEqual(['<20>', '<20>']);
});

test('independent calls in one reply run together', async () => {
  const { make, events } = await setUpCalls({ files: { a: '' } });
  await make(
    call('bash', { command: 'sleep 0.1' }),
    call('bash', { command: 'ls | wc -l' }),
    call('grep', { pattern: 'x' }),
  );
  const order = events.map(({ type }) => type).filter((type) => /^tool\.(started|ended)/.test(type));
  expect(order.slice(0, 3)).toEqual(['tool.started', 'tool.started', 'tool.started']);
});
