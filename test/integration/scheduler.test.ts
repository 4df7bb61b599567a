import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../agents/store/store.ts';
import { cadre, launch } from '../support/cli.ts';
import { call, httpError, inOrder } from '../support/model.ts';
import { setClock, setUpTasks, until } from '../support/tasks.ts';

const MINUTE = 60_000;
const every = (cron, timeZone = 'UTC') => ({
  prompt: 'Patrol',
  inPlace: true,
  trigger: { kind: 'schedule', cron, timeZone },
});
const iso = (time) => new Date(time).toISOString().slice(0, 16);

/** Moves the clock on in steps, and gives the times at which the task ran. */
async function timesRun(desk, id, from, to, stepMinutes) {
  const times = [];
  for (let time = Date.parse(from); time <= Date.parse(to); time += stepMinutes * MINUTE) {
    setClock(time);
    await desk.wake();
    const { active, queued } = await desk.task(id);
    if (active || queued || (await desk.engine.listJobs(id)).length > times.length)
      await desk.ended(id, times.push(iso(time)));
  }
  return times;
}

test('times that were missed in sleep run once, and the next keeps its place', async () => {
  setClock('2031-05-01T08:00Z');
  const desk = await setUpTasks(() => 'Fine.');
  const id = await desk.add(every('0 9 * * *'));
  expect(await timesRun(desk, id, '2031-05-01T08:59Z', '2031-05-01T08:59Z', 1)).toEqual([]);
  expect(await timesRun(desk, id, '2031-05-04T13:00Z', '2031-05-05T10:00Z', 60)).toEqual([
    '2031-05-04T13:00',
    '2031-05-05T09:00',
  ]);
  expect(desk.model.requests).toHaveLength(2);
});

test.each([
  ['an hour that comes twice runs once', '30 1 * * *', '2031-11-02', ['2031-11-02T05:30']],
  ['an hour that is skipped runs as the clocks change', '30 2 * * *', '2031-03-09', ['2031-03-09T07:00']],
  [
    'an hourly task runs in each real hour',
    '0 * * * *',
    '2031-11-02',
    ['05', '06', '07', '08'].map((hour) => `2031-11-02T${hour}:00`),
  ],
])('daylight saving: %s', async (_name, cron, day, expected) => {
  setClock(`${day}T04:10Z`);
  const desk = await setUpTasks(() => 'Fine.');
  const id = await desk.add(every(cron, 'America/New_York'));
  expect(await timesRun(desk, id, `${day}T04:10Z`, `${day}T08:50Z`, 10)).toEqual(expected);
});

test('a time missed while quit, or queued but not begun, runs once after a restart', async () => {
  setClock('2031-05-01T08:00Z');
  let desk = await setUpTasks(() => 'Fine.');
  const id = await desk.add(every('0 9 * * *'));
  desk = await desk.restart(() => setClock('2031-05-03T12:00Z'));
  await desk.ended(id);

  await desk.engine.pauseTasks(true);
  setClock('2031-05-04T09:00Z');
  await desk.wake();
  desk = await desk.restart();
  expect(await desk.task(id)).toMatchObject({ queued: { cause: 'schedule' }, dueAt: Date.parse('2031-05-05T09:00Z') });
  expect(desk.model.requests).toHaveLength(1);
  await desk.engine.pauseTasks(false);
  expect(await desk.ended(id, 2)).toMatchObject([{ state: 'done' }, { state: 'done' }]);
  await (await desk.restart()).wake();
  expect(desk.model.requests).toHaveLength(2);
});

test('a run that quitting cut short goes on after the restart, without doing its work again', async () => {
  let desk = await setUpTasks(
    inOrder(call('bash', { command: 'echo once >> log' }), { text: 'Slow', end: 'hang' }, 'Finished.'),
  );
  const id = await desk.add({ prompt: 'Log', inPlace: true, allowUnsandboxed: true });
  await desk.engine.startTask(id);
  await until(() => desk.model.requests.length === 2);
  desk = await desk.restart();
  expect(await desk.ended(id)).toMatchObject([{ state: 'done' }]);
  expect(desk.read('log')).toBe('once\n');
  expect(desk.engine.listRuns(desk.workspace)).toHaveLength(1);
});

