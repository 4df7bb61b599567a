import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { cadre, eventsIn, launch } from '../support/cli.ts';
import { writeFiles } from '../support/folders.ts';
import { processesAt } from '../support/leftovers.ts';
import { agents, call, httpError, inOrder, together } from '../support/model.ts';
import { listening } from '../support/shell.ts';
import { setUpTasks, until } from '../support/tasks.ts';

const command = (text) => ({ kind: 'command', command: text });
const write = (path, content) => call('write', { path, content });
const sh = (text, more) => call('bash', { command: text, ...more });
const said = (request) => request.messages.map(({ text }) => text).join('\n');
const inbox = async ({ engine }) => (await engine.readTasks()).inbox;
/** Longer than a trigger waits for quiet. */
const pastQuiet = () => sleep(1200);

test('edits wait in the inbox, and applying them keeps newer changes, names conflicts and can be undone', async () => {
  const lines = 'one\ntwo\nthree\nfour\nfive\n';
  const desk = await setUpTasks(inOrder(sh('sed -i s/one/ONE/ a.txt b.txt; echo new > c.txt; rm d.txt'), 'Changed.'), {
    files: { 'a.txt': lines, 'b.txt': lines, 'd.txt': 'old' },
  });
  const { engine, workspace } = desk;
  const { runId, state } = await engine.runTask(await desk.add({ prompt: 'Shout' }));
  expect([state, desk.read('a.txt'), desk.read('d.txt')]).toEqual(['done', lines, 'old']);
  expect(await inbox(desk)).toMatchObject([{ runId, title: 'Tend', files: 4 }]);
  expect(engine.listChats(workspace)).toEqual([]);

  writeFiles(workspace, { 'a.txt': lines.replace('five', '5'), 'b.txt': lines.replace('one', '1') });
  expect((await engine.listHeld(runId)).files).toEqual([
    { path: 'a.txt', kind: 'modified', conflict: false },
    { path: 'b.txt', kind: 'modified', conflict: true },
    { path: 'c.txt', kind: 'created', conflict: false },
    { path: 'd.txt', kind: 'deleted', conflict: false },
  ]);
  expect(await engine.readHeld(runId, 'a.txt')).toMatchObject({ added: 1, removed: 1 });
  const { changed, conflicts } = await engine.applyHeld(runId);
  expect(changed).toEqual(['a.txt', 'c.txt', 'd.txt']);
  expect([desk.read('a.txt'), desk.read('b.txt')]).toEqual(['ONE\ntwo\nthree\nfour\n5\n', lines.replace('one', '1')]);
  expect(readFileSync(conflicts[0].theirs, 'utf8')).toBe(lines.replace('one', 'ONE'));
  expect(await inbox(desk)).toEqual([]);
  await expect(engine.applyHeld(runId)).rejects.toThrow('resultGone');

  expect((await cadre(desk, ['undo', runId])).code).toBe(0);
  expect([desk.read('a.txt'), desk.read('d.txt')]).toEqual([lines.replace('five', '5'), 'old']);
});

test('a dropped result leaves nothing, and a message in its chat works on a fresh copy', async () => {
  const desk = await setUpTasks(inOrder(write('a.txt', 'bad'), 'Wrote.', sh('ls; echo good > b.txt'), 'Again.'));
  const { runId } = await desk.engine.runTask(await desk.add({ prompt: 'Write' }));
  await desk.engine.dropHeld(runId);
  expect([await inbox(desk), readdirSync(join(desk.home, 'copies', runId))]).toEqual([[], []]);
  await (
    await desk.engine.send(runId, { text: 'Try again' })
  ).ended;
  expect(desk.model.requests.at(-1).result).not.toContain('a.txt');
  expect((await desk.engine.listHeld(runId)).files).toMatchObject([{ path: 'b.txt' }]);
  expect(existsSync(join(desk.workspace, 'b.txt'))).toBe(false);
});

