import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { cadre, eventsIn, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { processesAt } from '../support/leftovers.ts';
import { agents, call, together } from '../support/model.ts';

const POINTS = Number(process.env.KILL_POINTS ?? 6);
const bash = (command) => call('bash', { command });
const task = (agent, prompt) => call('task', { agent, prompt });

/** Each step leaves a mark that would show if it were made twice. `redo` makes it only if it is not there. */
const append = (mark) => ({
  ...bash(`echo ${mark} >> ${mark[0]}.log; sleep 0.01`),
  redo: bash(`grep -qsx ${mark} ${mark[0]}.log || echo ${mark} >> ${mark[0]}.log`),
});
const insert = (mark) => ({
  ...call('edit', { path: 'shared.txt', old: `<${mark}>`, new: `<${mark}>+` }),
  redo: call('edit', { path: 'shared.txt', old: `<${mark}>\n`, new: `<${mark}>+\n` }),
});
const server = {
  ...call('bash', { command: 'setsid sleep 300 & echo up; sleep 300', until: 'up' }),
  redo: call('list'),
};
const JOBS = {
  Lead: [
    append('L1'),
    together(task('general', 'Left'), task('general', 'Right'), task('apart', 'Copy')),
    append('L2'),
  ],
  Left: [server, append('A1'), insert('A'), append('A2')],
  Right: [append('B1'), task('general', 'Deep'), insert('B')],
  Deep: [insert('D'), append('D1')],
  Copy: [append('C1'), append('C2')],
};
const FILES = {
  'shared.txt': '<A>\n<B>\n<D>\n',
  '.cadre/agents/apart.md': '---\ndescription: Works apart.\ntools: "*"\nisolation: worktree\n---\n',
};

/** Goes by the history alone, as a model does, so that it works the same in a resumed process. */
function carefulModel({ task: job, messages }) {
  const results = messages.flatMap(({ role, text }, index) =>
    role === 'tool' && messages[index - 1].role !== 'tool' ? [text] : [],
  );
  const inDoubt = (text = '') => /outcome is unknown|nothing was done/.test(text);
  const step = JOBS[job.split(/\s/)[0]][results.filter((text) => !inDoubt(text)).length];
  if (!step) return 'Finished.';
  return results.at(-1)?.includes('outcome is unknown') ? step.redo : step;
}

/** Kills `ms` after the event with that number, or as the turn ends if that is sooner. */
async function killAfter(cli, events, ms) {
  const [seen, over] = [Promise.withResolvers(), Promise.withResolvers()];
  cli.child.stdout.on('data', () => {
    if (cli.stdout.split('\n').length > events) seen.resolve();
    // A resume begins by ending the turn that was interrupted.
    if (/"turn\.ended".*"status":"done"/.test(cli.stdout)) over.resolve();
  });
  await Promise.race([seen.promise.then(() => sleep(ms)), over.promise, cli.ended]);
  cli.child.kill('SIGKILL');
  const { code, stdout } = await cli.ended;
  // Only a run whose turn has ended can have got away.
  if (!stdout.includes('"run.ended"')) expect(code).toBeNull();
}

const nothingLeft = ({ root }) => vi.waitFor(() => expect(processesAt(root)).toEqual([]), 10_000);

function expectSoundDatabase(home) {
  const database = new Sqlite(join(home, 'cadre.db'));
  expect([database.pragma('integrity_check', { simple: true }), database.pragma('foreign_key_check')]).toEqual([
    'ok',
    [],
  ]);
  database.close();
}

// Up to `turn.ended`. Checkpoints are taken when there is time, so their number varies a little.
const EVENTS = 90;
const chance = fc.record({
  within: fc.nat(99),
  // The long delays fall inside commands and checkpoints. In one case of four the resume is killed too.
  ms: fc.oneof({ arbitrary: fc.nat(6), weight: 3 }, fc.nat(60)),
  again: fc.oneof({ arbitrary: fc.constant(0), weight: 3 }, fc.integer({ min: 1, max: 30 })),
});
// One point in each equal stretch of the run, so that few points still span it.
const points = (await fc.sample(fc.noBias(chance), { seed: 20270105, numRuns: POINTS })).map(
  ({ within, ...point }, index) => ({ ...point, events: 1 + Math.floor(((index + within / 100) * EVENTS) / POINTS) }),
);

test('the kill points span the whole run', async () => {
  const world = await setUp(carefulModel, { files: FILES });
  const { code, stdout } = await cadre(world, ['run', '--json', 'Lead']);
  const steps = eventsIn(stdout).filter(({ seq, type }) => seq && !/^checkpoint\.(taken|changed)/.test(type));
  expect(code).toBe(0);
  expect(steps.length).toBeLessThan(EVENTS);
  expect(steps.length).toBeGreaterThan(EVENTS - 10);
});

test.each(points)(
  'killed $ms ms after event $events, a tree of agents resumes and does nothing twice',
  async ({ events, ms, again }) => {
    const world = await setUp(carefulModel, { files: FILES });
    await killAfter(launch(world, ['run', '--json', 'Lead']), events, ms);
    await nothingLeft(world);
    if (again) await killAfter(launch(world, ['resume', '--last', '--json']), again, ms);

    const { code, stdout } = await cadre(world, ['resume', '--last', '--json']);
    const last = eventsIn(stdout).at(-1);
    expect({ code, last }).toMatchObject({ code: 0, last: { status: 'done', text: 'Finished.' } });
    const logs = ['L', 'A', 'B', 'D', 'C'].map((name) => world.read(`${name}.log`)).join('');
    expect(logs.trim().split('\n')).toEqual(['L1', 'L2', 'A1', 'A2', 'B1', 'D1', 'C1', 'C2']);
    expect(world.read('shared.txt')).toBe('<A>+\n<B>+\n<D>+\n');
    const team = Object.values(world.view(last.runId).agents);
    expect(team.map(({ status }) => status)).toEqual(Array(5).fill('done'));
    await nothingLeft(world);
    expectSoundDatabase(world.home);
  },
);

// These follow one another within a millisecond, so the record is cut back to where a kill would have left it.
test.each(['agent.created', 'message.added', 'agent.assigned'])(
  "after a kill at a subagent's %s, the same subagent does the job, and is told it once",
  async (type) => {
    const reached = Promise.withResolvers();
    let isResumed = false;
    const world = await setUp(({ task: job, result, messages }) => {
      if (job.startsWith('Lead')) return result ?? task('general', 'Help');
      reached.resolve();
      return isResumed ? `Messages: ${messages.length}` : { text: '', end: 'hang' };
    });
    const cli = launch(world, ['run', 'Lead']);
    await reached.promise;
    cli.child.kill('SIGKILL');
    await cli.ended;
    const database = new Sqlite(join(world.home, 'cadre.db'));
    const last = "SELECT seq FROM events WHERE type = ? AND body ->> 'agentId' = 'general-1'";
    database.prepare(`DELETE FROM events WHERE seq > (${last})`).run(type);
    database.close();

    isResumed = true;
    const { runId, text } = eventsIn((await cadre(world, ['resume', '--last', '--json'])).stdout).at(-1);
    expect(text).toContain('Messages: 1');
    expect(Object.keys(world.view(runId).agents)).toEqual(['main', 'general-1']);
  },
);

test('a run has one owner; once that is killed, its command is gone and is not repeated', async () => {
  const world = await setUp(
    agents({
      *Lead() {
        return (yield task('general', 'Wait')).result;
      },
      *Wait() {
        const { results } = yield together(
          bash('echo begun >> log; timeout 100 sleep 100'),
          call('write', { path: 'late', content: '' }),
        );
        expect(results).toEqual([
          expect.stringContaining('outcome is unknown'),
          expect.stringContaining('nothing was done'),
        ]);
        return 'Recovered.';
      },
    }),
  );
  const first = launch(world, ['run', 'Lead']);
  await vi.waitUntil(() => existsSync(join(world.workspace, 'log')), 20_000);
  expect(await cadre(world, ['resume', '--last'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`process ${first.child.pid}`),
  });

  first.child.kill('SIGKILL');
  await first.ended;
  await nothingLeft(world);
  const [{ id, status }] = world.engine.listRuns(world.workspace);
  expect([status, world.view(id).working, world.view(id).agents['general-1'].status]).toEqual([
    'interrupted',
    false,
    'interrupted',
  ]);
  for (let times = 0; times < 2; times++)
    expect(await cadre(world, ['resume', id])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Recovered.'),
    });
  expect([world.read('log'), world.model.requests.length]).toEqual(['begun\n', 4]);
});

