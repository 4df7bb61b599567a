// Times `lsp` and edits through the CLI's own engine, on a made-up TypeScript project of 2,000 files. Linux only.
// oxlint-disable no-console
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createEngine } from '../../agents/engine.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { processesAt } from '../support/leftovers.ts';
import { call, startModel } from '../support/model.ts';

const FILES = 2000;
const ROUNDS = 9;

/** Each file uses up to three earlier ones, so the first files have many users, direct and indirect. */
function source(number) {
  const used = [...new Set([number >> 1, Math.floor(number / 7), Math.floor(number / 40)])].filter(
    (other) => other < number,
  );
  const imports = used.map(
    (other) => `import { price${other}, type Item${other} } from '../part${other % 40}/item${other}';`,
  );
  const methods = Array.from('abcdefghijkl').map(
    (name) =>
      `  ${name}(items: Item${number}[]): string[] {\n    return items.filter((item) => item.count > 1).map((item) => item.name.trim());\n  }`,
  );
  return `${imports.join('\n')}
export interface Item${number} { name: string; count: number; ${used.map((other) => `part${other}?: Item${other};`).join(' ')} }
export function price${number}(count: number): number {
  return count${used.map((other) => ` + price${other}(count)`).join('')};
}
export class Shelf${number} {\n${methods.join('\n')}\n}\n`;
}

const files = Object.fromEntries(
  Array.from({ length: FILES }, (_, number) => [`src/part${number % 40}/item${number}.ts`, source(number)]),
);
const others = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "preserve" } }',
  'py/pyproject.toml': '',
  'py/a.py': 'import os\nx = os.sep\n',
  'go/go.mod': 'module a\n',
  'go/a.go': 'package a\n\nvar x = 1\n',
  'c/CMakeLists.txt': '',
  'c/a.c': '#include <stdio.h>\nint x;\n',
};
const { workspace, home, user, remove } = makeFolders({ ...files, ...others });
const times = {};

function* timed(name, made, expected) {
  const began = performance.now();
  const { result } = yield made;
  (times[name] ??= []).push(Math.round(performance.now() - began));
  if (!expected.test(result)) throw new Error(`${name}: ${result}`);
}

function* job() {
  yield* timed(
    'First call, cold',
    call('lsp', { action: 'hover', symbol: 'price0', path: 'src/part0/item0.ts' }),
    /number/,
  );
  for (let round = 0; round < ROUNDS; round++) {
    // From a file that a hundred others use to one that two do.
    const number = [1, 3, 12, 30, 49, 120, 280, 600, 990][round];
    const [path, symbol] = [`src/part${number % 40}/item${number}.ts`, `price${number}`];
    const [whole, broken] = [`${symbol}(count: number)`, `${symbol}(count: number, tax: number)`];
    yield* timed('References by name', call('lsp', { action: 'references', symbol }), /item\d+\.ts[^]*item\d+\.ts/);
    yield* timed(
      'Breaking edit, with its errors',
      call('edit', { path, old: whole, new: broken }),
      /Expected 2 arguments/,
    );
    yield* timed('Mending edit', call('edit', { path, old: broken, new: whole }), /^Edited \S+$/);
  }
  for (const path of ['py/a.py', 'go/a.go', 'c/a.c']) yield call('lsp', { action: 'hover', symbol: 'x', path });
  return 'Done.';
}

const steps = job();
const model = await startModel((request) => steps.next(request).value);
const PATH = [join(import.meta.dirname, '../../node_modules/.bin'), process.env.PATH].join(delimiter);
const engine = createEngine({ env: { ...cleanEnv(user), ...model.env, PATH, CADRE_HOME: home }, interactive: false });
await (
  await engine.start(workspace, { text: 'Work' }, { autonomy: 'auto' })
).ended;

const summary = ([name, all]) => [
  name,
  { median: all.toSorted((a, b) => a - b)[all.length >> 1], worst: Math.max(...all) },
];
console.table(Object.fromEntries(Object.entries(times).map(summary)));
for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
  const [command] = processesAt(workspace, pid).filter((line) => !line.includes('bwrap'));
  if (command)
    console.log(
      `${Math.round(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024)} MB`,
      command.slice(0, 120),
    );
}
await engine.close();
await model.close();
remove();