test("a copy's agent reads the user's folder unasked, cannot write it, and has a large file held", async () => {
  const script = function* () {
    yield call('read', { path: 'node_modules/a.js' });
    yield write(join(desk.workspace, 'a.txt'), 'Past the inbox');
    yield sh('truncate -s 21M film.mp4');
    return 'Filmed.';
  };
  const desk = await setUpTasks(agents({ Film: script }), {
    files: { '.gitignore': 'node_modules', 'node_modules/a.js': 'A library' },
  });
  const check = command('ls $PWD/film.mp4');
  const { runId } = await desk.engine.runTask(
    await desk.add({ prompt: 'Film', autonomy: 'ask', check, allowedCommands: ['truncate *'] }),
  );
  const [first, read, written] = desk.model.requests;
  expect(said(first)).toContain(join(desk.home, 'copies', runId, 'main', 'film.mp4'));
  expect([read.result, written.result]).toEqual([
    expect.stringContaining('A library'),
    expect.stringContaining('a copy'),
  ]);
  expect((await desk.engine.listHeld(runId)).files).toMatchObject([{ path: 'film.mp4', tooLarge: true }]);
  const { conflicts } = await desk.engine.applyHeld(runId);
  expect([existsSync(conflicts[0].theirs), await inbox(desk)]).toEqual([true, []]);
});

test('a check comes first: a model is called only when it fails, and not again while its fix waits', async () => {
  const desk = await setUpTasks(inOrder('I think it is fine.', sh('echo ok > state'), 'Fixed.'), {
    files: { state: 'ok' },
  });
  const { engine, model, workspace } = desk;
  const first = await desk.add({ name: 'First', check: command('true') });
  const trigger = { kind: 'after', taskId: first, ending: 'done' };
  const id = await desk.add({ prompt: 'Mend it', check: command('cat state; grep -q ok state'), trigger });
  expect(await engine.runTask(id)).toMatchObject({ state: 'done', calledModel: false });
  expect(model.requests).toEqual([]);

  writeFiles(workspace, { state: 'bad $(x)' });
  const fixed = await engine.runTask(id);
  expect(fixed).toMatchObject({ state: 'done', calledModel: true });
  expect(said(model.requests[0])).toContain('bad $(x)');
  const [{ verdict, checks }] = await engine.readProof(fixed.runId);
  expect([verdict, checks.map((check) => check.verdict)]).toEqual(['passed', ['failed', 'failed', 'passed']]);

  await engine.startTask(first);
  expect((await desk.ended(id, 3)).at(-1)).toMatchObject({ calledModel: false, problem: { code: 'taskFixWaits' } });
  expect(model.requests).toHaveLength(3);
  await engine.applyHeld(fixed.runId);
  expect(await engine.runTask(id)).toMatchObject({ state: 'done', calledModel: false });
});

test(
  "a browser check needs no model, and judges a fix on the copy's own server, not the user's",
  { tags: 'long' },
  async () => {
    const server = createServer((_, response) => response.end('Closed'));
    const port = await listening(server);
    onTestFinished(() => server.close().closeAllConnections());
    const files = {
      'page.html': 'Closed',
      'server.js': `require('http').createServer((_, r) => r.end(require('fs').readFileSync('page.html'))).listen(${port})`,
      '.cadre/checks/shop.yaml': `server: node server.js\nsteps:\n  - { open: "http://localhost:${port}", expect: Open }\n`,
    };
    const desk = await setUpTasks(inOrder(sh('echo Open > page.html'), 'Opened.'), {
      files,
      env: { CADRE_HEADLESS: '1' },
    });
    const fixed = await desk.engine.runTask(
      await desk.add({ prompt: 'Open up', check: { kind: 'browser', name: 'shop' } }),
    );
    expect(fixed).toMatchObject({ state: 'done' });
    expect(said(desk.model.requests[0])).toContain('The browser check shop failed at step 1');

    await desk.engine.applyHeld(fixed.runId);
    await new Promise((closed) => server.close(closed).closeAllConnections());
    await desk.add({ name: 'Patrol', check: { kind: 'browser', name: 'shop' } });
    expect(await cadre(desk, ['tasks', 'run', 'patrol'], { CADRE_MODEL: '' })).toMatchObject({
      code: 0,
      stdout: 'Check passed\n',
    });
  },
);

test('a parked task holds no slot, outlasts a restart, and carries on when answered', async () => {
  const script = agents({
    *Clean() {
      const { result } = yield sh('rm -rf build');
      return `Cleaned. ${result}`;
    },
    Quick: () => 'Quick.',
  });
  let desk = await setUpTasks(script, { files: { 'build/x': '' }, settings: { tasks: { parallel: 1 } } });
  const parked = await desk.add({ prompt: 'Clean', autonomy: 'ask', inPlace: true });
  const other = await desk.add({ name: 'Other', prompt: 'Quick' });
  await desk.engine.startTask(parked);
  await desk.engine.startTask(other);
  await desk.ended(other);
  desk = await desk.restart();
  await desk.wake();
  const { id, requests } = await desk.parked();
  expect(desk.read('build/x')).toBe('');
  await desk.engine.answer(id, requests[0].requestId, { kind: 'allow', scope: 'once' });
  expect(await desk.ended(parked)).toMatchObject([{ state: 'done', runId: id }]);
  expect(existsSync(join(desk.workspace, 'build'))).toBe(false);
});

