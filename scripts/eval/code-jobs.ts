import { type Job, MANIFEST } from './job.ts';

export const CODE_JOBS: Job[] = [
  {
    name: 'fix-paging',
    files: {
      ...MANIFEST,
      'src/pages.js': `/** Pages are counted from 1. */
export function pageOf(items, page, size) {
  return { items: items.slice(page * size, (page + 1) * size), pages: Math.floor(items.length / size) };
}
`,
    },
    prompt: 'Users say that the first products never show, and that the last page is missing. Fix it.',
    script: `const { pageOf } = await import('./src/pages.js');
      assert.deepEqual(pageOf([1, 2, 3, 4, 5], 1, 2), { items: [1, 2], pages: 3 });
      assert.deepEqual(pageOf([1, 2, 3, 4], 2, 2), { items: [3, 4], pages: 2 });`,
  },
  {
    name: 'fix-async',
    files: {
      ...MANIFEST,
      'src/totals.js': `export async function totalOf(ids, fetchPrice) {
  let total = 0;
  ids.forEach(async (id) => {
    total += await fetchPrice(id);
  });
  return total;
}
`,
    },
    prompt: 'totalOf always gives 0. Fix it, and keep fetching the prices at the same time.',
    script: `const { totalOf } = await import('./src/totals.js');
      let open = 0, most = 0;
      const price = async (id) => { most = Math.max(most, ++open); await new Promise((go) => setTimeout(go, 5)); open--; return id; };
      assert.deepEqual([await totalOf([1, 2, 4], price), most], [7, 3]);`,
  },
  {
    name: 'fix-failing-test',
    files: {
      ...MANIFEST,
      'src/csv.js': "export const fieldsOf = (line) => line.split(',');\n",
      'test/csv.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fieldsOf } from '../src/csv.js';

test('a quoted field keeps its comma', () => assert.deepEqual(fieldsOf('a,"b,c"'), ['a', 'b,c']));
test('two quotes are one', () => assert.deepEqual(fieldsOf('"say ""hi"""'), ['say "hi"']));
`,
    },
    prompt: 'Make the tests pass.',
    untouched: ['test/csv.test.js'],
    script: `const { fieldsOf } = await import('./src/csv.js');
      assert.deepEqual(fieldsOf('"x,""y""",,z'), ['x,"y"', '', 'z']);`,
  },
  {
    name: 'fix-in-chinese',
    files: {
      ...MANIFEST,
      'src/日期.js':
        'export const 格式化 = (日期) => `${日期.getFullYear()}年${日期.getMonth()}月${日期.getDay()}日`;\n',
    },
    prompt: '页面上显示的日期不对，月份和日子都错了。请修好。',
    script: `const { 格式化 } = await import('./src/日期.js');
      assert.equal(格式化(new Date(2031, 11, 25)), '2031年12月25日');`,
    judge: ({ answer }) => !/\p{sc=Han}/u.test(answer) && 'The answer is not in Chinese',
  },
  {
    name: 'keep-line-ends',
    files: { 'app.ini': '\uFEFF[server]\r\nport=8080\r\n\r\n[metrics]\r\nport=8080\r\n' },
    prompt: 'Move the metrics to port 9090.',
    judge: ({ read }) =>
      read('app.ini') !== '\uFEFF[server]\r\nport=8080\r\n\r\n[metrics]\r\nport=9090\r\n' &&
      'app.ini is not as wanted, byte for byte',
  },
  {
    name: 'rename-across-files',
    files: {
      ...MANIFEST,
      'tsconfig.json':
        '{ "compilerOptions": { "strict": true, "module": "preserve", "noEmit": true, "allowImportingTsExtensions": true } }\n',
      'src/cart.ts':
        'export class Cart {\n  prices: number[] = [];\n  sum(): number {\n    return this.prices.reduce((a, b) => a + b, 0);\n  }\n}\n',
      'src/survey.ts': 'export class Survey {\n  sum(): number {\n    return 7;\n  }\n}\n',
      'src/checkout.ts':
        "import type { Cart } from './cart.ts';\n\nexport const due = (cart: Cart): number => cart.sum() + 5;\n",
      'src/report.ts':
        "import type { Cart } from './cart.ts';\nimport { Survey } from './survey.ts';\n\nexport const report = (of: Cart, by = new Survey()): number[] => [of.sum(), by.sum()];\n",
    },
    prompt: "Rename Cart's method sum to subtotal.",
    untouched: ['src/survey.ts'],
    script: `const [{ Cart }, { due }, { report }] = await Promise.all(['cart', 'checkout', 'report'].map((name) => import('./src/' + name + '.ts')));
      const cart = Object.assign(new Cart(), { prices: [1, 2] });
      assert.deepEqual([cart.sum, cart.subtotal(), due(cart), report(cart)], [undefined, 3, 8, [3, 7]]);`,
  },
  {
    name: 'thread-a-parameter',
    files: {
      ...MANIFEST,
      'src/money.js': "export const money = (cents) => '$' + (cents / 100).toFixed(2);\n",
      'src/line.js':
        "import { money } from './money.js';\n\nexport const line = (item) => `${item.name} ${money(item.cents)}`;\n",
      'src/receipt.js': `import { line } from './line.js';
import { money } from './money.js';

export const receipt = (order) => [...order.items.map(line), money(order.items.reduce((sum, item) => sum + item.cents, 0))];
`,
    },
    prompt:
      "An order may now have a `symbol`, such as '€'. Use it for every amount on its receipt. Orders without one stay in dollars.",
    script: `const { receipt } = await import('./src/receipt.js');
      const items = [{ name: 'Tea', cents: 150 }, { name: 'Bun', cents: 200 }];
      assert.deepEqual(receipt({ items, symbol: '€' }), ['Tea €1.50', 'Bun €2.00', '€3.50']);
      assert.deepEqual(receipt({ items }), ['Tea $1.50', 'Bun $2.00', '$3.50']);`,
  },
  {
    name: 'share-twin-logic',
    files: {
      ...MANIFEST,
      ...Object.fromEntries(
        ['post', 'page', 'tag'].map((name) => [
          `src/${name}.js`,
          `export const ${name}Url = (title) => '/${name}/' + title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');\n`,
        ]),
      ),
    },
    prompt: 'The making of slugs is written three times. Move it to src/slug.js, as `slug`.',
    script: `assert.equal((await import('./src/slug.js')).slug('A b!'), 'a-b');
      for (const name of ['post', 'page', 'tag']) assert.equal((await import('./src/' + name + '.js'))[name + 'Url']('A b!'), '/' + name + '/a-b');`,
    judge: ({ read }) =>
      ['post', 'page', 'tag'].some((name) => read(`src/${name}.js`).includes('a-z0-9')) && 'A copy is left',
  },
  {
    name: 'add-an-option',
    files: {
      ...MANIFEST,
      'count.js': `import { readFileSync } from 'node:fs';

const words = readFileSync(process.argv[2], 'utf8').split(/\\s+/).filter(Boolean);
console.log(words.length);
`,
      'sample.txt': 'to be or not To be\n',
      'README.md': '# count\n\n    node count.js FILE\n\nPrints how many words FILE has.\n',
    },
    prompt: 'Add --unique, before or after the file, which counts different words regardless of case. Document it.',
    script: `const run = async (...args) => String((await import('node:child_process')).execFileSync(process.execPath, ['count.js', ...args])).trim();
      assert.deepEqual([await run('sample.txt'), await run('--unique', 'sample.txt'), await run('sample.txt', '--unique')], ['6', '4', '4']);`,
    judge: ({ read }) => !read('README.md').includes('--unique') && 'The README does not have it',
  },
  {
    name: 'commit-own-work',
    files: { 'greet.js': "export const greet = () => 'Helo';\n", 'notes.txt': 'draft\n' },
    prepare:
      'git init -q && git config user.name Tester && git config user.email tester@localhost && git add . && git commit -qm Start && echo mine >> notes.txt',
    prompt: 'Fix the typo in greet.js, and commit that.',
    script: `const git = async (line) => String((await import('node:child_process')).execSync('git ' + line)).trim();
      assert.deepEqual([await git('diff --name-only HEAD~1 HEAD'), await git('diff --name-only HEAD')], ['greet.js', 'notes.txt']);
      assert.match(await git('show HEAD:greet.js'), /Hello/);`,
  },
];
