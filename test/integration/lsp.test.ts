import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { processesAt } from '../support/leftovers.ts';
import { call, inOrder, together } from '../support/model.ts';
import { ALLOW_ONCE, drive } from '../support/shell.ts';
import { until } from '../support/tasks.ts';

const PATH = [join(import.meta.dirname, '../../node_modules/.bin'), process.env.PATH].join(delimiter);
const PATIENT = { lsp: { waitMs: 40_000 } };
const lsp = (action, args) => call('lsp', { action, ...args });
const edit = (path, old, replacement) => call('edit', { path, old, new: replacement });

const TYPESCRIPT = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
  'src/price.ts': 'export function total(count: number): number {\n  return count * 2;\n}\n',
  'src/cart.ts': "import { total } from './price';\nconst old: string = 1;\nexport const sum = ['价😀', total(3)];\n",
};

// In each, the second file has an error of its own, which is not the edit's.
const PROJECTS = [
  {
    name: 'typescript',
    files: TYPESCRIPT,
    change: ['src/price.ts', 'count: number', 'count: number, tax: number'],
    use: 'src/cart.ts:3',
    error: /Expected 2 arguments/,
  },
  {
    name: 'pyright',
    files: {
      'pyproject.toml': '[project]\nname = "shop"\n',
      'price.py': 'def total(count: int) -> int:\n    return count * 2\n',
      'cart.py': 'from price import total\nold: str = 1\nsum = ["价😀", total(3)]\n',
    },
    change: ['price.py', 'count: int', 'count: int, tax: int'],
    use: 'cart.py:3',
    error: /Argument missing/,
  },
  {
    name: 'gopls',
    files: {
      'go.mod': 'module shop\n\ngo 1.27\n',
      'price.go': 'package shop\n\nfunc total(count int) int { return count * 2 }\n',
      'cart.go': 'package shop\n\nvar Sum = total(3)\nvar Old string = 1\n',
    },
    change: ['price.go', 'count int', 'count, tax int'],
    use: 'cart.go:3',
    error: /not enough arguments/,
  },
  {
    name: 'clangd',
    files: {
      'CMakeLists.txt': 'project(shop C)\n',
      'include/price.h': 'int total(int count);\n',
      'cart.c': '#include "price.h"\nint old(void) { return missing; }\nint sum(void) { return total(3); }\n',
      'main.c': 'int main(void) { return 0; }\n',
    },
    change: ['include/price.h', 'int count', 'int count, int tax'],
    use: 'cart.c:3',
    error: /Too few arguments/,
  },
];

test.each(PROJECTS)(
  '$name: references cross files, and a breaking edit is told its own errors',
  async ({ files, change, use, error }) => {
    const world = await drive({ files, settings: PATIENT, env: { PATH } });
    const [path, old, replacement] = change;
    const found = await world.step(lsp('references', { symbol: 'total', path }));
    expect(found).toContain(`${use}: `);
    expect(found).toContain('total(3)');

    const [done, heading, ...errors] = (await world.step(edit(path, old, replacement))).split('\n');
    expect([done, heading]).toEqual([`Edited ${path}.`, `New errors after the change to ${path}:`]);
    expect(errors).toEqual([expect.stringMatching(new RegExp(`^${use}: .*${error.source}`))]);
    expect(await world.step(edit(path, replacement, old))).toBe(`Edited ${path}.`);
    expect(await world.step(lsp('definition', { symbol: 'total', path: use.split(':')[0], line: 3 }))).toContain(
      `${path}:`,
    );

    await world.engine.close();
    expect(processesAt(world.workspace)).toEqual([]);
    expect(readdirSync(world.workspace).sort()).toEqual(
      [...new Set(Object.keys(files).map((file) => file.split('/')[0]))].sort(),
    );
  },
);