test('a right granted in advance is not asked for, and nothing is left running afterwards', async () => {
  const desk = await setUpTasks(
    inOrder(together(sh('rm -rf build'), sh('echo up; sleep 600', { until: 'up' })), 'Done.'),
    {
      files: { 'build/x': '' },
    },
  );
  const id = await desk.add({ prompt: 'Clean', autonomy: 'ask', inPlace: true, allowedCommands: ['rm -rf build'] });
  expect(await desk.engine.runTask(id)).toMatchObject({ state: 'done' });
  expect(existsSync(join(desk.workspace, 'build'))).toBe(false);
  await until(() => processesAt(desk.root).length === 0);
});

test('pausing holds a task before its next request, and stopping ends it', async () => {
  const slow = Promise.withResolvers();
  const desk = await setUpTasks(inOrder({ ...write('a.txt', 'half'), hold: slow.promise }, 'Never.'));
  const id = await desk.add({ prompt: 'Write' });
  await desk.engine.startTask(id);
  await until(() => desk.model.requests.length === 1);
  await desk.engine.pauseTasks(true);
  await desk.wake();
  slow.resolve();
  await until(() => desk.events.some(({ type }) => type === 'tool.ended'));
  await desk.engine.stopTask(id);
  expect(await desk.ended(id)).toMatchObject([{ state: 'stopped' }]);
  expect([desk.model.requests.length, await inbox(desk)]).toMatchObject([1, [{ files: 1 }]]);
});

test('a continuous task remembers its cycles in one copy, until its goal is met', async () => {
  let cycle = 0;
  const desk = await setUpTasks(({ result }) =>
    result === undefined ? sh('echo step >> steps') : `Report ${++cycle}.`,
  );
  const trigger = { kind: 'continuous', pauseSeconds: 0, cycles: 9 };
  const id = await desk.add({ prompt: 'Step on', check: command('test $(wc -l < steps) = 3'), trigger });
  expect(await desk.ended(id)).toMatchObject([{ state: 'done', cycles: 3 }]);
  const third = desk.model.requests[4];
  expect(said(third)).toMatch(/Cycle 1: Report 1\.\s+Cycle 2: Report 2\./);
  expect(third.messages.every(({ role }) => role === 'user')).toBe(true);
  expect(await inbox(desk)).toMatchObject([{ files: 1 }]);
});

test.each([
  ['money', { dollars: 2.5 }, 9, 'dollarsBudget', 3],
  ['cycles', {}, 2, 'taskCyclesSpent', 2],
])('a continuous task ends with its %s', async (_what, budget, cycles, code, requests) => {
  const settings = { prices: { scripted: { input: 1, output: 0 } } };
  const desk = await setUpTasks(() => ({ text: 'Tried.', usage: { input: 1e6 } }), {
    settings,
    env: { CADRE_CONTEXT_WINDOW: '9000000' },
  });
  const trigger = { kind: 'continuous', pauseSeconds: 0, cycles };
  const id = await desk.add({ prompt: 'Try', check: command('false'), inPlace: true, trigger, ...budget });
  expect(await desk.ended(id)).toMatchObject([{ state: 'limit', problem: { code }, dollars: requests }]);
});

test("a team runs only when the check fails, in the task's copy", async () => {
  const files = {
    '.cadre/teams/mend.yaml': 'name: mend\nsteps:\n  - { id: fix, agent: general, prompt: "{{input}}" }\n',
  };
  const desk = await setUpTasks(inOrder(write('ready', 'yes'), 'Made it.'), { files });
  const id = await desk.add({ prompt: 'Get ready', team: { name: 'mend' }, check: command('cat ready') });
  const { runId, state } = await desk.engine.runTask(id);
  expect([state, (await desk.engine.listHeld(runId)).files]).toMatchObject(['done', [{ path: 'ready' }]]);
  expect(desk.model.requests[0].task).toMatch(/Get ready[^]*No such file/);
  await desk.engine.applyHeld(runId);
  expect(desk.view((await desk.engine.runTask(id)).runId).teams).toEqual({});
});

