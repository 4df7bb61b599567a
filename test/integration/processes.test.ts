import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { processesAt } from '../support/leftovers.ts';
import { call, inOrder } from '../support/model.ts';
import { processesMarked } from '../support/processes.ts';
import { bash, drive } from '../support/shell.ts';

const files = { 'a.txt': '' };
const proc = (args) => call('process', { id: 1, ...args });

/** Ids differ inside the sandbox, so a test knows its processes by how long they sleep. */
function sleepers() {
  const sleep = `sleep 100.${randomInt(1e8, 1e9)}`;
  const count = () => processesMarked(sleep).filter(({ command }) => command.startsWith('sleep')).length;
  const all = `timeout 100 ${sleep} & setsid ${sleep} & (setsid nohup ${sleep} >/dev/null 2>&1 &); (trap '' TERM; ${sleep}) &`;
  return { sleep, all, count, untilThereAre: (number) => vi.waitUntil(() => count() === number, 10_000) };
}

test('waits for a line, sends input, reads only what is new, and stops', async () => {
  const { sh, step, listed } = await drive({ files });
  const program = 'echo booting; sleep 0.2; echo login:; while read -r line; do echo "got $line"; done';
  expect(await sh(program, { until: 'login:' })).toBe('booting\nlogin:\n[Running in the background as process 1.]');
  expect(listed()).toEqual([{ id: 1, agentId: 'main', command: program, confined: true, ports: [] }]);
  expect(await step(proc({ input: '茶 $HOME\n', until: 'got' }))).toMatch(/^got 茶 \$HOME\n\[Running/);
  expect(await step(proc({ until: 'never', timeout: 0.1 }))).toMatch(/^\[The awaited text has not come yet/);
  expect(await step(proc({ id: 7 }))).toMatch(/no process 7[^]*Use one of: 1/);
  expect(await step(proc({ stop: true }))).toBe('[Stopped.]');
  expect(listed()).toEqual([]);
  expect(await step(proc({ input: 'late\n' }))).toContain('takes no input');
});

test('an earlier server on the port does not pass for the new one', async () => {
  const { sh } = await drive({ files });
  const serve = `node -e "require('net').createServer().listen(5173)"`;
  expect(await sh(serve, { until: 5173 })).toContain('process 1, listening on 5173');
  expect(await sh(`sleep 0.3; ${serve}`, { until: 5173 })).toMatch(
    /EADDRINUSE[^]*Process 1 already listens[^]*Exit code 1/,
  );
});

test('a wait for a port ends when the command fails, or when its time is up', async () => {
  const { sh } = await drive({ files });
  expect(await sh('echo no config; exit 1', { until: 5173 })).toBe('no config\n[Exit code 1.]');
  expect(await sh('cat', { until: 5173, timeout: 0.1 })).toMatch(/Nothing listens on port 5173 yet[^]*process 1/);
});

test('a command that kills all it can see leaves the next one working', async () => {
  const { sh } = await drive({ files });
  // Only in a cell of its own, whose first process is the keeper.
  await sh('grep -q KEEPER /proc/1/cmdline && kill -9 -1');
  expect(await sh('curl -s http://shop.test/')).toContain('The sandbox blocked shop.test');
});

describe.each([
  ['in the sandbox', true],
  ['without a sandbox', false],
])('%s', (_, enabled) => {
  const start = (sandbox) =>
    drive({ files, settings: { sandbox: { enabled, ...sandbox } }, turn: { allowUnsandboxed: true } });

  test('a command that leaves a daemon returns at once; it outlives the turn, and the user can stop it', async () => {
    const { sleep, count, untilThereAre } = sleepers();
    const { sh, step, endTurn, engine, runId, listed } = await start();
    const daemon = `setsid sh -c 'until [ -e speak ]; do sleep 0.05; done; echo later; exec ${sleep}' &`;
    expect(await sh(daemon)).toBe('[Running in the background as process 1.]');
    await endTurn();
    expect(await sh('touch speak; echo mine')).toBe('mine');
    expect(await step(proc({ until: 'later' }))).toMatch(/^later/);
    await untilThereAre(1);
    engine.stopProcess(runId, listed()[0].id);
    await vi.waitUntil(() => listed().length === 0, 10_000);
    expect(count()).toBe(0);
  });

  test('a command that runs out of time ends with all that it started, and with nothing else', async () => {
    const [late, other] = [sleepers(), sleepers()];
    const { sh } = await start();
    await sh(`${other.sleep} &`);
    expect(await sh(`echo begun; ${late.all} wait`, { timeout: 0.5 })).toMatch(/^begun\nError: Stopped after 0.5 s/);
    await late.untilThereAre(0);
    expect(other.count()).toBe(1);
  });

  test('a command that kills its shell leaves nothing', async () => {
    const { sleep, untilThereAre } = sleepers();
    const { sh } = await start();
    expect(await sh(`setsid ${sleep} & sleep 0.1; kill -9 $$`)).toContain('It was killed');
    await untilThereAre(0);
  });

  test('a command that takes too much memory is stopped', async () => {
    const { sh } = await start({ memoryMegabytes: 100 });
    const hog = 'timeout 50 node -e "kept = Buffer.alloc(2e8, 1); setInterval(() => kept, 1000)"';
    expect(await sh(hog)).toContain('more than 100 MB of memory');
  });

  test('everything ends with the run', async () => {
    const { all, count, untilThereAre } = sleepers();
    const { sh, engine } = await start();
    await sh(all);
    await untilThereAre(4);
    await engine.close();
    expect(count()).toBe(0);
  });

  test('everything ends when Cadre is killed', async () => {
    const { all, sleep, untilThereAre } = sleepers();
    const script = inOrder(bash(all), bash(`${all} ${sleep}`));
    const world = await setUp(script, { files, settings: { sandbox: { enabled } } });
    const { child } = launch(world, ['run', '--autonomy', 'auto', '--allow-unsandboxed', 'Work']);
    await untilThereAre(9);
    child.kill('SIGKILL');
    await untilThereAre(0);
    await vi.waitFor(() => expect(processesAt(world.root)).toEqual([]), 10_000);
    await vi.waitFor(() => expect(readdirSync(world.workspace)).toEqual(['a.txt']), 10_000);
  });
});
