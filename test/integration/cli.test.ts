import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cadre, eventsIn, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { processesAt } from '../support/leftovers.ts';
import { agents, call, httpError, inOrder } from '../support/model.ts';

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
  expect(stderr).toMatch(/done · not checked · \d+ s · .+ tokens in, 80 out · cost unknown · cadre resume \w+/);
});

test('--json prints an event a line, ending with run.ended; the prompt may be piped in', async () => {
  const world = await setUp(inOrder(call('bash', { command: 'rm a' }), 'Could not.'));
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
  [2, ['run', 'Hi'], { CADRE_MODEL: '', LANG: 'zh_CN.UTF-8' }, /^cadre: 还没有选择模型/],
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
    format: 'cadre',
    file,
    model: 'm',
    maxTurns: null,
    tools: ['read'],
    warnings: [expect.stringContaining('“fly”')],
  });
  expect(stderr).toMatch(/b\.md was skipped because of line 2/);
});

test('what is piped in is added to the prompt', async () => {
  const world = await setUp(() => 'Seen.');
  await cadre(world, ['run', 'Review'], { within: ['sh', '-c', 'echo +line | "$@"', '-'] });
  expect(world.model.requests[0].task).toBe('Review\n\n+line\n');
});

test('wrong usage under --json still ends with run.ended', async () => {
  const { code, stdout } = await cadre(await setUp(() => 'Unused.'), ['run', '--json', '--autonomy', 'all', 'Hi']);
  expect([code, eventsIn(stdout)]).toMatchObject([2, [{ type: 'run.ended', text: expect.stringContaining('all') }]]);
});

test('proposals are shown whole, and applied only by the user', async () => {
  const script = inOrder(
    call('edit', { path: 'a', old: 'one', new: 'two' }),
    call('bash', { command: 'cp a b' }),
    'So.',
  );
  const world = await setUp(script, { files: { a: 'one\n' } });
  const { stderr } = await cadre(world, ['run', '--autonomy', 'suggest', 'Change']);
  expect(stderr).toMatch(/-one\n {2}\+two\n[^]*cp a b[^]*cadre apply \w+/);
  expect(world.read('a')).toBe('one\n');
  expect((await cadre(world, ['apply', '--last'])).code).toBe(0);
  expect(world.read('b')).toBe('two\n');
  expect(await cadre(world, ['apply', '--last'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no proposal left'),
  });
});

test("a folder's wider settings wait for cadre trust", async () => {
  const files = { '.cadre/settings.jsonc': '{ "autonomy": "auto" }', a: '' };
  const world = await setUp(({ results }) => (results.length > 0 ? 'Tried.' : call('bash', { command: 'rm a' })), {
    files,
  });
  expect((await cadre(world, ['run', 'Delete'])).stderr).toMatch(/“autonomy” in .* is ignored until you trust/);
  expect(existsSync(join(world.workspace, 'a'))).toBe(true);
  expect((await cadre(world, ['trust'])).stdout).toContain('autonomy = "auto"');
  await cadre(world, ['run', 'Delete']);
  expect(existsSync(join(world.workspace, 'a'))).toBe(false);
});

test('Ctrl+C ends the run and its command, with 130', async () => {
  const world = await setUp(() => call('bash', { command: 'touch begun; sleep 100' }));
  const cli = launch(world, ['run', '--json', 'Wait']);
  await vi.waitUntil(() => existsSync(join(world.workspace, 'begun')), 20_000);
  cli.child.kill('SIGINT');
  const { code, stdout } = await cli.ended;
  expect([code, eventsIn(stdout).at(-1).status]).toEqual([130, 'stopped']);
  await vi.waitFor(() => expect(processesAt(world.root)).toEqual([]), 10_000);
});

test('on a terminal, requests are answered and the agent is steered by typing', async () => {
  const [typing, hold] = [Promise.withResolvers(), Promise.withResolvers()];
  const world = await setUp(
    inOrder(
      { text: 'Starting', ...call('bash', { command: 'rm yes' }), hold: typing.promise },
      call('bash', { command: 'rm no' }),
      { text: 'Nearly.\n', hold: hold.promise },
      call('bash', { command: 'rm unanswered' }),
      'All done.',
    ),
    { files: { yes: '', no: '', unanswered: '' } },
  );
  const cli = launch(world, ['run', 'Work'], { onTerminal: true, TERM: 'xterm' });
  await cli.shows('Starting');
  cli.child.stdin.write('half a ');
  await cli.shows('half a ');
  typing.resolve();
  await cli.shows('may delete');
  cli.child.stdin.write('a\r');
  await cli.shows('rm no');
  cli.child.stdin.write('use make\r');
  await cli.shows('Nearly.');
  cli.child.stdin.write('thought\r');
  await cli.shows('will read this');
  cli.child.stdin.write('\u0004');
  hold.resolve();
  expect((await cli.ended).code).toBe(0);
  expect(['yes', 'no', 'unanswered'].map((name) => existsSync(join(world.workspace, name)))).toEqual([
    false,
    true,
    true,
  ]);
  expect(world.model.requests[2].result).toContain('use make');
  expect(world.model.requests[3].messages.at(-1).text).toBe('half a thought');

  expect((await cadre(world, ['grants'])).stdout).toBe('1\tcommand\trm yes\n');
  expect((await cadre(world, ['grants', '--revoke', '1'])).stdout).toContain('Nothing is always allowed');
});