test.each([true, false])(
  'a change to a file sets a task off, and its own edits do not (in place: %s)',
  async (inPlace) => {
    const script = ({ result }) => (result === undefined ? sh('date +%N >> src/own.js') : 'Done.');
    let desk = await setUpTasks(script, { files: { 'src/a.js': '', 'src/gone.js': '', '.gitignore': '*.gen.js' } });
    const id = await desk.add({ prompt: 'Look', inPlace, trigger: { kind: 'files', globs: ['src'] } });
    await desk.wake();
    writeFiles(desk.workspace, { 'src/a.js': 'new', 'src/b.gen.js': '', 'notes.md': '' });
    rmSync(join(desk.workspace, 'src/gone.js'));
    const [{ runId }] = await desk.ended(id);
    expect(said(desk.model.requests[0])).toMatch(/these files:\nsrc\/a\.js\nsrc\/gone\.js$/);
    if (!inPlace) await desk.engine.applyHeld(runId);
    await pastQuiet();
    await desk.wake();
    expect(await desk.task(id)).toMatchObject({ active: undefined, queued: undefined, last: { runId } });

    desk = await desk.restart(() => writeFiles(desk.workspace, { 'src/own.js': 'mine' }));
    await desk.ended(id, 2);
  },
);

test('a folder that is put in the place of a watched one is watched in turn', async () => {
  const desk = await setUpTasks(() => '', { files: { a: '' } });
  const id = await desk.add({ check: command('true'), trigger: { kind: 'files', globs: ['a'] } });
  await desk.wake();
  cpSync(desk.workspace, `${desk.workspace}-new`, { recursive: true });
  renameSync(desk.workspace, `${desk.workspace}-old`);
  renameSync(`${desk.workspace}-new`, desk.workspace);
  await desk.wake();
  await desk.ended(id);
  writeFiles(desk.workspace, { a: 'changed' });
  expect(await desk.ended(id, 2)).toHaveLength(2);
});

test('a new commit sets a task off, and neither its own nor a switch of branch does', async () => {
  const commit = 'git -c user.name=Test -c user.email=test@localhost commit -q --allow-empty';
  const desk = await setUpTasks(({ result }) => (result === undefined ? sh(`${commit} -m Own`) : 'Done.'));
  const run = (line) => execFileSync('sh', ['-c', line], { cwd: desk.workspace, env: desk.env, encoding: 'utf8' });
  const draft = { prompt: 'Review', inPlace: true, trigger: { kind: 'commit' } };
  await expect(desk.add(draft)).rejects.toThrow('taskNoRepository');
  run('git init -q -b main');
  const id = await desk.add(draft);
  await desk.wake();
  run(`${commit} -m 'Add @secret' && git branch old`);
  await desk.ended(id);
  expect(said(desk.model.requests[0])).toMatch(/these commits:\n\w+ Add @secret$/);
  expect(run('git log --format=%s')).toBe('Own\nAdd @secret\n');
  await pastQuiet();
  run('git switch -q old');
  await pastQuiet();
  await desk.wake();
  expect([desk.model.requests.length, (await desk.task(id)).queued]).toEqual([2, undefined]);
});

test.each([
  ['folder', 'folderMissing', ({ workspace }) => renameSync(workspace, `${workspace}-moved`)],
  ['agent', 'agentMissing', ({ workspace }) => rmSync(join(workspace, '.cadre'), { recursive: true })],
  ['model', 'modelMissing', () => {}],
])('a task whose %s is gone fails once, with the reason, and stays editable', async (_what, code, takeAway) => {
  const gone = httpError(404, { message: 'The model does not exist', code: 'model_not_found' });
  const desk = await setUpTasks(() => gone, { files: { '.cadre/agents/mine.md': '---\nname: mine\n---\nHi.' } });
  const first = await desk.add({ name: 'First', workspace: desk.user, check: command('true') });
  const trigger = { kind: 'after', taskId: first, ending: 'any' };
  const id = await desk.add({ prompt: 'Go', agent: 'mine', inPlace: true, trigger });
  takeAway(desk);
  await desk.engine.runTask(first);
  await desk.ended(id);
  await desk.engine.runTask(first);
  await desk.wake();
  expect(await desk.engine.listJobs(id)).toMatchObject([{ state: 'failed', problem: { code } }]);
  expect(await desk.task(id)).toMatchObject({ blockedBy: { code }, queued: undefined, active: undefined });

  await desk.engine.saveTask({ name: 'Tend', workspace: desk.user, check: command('true'), trigger }, id);
  await desk.engine.runTask(first);
  expect((await desk.ended(id, 2)).at(-1).state).toBe('done');
});

