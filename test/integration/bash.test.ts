import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { call } from '../support/model.ts';
import { isRunning } from '../support/processes.ts';

const bash = (command, more) => call('bash', { command, ...more });
const untilEnded = (pid) => vi.waitUntil(() => !isRunning(pid), 10_000);

test('gives both outputs in order, and the exit code', async () => {
  const { make, workspace } = await setUpCalls();
  const results = await make(
    bash('echo one; echo two >&2; echo 三 > /dev/stderr; exit 7'),
    bash("cat <<'END'\n$HOME 'quoted' \\n\nEND"),
    bash("printf '\\033[31mred\\033[0m\\n10%%\\r100%%\\r\\n'"),
    bash('read line; echo "no input: $?"'),
    bash('cd /; export LEFT=over'),
    bash('echo "$PWD[$LEFT]"'),
    bash('if then'),
    bash('kill -9 $$'),
    bash("printf 'a\\0b\\0'"),
  );
  expect(results.map(({ text }) => text)).toEqual([
    'one\ntwo\n三\n[Exit code 7.]',
    "$HOME 'quoted' \\n",
    'red\n100%',
    'no input: 1',
    '[Exit code 0, no output.]',
    `${workspace}[]`,
    expect.stringMatching(/syntax error[^]*Exit code [12]/),
    '[Its shell was killed.]',
    'a\0b\0',
  ]);
});

test('a command that runs out of time is ended with its children, even if it ignores being asked', async () => {
  const { one } = await setUpCalls();
  const { text, failure } = await one(bash('trap "" TERM; sleep 100 & echo $!; wait', { timeout: 1 }));
  expect({ failure, text }).toEqual({
    failure: 'timeout',
    text: expect.stringMatching(/^\d+\nError: Stopped after 1 s/),
  });
  await untilEnded(Number.parseInt(text));
});

test('long output is cut in the middle, and kept whole in a file that the agent may search', async () => {
  const { one, engine, model } = await setUpCalls();
  const { text, runId } = await one(bash("seq -f '行%.0f' 500000"));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(30_000);
  expect(text).toMatch(/^行1\n[^\uFFFD]+行500000$/);
  const [, file] = /The whole is in (.+): use/.exec(text);
  expect(readFileSync(file, 'utf8').split('\n')).toHaveLength(500_001);
  expect(model.requests[0].system).toContain(join(file, '..'));
  await engine.deleteRun(runId);
  expect(statSync(file, { throwIfNoEntry: false })).toBeUndefined();
});

test.each([
  [
    'background',
    bash('echo $BASHPID; while sleep 0.05; do [ -e speak ] && echo later && rm speak; done', { background: true }),
  ],
  ['&', bash('(while sleep 0.05; do [ -e speak ] && echo later && rm speak; done) & echo $!')],
])('a server started with %s outlives its turn, logs to a file, and can be stopped', async (_, start) => {
  const { one, engine, view } = await setUpCalls();
  const { text, runId } = await one(start);
  const pid = Number.parseInt(text);
  const [, log] = /Its output goes to (.+); stop/.exec(text);
  expect((await one(bash('touch speak; sleep 0.2; echo mine'))).text).toBe('mine');
  await vi.waitUntil(() => readFileSync(log, 'utf8').includes('later'), 10_000);

  const [listed] = view(runId).processes;
  engine.stopProcess(runId, listed.id);
  await untilEnded(pid);
  await vi.waitUntil(() => view(runId).processes.length === 0, 10_000);
});

test('the agent can stop a server as it was told, and the rest end with Cadre', async () => {
  const { one, engine, view } = await setUpCalls();
  const [first, second] = [await one(bash('sleep 100 & echo $!')), await one(bash('sleep 100 & echo $!'))];
  await one(bash(/stop it with: (.+)\]/.exec(first.text)[1]));
  await vi.waitUntil(() => view(first.runId).processes.length === 0, 10_000);
  expect(isRunning(Number.parseInt(second.text))).toBe(true);
  await engine.close();
  expect(isRunning(Number.parseInt(second.text))).toBe(false);
});

test('a background command that fails at once says so', async () => {
  const { one } = await setUpCalls();
  expect((await one(bash('echo port in use; exit 1', { background: true }))).text).toBe('port in use\n[Exit code 1.]');
});

test('with no bash, the remedy is given', async () => {
  const { one } = await setUpCalls({ env: { PATH: '/nowhere' } });
  expect(await one(bash('true'))).toMatchObject({
    problem: { code: 'noShell' },
    text: expect.stringContaining('install it'),
  });
});

test('the key reaches no command, no model and no file of Cadre', async () => {
  const key = 'sk-live-0123456789abcdefghij';
  const files = { '.env': `KEY=${key}\nPORT=1\n` };
  const { make, one, model, home, engine, events, read, run } = await setUpCalls({
    key,
    files,
    env: { COPY: `Bearer ${key}`, KEPT: 'yes' },
  });
  const [env, , shown] = await make(
    bash('env'),
    bash('yes $(head -1 .env) | head -30000'),
    call('read', { path: '.env' }),
  );
  expect(env.text).toContain('KEPT=yes');
  expect(env.text).not.toMatch(/OPENAI_API_KEY|COPY/);
  expect((await one(call('write', { path: '.env', content: shown.text }))).text).toContain('would destroy the key');
  await one(call('edit', { path: '.env', old: 'PORT=1', new: 'PORT=2' }));
  expect(read('.env')).toBe(`KEY=${key}\nPORT=2\n`);
  await run(`My key is ${key}`);

  await engine.close();
  const stored = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = [
    JSON.stringify(events),
    ...model.requests.map(({ raw }) => raw),
    ...stored.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')),
  ];
  expect(stored.length).toBeGreaterThan(1);
  expect(everything.filter((text) => text.includes(key))).toHaveLength(0);
});
