import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { setUp } from '../support/engine.ts';
import { call } from '../support/model.ts';
import { bash } from '../support/shell.ts';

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
    expect.stringMatching(/line 1: syntax error[^]*Exit code [12]/),
    '[It was killed.]',
    'a\0b\0',
  ]);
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

test("an agent's own variables reach its commands as they are written", async () => {
  const homeFiles = {
    'agents/builder.md': `---\ntools: [bash]\nenv: { BOARD: "it's $(a) b", API_TOKEN: own }\n---\nBuild.`,
  };
  const { one } = await setUpCalls({ homeFiles, turn: { agent: 'builder' } });
  expect((await one(bash('echo "$BOARD, $API_TOKEN"'))).text).toBe("it's $(a) b, own");
});

test('commands that name the same lock take turns, across runs', async () => {
  const { run, read } = await setUp(
    ({ results }) =>
      results.length > 0 ? 'Done.' : bash('echo in >> log; sleep 0.3; echo out >> log', { lock: 'build' }),
    { files: { log: '' } },
  );
  await Promise.all([run('One'), run('Two')]);
  expect(read('log')).toBe('in\nout\nin\nout\n');
});

test('with no bash, the remedy is given', async () => {
  const { one } = await setUpCalls({ env: { PATH: '/nowhere' }, turn: { allowUnsandboxed: true } });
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
  const [, written] = await make(call('read', { path: '.env' }), call('write', { path: '.env', content: shown.text }));
  expect(written.text).toContain('would destroy the key');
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
