// Each way of installing the command line, used from an empty home folder. The npm ones install the last commit.
import { exec, execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';
import { PROJECT } from '../e2e/app.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { agents, call, startModel } from '../support/model.ts';

const isWindows = process.platform === 'win32';
const FILES = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
  'src/price.ts': 'export const doubled = [1, 2].map((count) => count * 2);\n',
  'src/cart.ts': "import { doubled } from './price';\nexport const [first] = doubled;\n",
  'report.pdf': readFileSync(join(PROJECT, 'test/fixtures/pages/report.pdf')),
};

const JOBS = {
  *'Look around'() {
    yield call('grep', { pattern: 'doubled' });
    yield call('lsp', { action: 'hover', symbol: 'doubled', path: 'src/price.ts' });
    yield call('skill', { name: 'commit' });
    yield call('read', { path: 'report.pdf' });
    yield call('bash', { command: 'echo "as node: [$ELECTRON_RUN_AS_NODE]" > inside.txt; echo x > ~/outside.txt' });
    return 'All done.';
  },
  // What doctor asks.
  *'Call the tool'() {
    yield call('confirm', { word: 'ready' });
  },
  *'Name the two colours'() {
    yield 'Green and yellow.';
  },
};

// npm has put the checkout's programs on the path.
const PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);

/** Windows starts a `.cmd` file only through its shell. */
const run = (program, args, options) =>
  isWindows
    ? promisify(exec)([program, ...args].map((word) => `"${word}"`).join(' '), options)
    : promisify(execFile)(program, args, options);

/** With the user's registry and cache, and none of the checkout's settings. */
function npm(cwd, ...args) {
  const kept = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name));
  return run(process.execPath, [process.env.npm_execpath, ...args], {
    cwd,
    env: { ...Object.fromEntries(kept), PATH },
  });
}

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folders({}, provide) {
    const folders = makeFolders(FILES);
    await provide(folders);
    folders.remove();
  },
});

async function expectToWork(cadre, { workspace, user }) {
  const model = await startModel(agents(JOBS));
  const options = { cwd: workspace, env: { ...cleanEnv(user), USERPROFILE: user, PATH, ...model.env } };
  try {
    const job = run(cadre, ['run', '--autonomy', 'auto', 'Look around'], options);
    job.child.stdin.end();
    expect((await job).stdout).toBe('All done.\n');
    const [grep, hover, skill, pdf] = model.requests.flatMap(({ results }) => results);
    expect(grep).toContain('src/cart.ts');
    // Only the server's standard library knows what `map` returns.
    expect(hover).toContain('doubled: number[]');
    expect(skill).toContain('git ');
    expect(pdf).toContain('Tea sales doubled');
    // Windows has no sandbox, so there the command waits for an approval that nobody gives.
    if (!isWindows) expect(readFileSync(join(workspace, 'inside.txt'), 'utf8')).toBe('as node: []\n');
    expect(existsSync(join(user, 'outside.txt'))).toBe(false);

    const exams = JSON.parse((await run(cadre, ['doctor', '--json'], options)).stdout);
    // Elsewhere the desktop needs the user's permission, or the sandbox does not exist.
    const wanted = process.platform === 'linux' ? exams : exams.filter(({ subject }) => subject === 'model');
    expect(wanted.map(({ subject }) => subject)).toContain('model');
    expect(wanted.filter(({ state }) => state !== 'sound')).toEqual([]);
  } finally {
    await model.close();
  }
}

test("the packaged app's launcher works through a link", async ({ folders }) => {
  const link = join(folders.root, 'cadre');
  if (!isWindows) symlinkSync(process.env.PACKAGED_CLI, link);
  await expectToWork(isWindows ? process.env.PACKAGED_CLI : link, folders);
});

test.describe('npm', () => {
  test.describe.configure({ timeout: 900_000 });

  async function install(source, { root }) {
    const prefix = join(root, 'elsewhere');
    await npm(root, 'install', '--prefix', prefix, source);
    const shipped = readdirSync(join(prefix, 'node_modules/cadre')).filter((name) => name !== 'node_modules');
    expect(shipped.toSorted()).toEqual([
      'LICENSE',
      'README.md',
      'README.zh-CN.md',
      'dist',
      'package.json',
      'resources',
      'schemas',
    ]);
    return join(prefix, 'node_modules/.bin', isWindows ? 'cadre.cmd' : 'cadre');
  }

  test('installs the file that a fresh clone packs', async ({ folders }) => {
    const clone = join(folders.root, 'clone');
    await run('git', ['clone', '--quiet', PROJECT, clone]);
    const [{ filename }] = JSON.parse((await npm(clone, 'pack', '--json')).stdout);
    await expectToWork(await install(join(clone, filename), folders), folders);
  });

  test('installs from a git URL', async ({ folders }) => {
    await expectToWork(await install(`git+${pathToFileURL(PROJECT).href}`, folders), folders);
  });
});