/** Runs the CLI with `folder` on a small disk of its own, and copies out what that holds at the end. */
function onSmallDisk(world, folder, script) {
  const steps = `cp -a "$DISK" "$DISK.0" && mount -t tmpfs -o size=3m disk "$DISK" && cp -a "$DISK.0/." "$DISK" && cd "$PWD"
    ${script}; cp -a "$DISK" "$DISK.end"`;
  return cadre(world, [], { within: ['unshare', '-rm', 'sh', '-c', `mkdir -p "$DISK"; ${steps}`, '-'], DISK: folder });
}

test('when the disk of its database fills, a run stops with the cause, and resumes with all that it recorded', async () => {
  const steps = Array.from({ length: 30 }, (_, n) => `${n}`);
  const world = await setUp(({ messages }) => {
    const done = messages.filter(({ role, text }) => role === 'tool' && !text.startsWith('Error')).length;
    const command = `grep -qsx ${done} log || echo ${done} >> log; seq 4000`;
    return done < steps.length ? bash(command) : 'Finished.';
  });
  const { stdout, stderr } = await onSmallDisk(
    world,
    world.home,
    `head -c 2200000 /dev/zero > "$DISK/filler"; "$@" run --json Work > ../first; echo "exit $?"
    rm "$DISK/filler"; mount -o remount,size=30m "$DISK"; "$@" resume --last`,
  );
  expect(stdout).toBe('exit 1\nFinished.\n');
  expect(stderr).toMatch(/^cadre: The disk that holds .*cadre\.db is full.*then resume/);
  expect(world.read('log').trim().split('\n')).toEqual(steps);

  const told = eventsIn(readFileSync(join(world.root, 'first'), 'utf8')).filter(({ seq }) => seq);
  const database = new Sqlite(`${world.home}.end/cadre.db`);
  const stored = database.prepare('SELECT body FROM events ORDER BY seq').pluck().all();
  database.close();
  expect(told.length).toBeGreaterThan(10);
  expect(told).toMatchObject(stored.slice(0, told.length).map((body) => JSON.parse(body)));
  expectSoundDatabase(`${world.home}.end`);
});

test("when the workspace's disk is full, an edit fails and leaves the file whole", async () => {
  const grow = call('edit', { path: 'a', old: 'start', new: 'x'.repeat(100_000) });
  const world = await setUp(({ result }) => result ?? grow, { files: { a: 'start and end\n' } });
  const { stdout } = await onSmallDisk(world, world.workspace, 'cat /dev/zero > filler; "$@" run Work');
  expect(stdout).toMatch(/no space|is full/i);
  expect(readFileSync(`${world.workspace}.end/a`, 'utf8')).toBe('start and end\n');
});
