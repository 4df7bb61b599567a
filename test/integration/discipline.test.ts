import { expect, test, vi } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call, inOrder, together } from '../support/model.ts';

const bash = (command) => call('bash', { command });
const write = call('write', { path: 'a', content: 'x' });
const task = (prompt) => call('task', { agent: 'general', prompt });
const NO_TESTS = 'echo "Ran 0 tests in 0.000s"';

test.each([
  [undefined, 'changed nothing', [call('list')]],
  ['none', 'only wrote', [write]],
  ['none', 'only looked afterwards', [write, bash('cat a; git status')]],
  ['none', 'wrote again after its test', [bash('sh pass'), bash('echo x > a')]],
  ['none', 'ran no tests', [write, bash('sh empty')]],
  ['none', 'hid the exit code', [write, bash('sh fail 2>&1 | tail -5')]],
  ['none', 'ignored the exit code', [write, bash('sh fail || true')]],
  ['none', 'only installed and asked for a version', [write, bash('python3 -m venv --help'), bash('node --version')]],
  [
    'none',
    'ran out of time after a pass',
    [write, bash('sh pass'), call('bash', { command: 'sleep 9', timeout: 0.1 })],
  ],
  [
    'none',
    'only saw a process end',
    [write, call('bash', { command: 'echo on; read -r', until: 'on' }), call('process', { id: 1, input: '\n' })],
  ],
  ['failed', 'piped a report of failure', [write, bash('sh report 1 | tail; echo done')]],
  ['failed', 'piped a failure under pipefail', [write, bash('set -o pipefail; sh fail | tail')]],
  ['passed', 'piped a report of success', [write, bash('sh report 0 | tail')]],
  ['passed', 'went on after a pass', [write, bash('cd . && (sh pass) && echo fine')]],
  ['failed', 'saw its test fail', [write, bash('sh fail')]],
  ['passed', 'saw its test pass', [write, bash('sh fail'), bash('sh pass')]],
])('checked is %s for a turn that %s, whatever it claims', async (checked, _, steps) => {
  const { run } = await setUp(inOrder(...steps, 'All tests pass.'), {
    files: { pass: '', fail: 'exit 1', empty: NO_TESTS, report: 'echo "$1 failed, 2 passed"' },
  });
  expect((await run('Work')).checked).toBe(checked);
});

test('a check that runs no tests does not pass', async () => {
  const { run, model } = await setUp(() => 'Done.');
  expect(await run('Work', { check: NO_TESTS })).toMatchObject({
    status: 'failed',
    problem: { code: 'checkRanNoTests' },
  });
  expect(model.requests[1].messages.at(-1).text).toContain('ran no tests');
});

test('a package with no tests beside one with coverage does not fail a check', async () => {
  const { run } = await setUp(() => 'Done.');
  const check = String.raw`printf '? a [no test files]\nok  b 0.1s coverage: 80.0%% of statements\n'`;
  expect((await run('Work', { check })).status).toBe('done');
});

test('a failed check says why the sandbox stood in its way', async () => {
  const { run, model } = await setUp(() => 'Done.', { files: { a: '' } });
  await run('Work', { check: 'touch .cadre/x' });
  expect(model.requests[1].messages.at(-1).text).toContain('[In the sandbox you can write only');
});

test('a resumed turn keeps its check', async () => {
  const { run, engine } = await setUp(inOrder(call('list'), 'Not yet.', 'Done.'));
  const { runId, status } = await run('Work', { check: 'false', maxSteps: 1 });
  expect([status, (await (await engine.resume(runId)).ended).problem.code]).toEqual(['limit', 'checkFailed']);
});

test('an empty report gets one retry, and a second ends the turn', async () => {
  const { run, model } = await setUp((request) => (request.task === 'Lead' ? task('Part') : '...'));
  expect(await run('Lead')).toMatchObject({ status: 'failed', problem: { code: 'emptyReports' } });
  const asked = model.requests.filter((request) => request.task === 'Lead');
  expect(asked.map(({ result }) => result)).toEqual([undefined, expect.stringContaining('smaller')]);
});

test('verified facts go into later delegations; the report and unfounded claims do not', async () => {
  const { run, model } = await setUp(
    agents({
      *Lead() {
        yield task('Look');
        yield task('Guess');
        yield task('Build');
      },
      *Look() {
        yield bash('echo x > made');
        return 'A LONG STORY\n\n**Verified:**\n- The port is 8080.\n\nOpen:\n- The tests.';
      },
      *Guess() {
        yield 'Verified:\n- IT IS FINE';
      },
      *Build() {
        yield 'Built.';
      },
    }),
  );
  await run('Lead');
  const { task: given } = model.requests.find((request) => request.task.startsWith('Build'));
  expect(given).toContain('The port is 8080.');
  expect(given).not.toMatch(/LONG STORY|IT IS FINE|The tests/);
  expect(model.requests.find(({ result }) => result?.includes('LONG STORY')).result).toContain('[It changed: made]');
});

test.each([
  ['goes on twice at most', () => call('list'), 7],
  [
    'may stop',
    ({ messages }) => (messages.at(-1).role === 'user' && messages.length > 1 ? 'Enough.' : call('list')),
    3,
  ],
])('with autoRethink an agent at its limit %s', async (_, script, requests) => {
  const files = { '.cadre/agents/keen.md': '---\ntools: [list]\nmaxTurns: 2\nautoRethink: true\n---\n' };
  const { run, model } = await setUp(script, { files });
  expect([(await run('Work', { agent: 'keen' })).status, model.requests.length]).toEqual(['limit', requests]);
});

test('a command that keeps failing in the same way ends the turn', async () => {
  const { run } = await setUp(() => bash('exit 2'));
  expect((await run('Work')).problem.code).toBe('repeatedFailure');
});

test("the spend limit covers the subagents' work, and asks once for all of them", async () => {
  const answers = [{ kind: 'allow', scope: 'once' }, { kind: 'refuse' }];
  const respond = vi.fn(() => answers.shift());
  const usage = { input: 1_000_000, output: 0 };
  const settings = { prices: { scripted: { input: 1, output: 0 } }, limits: { dollars: 5 } };
  const script = (request) => ({
    usage,
    ...(request.task === 'Lead' ? together(task('One'), task('Two')) : call('list')),
  });
  const { run, view } = await setUp(script, { settings, respond });
  const { runId, status, problem } = await run('Lead');
  expect([status, problem.code, respond.mock.calls.length]).toEqual(['limit', 'dollarsLimit', 2]);
  // Each allowance can be passed by the one reply that was already on its way.
  expect(view(runId).spend.cost).toBeLessThanOrEqual(12);
});

test('the time limit stops the whole tree', async () => {
  const script = (request) => (request.task === 'Lead' ? task('Slow') : bash('sleep 0.2'));
  const { run } = await setUp(script, { settings: { limits: { minutes: 0.01 } } });
  expect(await run('Lead')).toMatchObject({ status: 'limit', problem: { code: 'minutesLimit' } });
});