test('what could not run is refused when it is saved', async () => {
  const desk = await setUpTasks(() => '', { serving: false });
  const cron = (text, timeZone) => ({
    name: 'Timed',
    prompt: 'Go',
    trigger: { kind: 'schedule', cron: text, timeZone },
  });
  const first = await desk.add({ prompt: 'Go' });
  const second = await desk.add({
    name: 'Second',
    prompt: 'Go',
    trigger: { kind: 'after', taskId: first, ending: 'any' },
  });
  for (const [draft, code] of [
    [cron('0 0 30 2 *'), 'scheduleNever'],
    [cron('61 * * * *'), 'scheduleInvalid'],
    [cron('* * * * * *'), 'scheduleFields'],
    [cron('every day'), 'scheduleFields'],
    [cron('@reboot'), 'scheduleInvalid'],
    [cron('0 9 * * *', 'Mars'), 'badTimeZone'],
    [{ name: ' tend ', prompt: 'Go' }, 'taskNameTaken'],
    [{ name: 'a\nb', prompt: 'Go' }, 'taskName'],
    [{ name: 'x' }, 'taskEmpty'],
    [{ name: 'x', prompt: 'Go', agent: 'nobody' }, 'agentMissing'],
    [{ name: 'x', team: { name: 'nobody' } }, 'teamMissing'],
    [{ name: 'x', check: { kind: 'browser', name: 'none' } }, 'checkMissing'],
    [{ name: 'x', prompt: 'Go', dollars: 0 }, 'taskField'],
  ])
    await expect(desk.add(draft)).rejects.toThrow(code);
  const circle = {
    name: 'Tend',
    workspace: desk.workspace,
    prompt: 'Go',
    trigger: { kind: 'after', taskId: second, ending: 'any' },
  };
  await expect(desk.engine.saveTask(circle, first)).rejects.toThrow('taskCircle');
  await expect(desk.engine.deleteTask(first)).rejects.toThrow('taskFollowed');
  expect((await desk.task(await desk.add(cron(' ０　９，１８  ＊ ＊ MON-Fri')))).spec.trigger.cron).toBe(
    '0 9,18 * * MON-Fri',
  );
});

test(
  'the CLI adds, edits, lists and runs a task, and answers one that `serve` has parked',
  { tags: 'long' },
  async () => {
    const script = ({ result }) =>
      result === undefined ? sh('rm -rf build') : `Cleaned: ${/refus|approv/i.test(result) ? 'no' : 'yes'}`;
    const desk = await setUpTasks(script, { serving: false, files: { 'build/x': 'x\n' } });
    const tasks = (...args) => cadre(desk, ['tasks', ...args]);
    const added = await tasks('add', '清理', '--prompt', 'Clean', '--cron', '0 9 1 1 *');
    expect(added.stdout).toMatch(/At 09:00, on day 1 of the month, only in January[^]*Next: /);
    expect(await tasks('add', 'x', '--prompt', 'Go', '--cron', '0 0 31 4 *')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('An example'),
    });
    await tasks('edit', '清理', '--dollars', '2');
    expect(JSON.parse((await tasks('list', '--json')).stdout)).toMatchObject([
      { name: '清理', prompt: 'Clean', dollars: 2, trigger: { cron: '0 9 1 1 *' }, state: 'idle' },
    ]);
    const alone = await tasks('run', '清理', '--json');
    expect([alone.code, eventsIn(alone.stdout).at(-1)]).toMatchObject([0, { type: 'run.ended', text: 'Cleaned: no' }]);

    const server = launch(desk, ['tasks', 'serve']);
    await tasks('start', '清理');
    await server.shows('cadre tasks answer 清理');
    await tasks('answer', '清理', 'yes');
    await server.shows('Files to review: 1');
    const [{ runId }] = await inbox(desk);
    expect((await tasks('inbox', runId)).stdout).toMatch(/build\/x \(deleted\)[^]*-x/);
    expect((await tasks('apply', runId)).code).toBe(0);
    expect(existsSync(join(desk.workspace, 'build/x'))).toBe(false);
  },
);
