import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cadre, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError, inOrder } from '../support/model.ts';
import { isRunning } from '../support/processes.ts';

const eventsIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('run prints the answer alone on standard output, and its progress beside it', async () => {
  const world = await setUp(
    agents({
      *'Make it'() {
        yield call('task', { agent: 'general', prompt: 'Write' });
        return 'Made it.';
      },
      *Write() {
        yield call('write', { path: 'a\u001b[2J', content: 'x\n' });
      },
    }),
  );
  const { code, stdout, stderr } = await cadre(world, ['run', 'Make', 'it']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'Made it.\n' });
  expect(stderr).toContain('general-1 │ ✓ write a\\u{1b}[2J +1 −0');
  expect(stderr).toMatch(/done · \d+ s · .+ tokens in, 80 out · cost unknown · cadre resume \w+/);
});

test('--json prints an event a line, ending with run.ended; the prompt may be piped in', async () => {
  const world = await setUp(inOrder(call('bash', { command: 'touch ran' }), 'Could not.'));
  const { code, stdout, stderr } = await cadre(world, ['run', '--json'], { input: 'Piped' });
  const events = eventsIn(stdout);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(events.at(-1)).toEqual({ type: 'run.ended', runId: events[0].runId, status: 'done', text: 'Could not.' });
  expect(events.every(({ type, runId }) => type && runId)).toBe(true);
  expect(world.model.requests[1]).toMatchObject({ task: 'Piped', result: expect.stringContaining('nobody to ask') });
});

test.each([
  [2, ['run', '--cwd', 'gone', 'Hi'], {}, /^cadre: The folder .*gone does not exist; create it or choose another.\n$/],
  [2, ['run', 'Hi'], { OPENAI_BASE_URL: '', OPENAI_API_KEY: '' }, /^cadre: There is no API key.*OPENAI_API_KEY.*\n$/],
  [2, ['run', 'Hi'], { OPENAI_BASE_URL: 'localhost' }, /^cadre: “localhost” is not an endpoint address/],
  [2, ['run', 'Hi'], { CADRE_MODEL: '', LANG: 'zh_CN.UTF-8' }, /^cadre: 尚未选择模型/],
  [2, ['run', '--agent', 'nobody', 'Hi'], {}, /no agent named “nobody”.*explore/],
  [2, ['run', '--max-turns', '0', 'Hi'], {}, /whole number/],
  [2, ['run'], {}, /message is empty/],
  [2, ['resume', '--last'], {}, /no chat to resume/],
  [2, ['resume', 'nothing'], {}, /no chat with the id nothing/],
  [1, ['run', 'Refuse'], {}, /^cadre: .* refused the API key/],
  [3, ['run', '--max-turns', '2', 'Loop'], {}, /limit of 2 steps/],
])('exit code %i for %j with %j', async (code, args, env, sentence) => {
  const world = await setUp(({ task }) => (task === 'Refuse' ? httpError(401) : call('list')));
  expect(await cadre(world, args, env)).toMatchObject({ code, stderr: expect.stringMatching(sentence) });
});

test('agents --json lists every agent in the fixed shape, and names a broken file apart', async () => {
  const files = {
    '.cadre/agents/a.md': '---\ndescription: Mine.\nmodel: m\ntools: [read, fly]\n---\n',
    '.cadre/agents/b.md': '---\n[\n---\n',
  };
  const world = await setUp(() => 'Unused.', { files });
  const { code, stdout, stderr } = await cadre(world, ['agents', '--json']);
  const file = join(world.workspace, '.cadre/agents/a.md');
  expect(code).toBe(0);
  expect(JSON.parse(stdout).at(-1)).toEqual({
    name: 'a',
    description: 'Mine.',
    builtin: false,
    file,
    model: 'm',
    maxTurns: null,
    tools: ['read'],
    warnings: [expect.stringContaining('“fly”')],
  });
  expect(stderr).toMatch(/b\.md was skipped because of line 2/);
});

const slow = call('bash', { command: 'echo $BASHPID >> pids; exec sleep 100' });
const startedPid = async (world) =>
  Number(await vi.waitUntil(() => existsSync(join(world.workspace, 'pids')) && world.read('pids'), 20_000));

test('Ctrl+C ends the run and its command, with 130', async () => {
  const world = await setUp(() => slow);
  const cli = launch(world, ['run', '--autonomy', 'auto', '--json', 'Wait']);
  const pid = await startedPid(world);
  cli.child.kill('SIGINT');
  const { code, stdout } = await cli.ended;
  expect([code, eventsIn(stdout).at(-1).status, isRunning(pid)]).toEqual([130, 'stopped', false]);
});

test('a run has one owner; once that is killed, nothing is left running and resume repeats nothing', async () => {
  const world = await setUp(
    agents({
      *Lead() {
        const { result } = yield call('task', { agent: 'general', prompt: 'Wait' });
        expect(result).toMatch(/outcome is unknown.*\nNext: Pass the id general-1/);
        yield call('task', { id: 'general-1', prompt: 'Go on' });
        return 'Recovered.';
      },
      *Wait() {
        const { results } = yield { calls: [...slow.calls, ...call('write', { path: 'late', content: '' }).calls] };
        expect(results).toEqual([
          expect.stringContaining('outcome is unknown'),
          expect.stringContaining('nothing was done'),
        ]);
      },
    }),
  );
  const first = launch(world, ['run', '--autonomy', 'auto', 'Lead']);
  const pid = await startedPid(world);
  expect(await cadre(world, ['resume', '--last'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`process ${first.child.pid}`),
  });

  first.child.kill('SIGKILL');
  await first.ended;
  await vi.waitUntil(() => !isRunning(pid), 10_000);
  const [{ id, status }] = world.engine.listRuns(world.workspace);
  expect([status, world.view(id).working, world.view(id).agents['general-1'].status]).toEqual([
    'interrupted',
    false,
    'interrupted',
  ]);
  for (let times = 0; times < 2; times++)
    expect(await cadre(world, ['resume', id])).toMatchObject({ code: 0, stdout: 'Recovered.\n' });
  expect(world.read('pids')).toBe(`${pid}\n`);
  expect(world.model.requests).toHaveLength(5);
});

test('on a terminal, requests are answered and the agent is steered by typing', async () => {
  const hold = Promise.withResolvers();
  const world = await setUp(
    inOrder(
      call('bash', { command: 'touch yes' }),
      call('bash', { command: 'touch no' }),
      { text: 'Nearly.\n', hold: hold.promise },
      'All done.',
    ),
  );
  const cli = launch(world, ['run', 'Work'], { onTerminal: true, TERM: 'xterm' });
  await cli.shows('touch yes');
  cli.child.stdin.write('y\r');
  await cli.shows('touch no');
  cli.child.stdin.write('use make\r');
  await cli.shows('Nearly.');
  cli.child.stdin.write('one more\r');
  await cli.shows('will read this');
  hold.resolve();
  const { code, stdout } = await cli.ended;
  expect([code, stdout.split('All done.').length - 1]).toEqual([0, 1]);
  expect(['yes', 'no'].map((name) => existsSync(join(world.workspace, name)))).toEqual([true, false]);
  expect(world.model.requests[2].result).toContain('use make');
  expect(world.model.requests[3].messages.at(-1).text).toBe('one more');
});
