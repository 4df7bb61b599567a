import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agents, call, httpError, together } from '../support/model.ts';
import { bash, edit, ISOLATED, lines, setUpChat, write } from '../support/undo.ts';

const FIVE = lines('one', 'two', 'three', 'four', 'five');
const task = (prompt, id) => call('task', { agent: 'solo', prompt, id });
const setUpTeam = (files, scripts, options) =>
  setUpChat({ files, homeFiles: ISOLATED, subagents: agents(scripts), ...options });

test('an isolated agent works on a copy with the uncommitted work, and its merge can be undone', async () => {
  const files = {
    'a.txt': 'committed\n',
    old: '',
    '.gitignore': '.env\nnode_modules\n',
    'node_modules/x': 'dependency\n',
  };
  const chat = await setUpTeam(files, {
    *Work() {
      const { result } = yield bash('cat a.txt new.txt .env node_modules/x; rm old; echo agent >> a.txt');
      expect(result).toContain(lines('committed', 'unstaged', 'untracked', 'A=1', 'dependency').trim());
      yield write('src/b.txt', 'b\n');
      expect(chat.files()).toEqual(before);
    },
  });
  chat.user(
    'git init -q; git add .; git commit -qm first; echo unstaged >> a.txt; echo untracked > new.txt; echo A=1 > .env',
  );
  const before = chat.files();
  await chat.turn(task('Work'), ({ result }) => expect(result).toContain('[It changed: a.txt, old, src/b.txt]'));

  expect(chat.read('a.txt')).toBe(lines('committed', 'unstaged', 'agent'));
  expect(await chat.engine.listChanges(chat.runId, { agentId: 'solo-1' })).toHaveLength(3);
  expect(existsSync(join(chat.home, 'copies', chat.runId, 'solo-1'))).toBe(false);
  await chat.undo();
  expect(chat.files()).toEqual(before);
});

test('two agents and the user change one file, and all three changes are kept', async () => {
  const chat = await setUpTeam(
    { 'a.txt': FIVE },
    {
      *First() {
        yield edit('a.txt', 'one', '1');
        chat.user('sed -i s/three/THREE/ a.txt');
      },
      *Second() {
        yield bash('sed -i s/five/5/ a.txt');
      },
    },
  );
  await chat.turn(together(task('First'), task('Second')));
  expect(chat.read('a.txt')).toBe(lines('1', 'two', 'THREE', 'four', '5'));
  await chat.undo();
  expect(chat.read('a.txt')).toBe(FIVE.replace('three', 'THREE'));
});

test('what a tool writes in an ignored folder is merged too, but over nothing', async () => {
  const chat = await setUpTeam(
    { '.gitignore': 'out/\n', 'out/mine': 'user\n' },
    {
      *Work() {
        yield together(
          write('out/report', 'found\n'),
          write('out/mine', 'agent\n'),
          bash('mkdir -p out; touch out/built'),
        );
      },
    },
  );
  const before = chat.files();
  await chat.turn(task('Work'), ({ result }) => expect(result).toMatch(/It changed: out\/report\][^]*- out\/mine: /));
  expect(chat.files()).toEqual({ ...before, 'out/report': '644 found\n' });
  await chat.undo();
  expect(chat.files()).toEqual(before);
});

test('a conflict comes back with both sides kept, and the rest is merged', async () => {
  const chat = await setUpTeam(
    { 'a.txt': 'base\n', 'b.txt': 'b\n' },
    {
      *Work() {
        yield bash('echo agent > a.txt; rm b.txt; echo c > c.txt');
        chat.user('echo user | tee a.txt b.txt');
      },
    },
  );
  let report;
  await chat.turn(task('Work'), ({ result }) => (report = result));
  expect(chat.files()).toEqual({ 'a.txt': '644 user\n', 'b.txt': '644 user\n', 'c.txt': '644 c\n' });
  expect(report).toMatch(/It changed: c\.txt\][^]*- a\.txt: [^]*- b\.txt: .*it deleted the file/);
  const sides = ['theirs', 'base'].map((side) => new RegExp(`/\\S+/${side}/a\\.txt`).exec(report)[0]);
  expect(sides.map((path) => readFileSync(path, 'utf8'))).toEqual(['agent\n', 'base\n']);
});

test('an agent that goes on gets a fresh copy, in which it may commit what its commands changed', async () => {
  const asked = [];
  const respond = ({ reason }) => (asked.push(reason), { kind: 'allow', scope: 'once' });
  const scripts = {
    *Work() {
      yield bash('echo 1 >> a.txt; truncate -s 30M big');
      yield 'First part done.';
      yield bash('echo 3 >> a.txt');
      yield bash('git -c user.name=Solo -c user.email=solo@example.com commit -qm mine a.txt');
    },
  };
  const chat = await setUpTeam({ 'a.txt': '' }, scripts, { respond });
  await chat.turn(
    task('Work'),
    ({ result }) => expect(result).toContain('- big: It is too large to merge'),
    bash('echo 2 >> a.txt'),
    task('More', 'solo-1'),
  );
  expect(chat.files()).toEqual({ 'a.txt': '644 1\n2\n3\n' });
  expect(asked).not.toContain('foreignFiles');
});

test('the work of an agent that failed stays in its copy until it finishes', async () => {
  const chat = await setUpTeam(
    {},
    {
      *Work() {
        yield write('a', 'a');
        yield httpError(400);
        yield write('b', 'b');
      },
    },
  );
  await expect(chat.turn(task('Work'))).rejects.toThrow('solo-1 failed');
  expect(chat.files()).toEqual({});
  await chat.turn(task('Go on', 'solo-1'));
  expect(Object.keys(chat.files())).toEqual(['a', 'b']);
});