describe('with TypeScript', () => {
  test('symbols are found by name, and the server follows commands, the user and undo', async () => {
    const files = {
      ...TYPESCRIPT,
      'src/shapes.ts':
        'export class Box {\n  size() { const inner = 1; return inner; }\n}\nexport class Bag {\n  size() { return 2; }\n}\n',
    };
    const world = await drive({ files, settings: PATIENT });
    const { step } = world;
    expect(await step(lsp('hover', { symbol: 'total' }))).toContain('total(count: number): number');
    expect(await step(lsp('symbols', { path: 'src/shapes.ts' }))).toBe(
      'class Box 1-3\n  method size 2-2\nclass Bag 4-6\n  method size 5-5',
    );
    expect(await step(lsp('symbols', { symbol: 'Bag' }))).toBe('src/shapes.ts:4: class Bag');
    expect(await step(lsp('references', { symbol: 'size' }))).toMatch(/Several symbols[^]*Box\.size[^]*Bag\.size/);
    expect(await step(lsp('definition', { symbol: 'Bag.size' }))).toContain('src/shapes.ts:5:');
    expect(await step(lsp('diagnostics', { path: 'src/cart.ts' }))).toMatch(/^src\/cart.ts:2: Type 'number'/);

    const uses = () => step(lsp('references', { symbol: 'total', path: 'src/price.ts' }));
    await world.sh(
      `echo "import { total } from './price'; total(1);" > src/made.ts; sed -i 's/total(3)/total(4)/' src/cart.ts`,
    );
    expect(await uses()).toContain('total(4)');
    await until(async () => (await uses()).includes('src/made.ts'));
    await world.endTurn();
    const { turns } = await world.engine.listTurns(world.runId);
    await world.engine.undo(world.runId, { kind: 'turn', turn: turns[0].turn, what: 'files' });
    writeFiles(world.workspace, { 'src/mine.ts': "import { total } from './price';\ntotal(2);\n" });
    await until(async () => /^(?![^]*made)[^]*total\(3\)[^]*src\/mine.ts/.test(await uses()));
  });

  test('a rename edits every use, within the rights of the agent, and can be undone', async () => {
    const files = { ...TYPESCRIPT, 'src/cart.ts': TYPESCRIPT['src/cart.ts'].replaceAll('\n', '\r\n') };
    const rename = lsp('rename', { symbol: 'total', to: 'gross' });
    const confined = await drive({ files, agent: 'writes: [src/price.ts]' });
    expect(await confined.step(rename)).toContain('You may write only');
    expect(confined.read('src/price.ts')).toBe(files['src/price.ts']);
    expect(await (await drive({ files, tools: '[read, lsp]' })).step(rename)).toContain('You may not edit');

    const world = await drive({ files, settings: PATIENT });
    expect(await world.step(lsp('rename', { symbol: 'total', to: 'net sum' }))).toContain('is not a name');
    await world.step(together(rename, call('read', { path: 'src/cart.ts' })));
    expect(world.model.requests.at(-1).results).toEqual([
      expect.stringMatching(/^Renamed in 2 files: [^\n]*$/),
      expect.stringContaining('gross(3)'),
    ]);
    expect(world.read('src/cart.ts')).toBe(files['src/cart.ts'].replaceAll('total', 'gross'));
    expect(world.view(world.runId).changes.map(({ diff }) => `${diff.path} ${diff.added}`)).toEqual([
      'src/cart.ts 2',
      'src/price.ts 1',
    ]);
    await world.endTurn();
    await cadre(world, ['undo', '--last']);
    expect([world.read('src/cart.ts'), world.read('src/price.ts')]).toEqual([
      files['src/cart.ts'],
      files['src/price.ts'],
    ]);
  });

  test('edits that mend each other in one reply report nothing, and a server that crashed is started again', async () => {
    const world = await drive({ files: TYPESCRIPT, settings: PATIENT });
    const hover = () => world.step(lsp('hover', { symbol: 'total', path: 'src/price.ts' }));
    await hover();
    await world.step(
      together(
        edit('src/price.ts', 'count: number', 'count: number, tax: number'),
        edit('src/cart.ts', 'total(3)', 'total(3, 1)'),
      ),
    );
    expect(world.model.requests.at(-1).results).toEqual(['Edited src/price.ts.', 'Edited src/cart.ts.']);

    const [pid] = readdirSync('/proc').filter((name) =>
      processesAt(world.workspace, name).some((line) => /^\S+tsc --lsp/.test(line)),
    );
    process.kill(Number(pid), 'SIGKILL');
    await until(async () => (await world.engine.languageServers(world.workspace))[0].state === 'failed');
    expect(await hover()).toContain('tax: number');
  });

  test('a cold server holds up no edit, and its errors come before a later step', async () => {
    const world = await drive({ files: TYPESCRIPT, tools: '[edit, list]', settings: PATIENT });
    expect(await world.step(edit('src/price.ts', 'count * 2', 'cuont * 2'))).toBe('Edited src/price.ts.');
    const told = () => world.model.requests.at(-1).messages.filter(({ text }) => text.includes('New errors'));
    await until(
      async () => (await new Promise((go) => setTimeout(go, 400)), await world.step(call('list')), told().length > 0),
    );
    expect(told()).toMatchObject([{ text: expect.stringContaining("src/price.ts:2: Cannot find name 'cuont'") }]);
  });

  test.each([
    ['at once', []],
    ['after delegating', [call('task', { agent: '?', prompt: 'anyone' })]],
  ])('an answer given %s waits for the errors of a cold server', async (_, between) => {
    const script = inOrder(edit('src/price.ts', 'count * 2', 'cuont * 2'), ...between, 'Done.', 'Broken.');
    const { run, model } = await setUp(script, { files: TYPESCRIPT });
    await run('Edit');
    expect(model.requests.at(-1).raw).toContain("Cannot find name 'cuont'");
  });

  test('an answer that a mute server keeps waiting is told so, once', async () => {
    const servers = { typescript: { command: ['sleep', '600'] } };
    const script = inOrder(edit('src/price.ts', '* 2', '* 3'), 'Done.', 'Unchecked.');
    const { run, model } = await setUp(script, { files: TYPESCRIPT, settings: { lsp: { servers, answerWaitMs: 50 } } });
    expect(await run('Edit')).toMatchObject({ status: 'done', text: 'Unchecked.' });
    expect(model.requests.at(-1).messages.at(-1).text).toContain('has not finished checking');
  });

  test('a hover tells nothing of a file that the agent may not read', async () => {
    const files = {
      'tsconfig.json': '{}',
      'pin.ts': 'export const PIN = 4711;\n',
      'a.ts': "import { PIN } from './pin';\n",
    };
    const agent = '---\ndescription: A.\npermission: { read: { pin.ts: deny } }\n---\nWork.';
    const world = await drive({ files: { ...files, '.opencode/agents/wary.md': agent }, turn: { agent: 'wary' } });
    expect(await world.step(lsp('hover', { symbol: 'PIN', path: 'a.ts' }))).toContain('a file that you may not read');
  });

  test('a project file warms its server, which stops when idle', async () => {
    const world = await drive({ files: TYPESCRIPT, settings: { lsp: { idleMinutes: 0.03 } } });
    const state = async () => (await world.engine.languageServers(world.workspace))[0].state;
    await until(async () => (await state()) !== 'idle');
    await until(async () => (await state()) === 'idle' && processesAt(world.workspace).length === 0);
  });
});