test("a dead process's work is taken over even if its number is in use again", async () => {
  let desk = await setUpTasks(inOrder({ text: 'Slow', end: 'hang' }, 'Finished.', 'Begun.'));
  const cut = await desk.add({ prompt: 'Go', inPlace: true });
  const claimed = await desk.add({ name: 'Claimed', prompt: 'Go', inPlace: true });
  await desk.engine.startTask(cut);
  await until(() => desk.model.requests.length === 1);
  desk = await desk.restart(() => {
    const store = new Store(join(desk.home, 'cadre.db'));
    // As after the restart of a container, whose first process always has the same number.
    store.connection.write(
      'UPDATE runs SET owner_pid = ?, updated_at = ?',
      process.pid,
      Math.floor(performance.timeOrigin) - 1,
    );
    const job = store.jobs.enqueue({ taskId: claimed, cause: 'manual', notBefore: Date.now() - 3 * MINUTE });
    store.jobs.update(job, { owner: process.ppid, claimedAt: Date.now() });
    store.close();
  });
  expect([await desk.ended(cut), await desk.ended(claimed)]).toMatchObject([[{ state: 'done' }], [{ state: 'done' }]]);
});

test('a task never overlaps itself: times that come while it runs become one more run', async () => {
  setClock('2031-05-01T08:00:30Z');
  const slow = Promise.withResolvers();
  const desk = await setUpTasks(inOrder({ text: 'One.', hold: slow.promise }, 'Two.'));
  const id = await desk.add(every('* * * * *'));
  for (const minute of [1, 2, 3, 4]) {
    setClock(`2031-05-01T08:0${minute}Z`);
    await desk.wake();
    await until(() => desk.model.requests.length > 0);
  }
  expect(await desk.task(id)).toMatchObject({ active: { state: 'running' }, queued: {} });
  await expect(desk.engine.startTask(id)).rejects.toThrow('taskBusy');
  expect(desk.model.requests).toHaveLength(1);
  slow.resolve();
  await desk.ended(id, 2);
  await desk.wake();
  expect(desk.model.requests).toHaveLength(2);
});

test('repeated failure backs off, twice as long each time, until a run succeeds', async () => {
  setClock('2031-05-01T08:00:30Z');
  const refusal = httpError(400, { message: 'No.' });
  const desk = await setUpTasks(inOrder(refusal, refusal, refusal, 'Fine.'));
  const id = await desk.add(every('* * * * *'));
  const times = await timesRun(desk, id, '2031-05-01T08:01Z', '2031-05-01T08:02Z', 1);
  expect(await desk.task(id)).toMatchObject({ failures: 2, backOffUntil: Date.parse('2031-05-01T08:07Z') });
  for (let minute = 3; minute <= 18; minute++) {
    setClock(Date.parse('2031-05-01T08:00Z') + minute * MINUTE);
    await desk.wake();
    if ((await desk.task(id)).active) await desk.ended(id, times.push(iso(Date.now())));
  }
  expect(times.map((time) => time.slice(-2))).toEqual(['01', '02', '07', '17', '18']);
  expect(await desk.task(id)).toMatchObject({ failures: 0, last: { state: 'done' } });
});

test('two processes run each time once, and one takes over from the other when that is killed', async () => {
  let hangs = false;
  const desk = await setUpTasks(() => (hangs ? { text: 'Slow', end: 'hang' } : 'Fine.'), { serving: false });
  const clock = join(desk.root, 'clock');
  const setAhead = (ms) => {
    writeFileSync(`${clock}.new`, String(ms));
    renameSync(`${clock}.new`, clock);
  };
  setAhead(0);
  const faked = { CLOCK_FILE: clock, NODE_OPTIONS: `--import ${join(import.meta.dirname, '../support/clock.ts')}` };
  const id = await desk.add(every('0 0 1 1 *'));
  const servers = [launch(desk, ['tasks', 'serve'], faked), launch(desk, ['tasks', 'serve'], faked)];
  await Promise.all(servers.map((server) => server.shows('Running tasks')));
  // Any change to the tasks wakes both at the same moment.
  const wakeBoth = () => desk.engine.pauseTasks(false);
  const reachNextTime = async () => {
    setAhead((await desk.task(id)).dueAt - Date.now() + 1000);
    await wakeBoth();
  };

  for (let count = 1; count <= 8; count++) {
    await reachNextTime();
    await desk.ended(id, count);
  }
  expect(desk.model.requests).toHaveLength(8);

  hangs = true;
  await reachNextTime();
  await until(() => desk.model.requests.length === 9);
  hangs = false;
  expect((await cadre(desk, ['tasks', 'run', 'Tend'], faked)).stderr).toContain('is under way');
  const { runId } = (await desk.task(id)).active;
  const owner = Number(/process (\d+)/.exec((await cadre(desk, ['resume', runId], faked)).stderr)[1]);
  const [killed, survivor] = servers[0].child.pid === owner ? servers : servers.toReversed();
  killed.child.kill('SIGKILL');
  await killed.ended;
  await wakeBoth();
  expect((await desk.ended(id, 9)).at(-1)).toMatchObject({ state: 'done', runId });
  expect(desk.engine.listRuns(desk.workspace)).toHaveLength(9);
  survivor.child.kill();
  expect(await survivor.ended).toMatchObject({ code: 0, stderr: '' });
});
