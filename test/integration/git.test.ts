import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { writeFiles } from '../support/folders.ts';
import { call } from '../support/model.ts';

const bash = (command) => call('bash', { command });
const write = (path) => call('write', { path, content: 'mine\n' });

async function setUpRepository(options) {
  const world = await setUpCalls({ files: { theirs: 'one\n', 'src/old': '' }, ...options });
  const git = (...args) => execFileSync('git', args, { cwd: world.workspace, encoding: 'utf8' }).trim();
  git('init', '-q');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.invalid');
  git('add', '-A');
  git('commit', '-qm', 'First');
  writeFiles(world.workspace, { theirs: 'changed by the user\n' });
  return { ...world, git, committed: () => git('show', '--name-only', '--format=').split('\n') };
}

test('an ordinary add and commit work, for files made by a tool or a command', async () => {
  const { make, committed, git } = await setUpRepository();
  const results = await make(write('src/a'), bash('echo b > b'), bash('git add src/a b && git commit -qm Mine'));
  expect(results.at(-1)).toMatchObject({ view: { exitCode: 0 } });
  expect([committed(), git('status', '--porcelain')]).toEqual([['b', 'src/a'], 'M theirs']);
});

test('a file made in the same command as its commit is committed', async () => {
  const { one, committed } = await setUpRepository();
  await one(bash('echo b > b && git add b && git commit -qm Mine'));
  expect(committed()).toEqual(['b']);
});

test("a refusal names the safe way, and sees through the user's aliases", async () => {
  const { make, git, read } = await setUpRepository();
  git('config', 'alias.wipe', 'reset --hard');
  git('config', 'alias.all', '!git wipe');
  const results = await make(bash('git add src'), bash('git all'));
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining('git add FILE'),
    expect.stringContaining('git restore FILE'),
  ]);
  expect(read('theirs')).toBe('changed by the user\n');
});

test('a commit does not take in what the user had staged', async () => {
  const { make, git, committed } = await setUpRepository();
  git('add', 'theirs');
  const [, refused] = await make(
    write('a'),
    bash('git add a && git commit -qm Mine'),
    bash('git add a && git commit -qm Mine -- a'),
  );
  expect(refused.text).toMatch(/did not change: theirs\.\nNext: Name the files/);
  expect([committed(), git('diff', '--cached', '--name-only')]).toEqual([['a'], 'theirs']);
});

test("committing the user's own changes by name asks, at every level", async () => {
  const respond = vi.fn(() => ({ kind: 'allow', scope: 'once' }));
  const { one, committed } = await setUpRepository({ respond });
  await one(bash('git add theirs && git commit -qm Theirs'));
  expect(respond.mock.calls).toMatchObject([[{ reason: 'foreignFiles', detail: 'theirs' }, {}]]);
  expect(committed()).toEqual(['theirs']);
});