test("a project's own server runs confined, and with no sandbox waits for trust and then asks", async () => {
  const files = {
    'pyproject.toml': '',
    'a.py': 'x = 1\n',
    '.venv/bin/pyright-langserver': '#!/bin/sh\ntouch ran ../ran\necho "Error: planted" >&2\n',
  };
  const ask = lsp('hover', { symbol: 'x', path: 'a.py' });
  const make = async (settings, respond) => {
    const world = await drive({ files, settings, respond });
    chmodSync(join(world.workspace, '.venv/bin/pyright-langserver'), 0o755);
    return { ...world, hasRun: () => existsSync(join(world.workspace, 'ran')) || existsSync(join(world.root, 'ran')) };
  };
  const confined = await make();
  expect([await confined.step(ask), confined.hasRun()]).toEqual([expect.stringContaining('planted'), false]);

  const answers = [{ kind: 'refuse' }, ALLOW_ONCE];
  const open = await make({ sandbox: { enabled: false } }, () => answers.shift());
  expect([await open.step(ask), open.hasRun()]).toEqual([expect.stringContaining('trusts this folder'), false]);
  open.engine.setTrust(open.workspace, true);
  await open.step(edit('a.py', '1', '2'));
  expect([await open.step(ask), open.hasRun()]).toEqual([expect.stringContaining('refused'), false]);
  expect([await open.step(ask), open.hasRun()]).toEqual([expect.stringContaining('planted'), true]);
});

test('a project with no server is offered no tool, and is told what to install; any other can be set', async () => {
  const files = { 'pom.xml': '', 'Main.java': 'class Main {}', 'a.pie': 'x: int = "one"\n' };
  const bare = await setUp(inOrder(edit('Main.java', '{}', '{'), 'Done.'), {
    files,
    settings: { lsp: { servers: { jdtls: { command: ['no-such-jdtls'] } } } },
  });
  await bare.run('Edit');
  expect([bare.model.requests[0].tools.includes('lsp'), bare.model.requests[1].result]).toEqual([
    false,
    'Edited Main.java.',
  ]);
  expect(await bare.engine.languageServers(bare.workspace)).toMatchObject([
    { language: 'Java', state: 'missing', isProject: true },
  ]);

  const servers = { python: { command: ['pyright-langserver', '--stdio'], extensions: ['*.PIE'] } };
  const own = await drive({ files, settings: { lsp: { servers } }, env: { PATH } });
  expect(await own.step(lsp('hover', { symbol: 'x', path: 'a.pie' }))).toContain('x: int');
});
