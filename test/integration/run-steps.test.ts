import { createCanvas } from '@napi-rs/canvas';
import { expect, test } from 'vitest';
import { marksOf } from '../../shared/step-text.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { agents, call, httpError, inOrder, together } from '../support/model.ts';
import { fixtureServer, mcpFile } from '../support/outside.ts';
import { visit } from '../support/pages.ts';
import { withDatabase } from '../support/records.ts';

const AT_ONCE = { 'retry-after-ms': '1' };

/** Every request of the run as rebuilt, in the order in which it was made, with its images put back. */
async function rebuilt(engine, runId) {
  const { steps } = await engine.readTimeline(runId);
  const calls = steps.filter(({ kind }) => /model|compaction|consultation/.test(kind)).sort((a, b) => a.id - b.id);
  const details = await Promise.all(calls.map(({ id }) => engine.readStep(runId, id)));
  const dataOf = (_, id) => {
    const { mediaType, bytes } = engine.readImage(id);
    return `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`;
  };
  return details.map(({ sent }) => JSON.stringify(JSON.parse(sent.body.replace(/cadre:image\/([\w-]+)/g, dataOf))));
}

test.each(['chat', 'responses'])('each request over the %s API is rebuilt exactly', async (api) => {
  let steps = 0;
  const refused = new Set();
  function script(request) {
    const { task, body, messages } = request;
    if (task.startsWith('<transcript>')) return 'SUMMARY';
    if (task.startsWith('Look')) return request.result ? 'Seen.' : call('list');
    if (task.includes('one that counts'))
      return JSON.stringify({ name: 'counter', description: 'Counts.', tools: ['list'], instructions: 'Count.' });
    if (messages.some(({ images }) => images.length > 0)) return (refused.add(request), httpError(400));
    const last = messages.at(-1).text;
    if (last === 'Fail') return httpError(400);
    if (body.tool_choice === 'none' || /^(Forget|After)/.test(last)) return 'Words.';
    const replies = [
      call('task', { agent: 'explore', prompt: 'Look' }),
      call('generate_agent', { request: 'one that counts' }),
      { reasoning: 'Hm.', ...together(call('bash', { command: 'sleep 0.05' }), call('list', '{broken')) },
    ];
    return replies[steps++] ?? call('read', { path: 'a.txt' });
  }
  const files = {
    '.cadre/agents/long.md':
      '---\nname: long\ndescription: Long.\ntools: [task, generate_agent, bash, list, read]\nsummaryWindowSize: 8\n---\n',
    'a.txt': 'A',
  };
  const { engine, model, run, view, workspace } = await setUp(script, {
    files,
    settings: { endpoint: { api } },
    respond: () => ({ kind: 'allow', scope: 'once' }),
  });
  const { runId, status } = await run('Work on @a.txt', { agent: 'long', maxSteps: 9 });
  expect(status).toBe('limit');
  const say = async (text) => (await engine.send(runId, { text })).ended;
  await say('Forget this');
  await engine.undo(runId, { kind: 'turn', turn: view(runId).turn.seq, what: 'conversation' });
  await say('After the undo');
  await say('Fail');
  expect(await rebuilt(engine, runId)).toEqual(model.requests.splice(0).map(({ raw }) => raw));
  const { steps: rows } = await engine.readTimeline(runId);
  expect(rows.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['compaction', 'consultation']));
  expect(rows.filter(({ marks }) => marks.includes('undone')).map(({ summary }) => summary)).toEqual([
    'Forget this',
    'Words.',
    'Words.',
  ]);

  const blind = await engine.start(workspace, {
    text: 'After all',
    images: [createCanvas(2, 2).toBuffer('image/png')],
  });
  await blind.ended;
  expect(await rebuilt(engine, blind.runId)).toEqual(
    model.requests.filter((each) => !refused.has(each)).map(({ raw }) => raw),
  );
});

test('requests with rules, skills, servers and memory are rebuilt exactly after all of those have changed', async () => {
  const homeFiles = {
    'AGENTS.md': 'Be brief.',
    'skills/count/SKILL.md': '---\nname: count\ndescription: Counts sheep.\n---\nCount slowly.',
    ...mcpFile({ flock: fixtureServer() }),
  };
  const files = { 'src/AGENTS.md': 'Use tabs.', 'src/a.txt': 'A' };
  const calls = [
    call('memory', { fact: 'The sheep live in the barn.' }),
    call('skill', { name: 'count' }),
    call('read', { path: 'src/a.txt' }),
    call('mcp', { action: 'search', query: 'echo' }),
  ];
  const { engine, model, run, home, workspace } = await setUp(() => calls.shift() ?? 'Done.', { files, homeFiles });
  const first = await run('Look around');
  const second = await run('Where do the sheep live?');
  expect(model.requests.at(-1).raw).toContain('in the barn');
  for (const text of ['Be brief.', 'Count slowly.', 'Use tabs.', 'flock/echo'])
    expect(model.requests.at(-2).raw).toContain(text);

  writeFiles(home, { 'AGENTS.md': 'Be long.', ...mcpFile({}) });
  writeFiles(workspace, { 'src/AGENTS.md': 'Use spaces.' });
  await (
    await engine.send(second.runId, { text: 'And /count @src/a.txt' })
  ).ended;
  expect([...(await rebuilt(engine, first.runId)), ...(await rebuilt(engine, second.runId))]).toEqual(
    model.requests.map(({ raw }) => raw),
  );
});

test('the timeline nests agents, adds up, and marks retries, empty reports and repeats', async () => {
  const check = call('bash', { command: 'cat n; exit 1' });
  const script = agents({
    *Go() {
      yield httpError(503, {}, AT_ONCE);
      yield { ...call('task', { agent: 'explore', prompt: 'Look' }), usage: { input: 1000, cached: 600 } };
      yield check;
      yield call('write', { path: 'n', content: '2' });
      yield check;
      yield check;
    },
    Look: () => '...',
  });
  const { engine, run, view, home } = await setUp(script, {
    settings: { prices: { scripted: { input: 1, output: 0 } } },
  });
  const { runId } = await run('Go');
  const { steps, spend } = await engine.readTimeline(runId, 'CAT');
  const shown = steps.filter((step) => step.kind !== 'model' || step.marks.length > 0 || step.depth > 1);
  expect(shown.map((step) => [step.depth, step.name, ...marksOf(step)].join(' '))).toEqual([
    '0 user',
    '0 default',
    '1 scripted retried',
    '1 task failed',
    '1 parent',
    '1 explore-1 empty',
    '2 scripted',
    '1 bash failed',
    '1 write',
    '1 bash failed',
    '1 bash failed repeated',
  ]);
  expect(steps.filter(({ matches }) => matches).map(({ name }) => name)).toEqual(['bash', 'bash', 'bash']);
  expect([spend, steps[1].spend]).toEqual([view(runId).spend, view(runId).spend]);
  expect(steps[2].spend).toMatchObject({ input: 1000, cacheRead: 600, cost: 0.001 });
  expect(await engine.readStep(runId, steps[2].id)).toMatchObject({ retries: [{ attempt: 1 }], sent: { exact: true } });
  expect((await engine.readStep(runId, shown.at(-1).id)).result.text).toContain('2');

  withDatabase(home, (database) => database.exec("UPDATE events SET body = json_remove(body, '$.setup')"));
  expect((await engine.readStep(runId, steps[2].id)).sent.exact).toBe(false);
});

test("a team's command stands under its step", async () => {
  const files = { '.cadre/teams/t.yaml': 'name: t\nsteps:\n  - { id: gate, run: exit 3 }\n' };
  const { engine, run } = await setUp(() => '', { files });
  const { steps } = await engine.readTimeline((await run('Go', { team: { name: 't' } })).runId);
  expect(steps.slice(2, 4)).toMatchObject([
    { kind: 'agent', name: 'gate-1', depth: 1, marks: [] },
    { kind: 'tool', summary: 'exit 3', depth: 2, status: 'failed' },
  ]);
});

test(
  'dropped screenshots are rebuilt as they were sent, and a typed password is in no export, row or search',
  { tags: 'long' },
  async () => {
    const form = '<label>City <input></label><label>Word <input type=password></label>';
    const { engine, model, go, events } = await visit(form, { respond: () => ({ kind: 'allow', scope: 'once' }) });
    await go('type', { label: 'Word', text: 'correct horse' });
    await go('fill', {
      fields: [
        { label: 'City', text: 'Lisbon' },
        { label: 'Word', text: 'q"7' },
      ],
    });
    await go('evaluate', { code: '"correct horse".length' });
    for (let shot = 0; shot < 10; shot++) await go('screenshot');
    const [{ runId }] = events;
    const requests = await rebuilt(engine, runId);
    expect(requests).toEqual(model.requests.slice(0, requests.length).map(({ raw }) => raw));
    expect(requests.at(-1).match(/data:image/g).length).toBeLessThan(5);

    const exported = (await engine.runAsJsonLines(runId)).join('\n');
    expect(exported).toContain('Lisbon');
    expect(exported).not.toMatch(/horse|q\\*"7/);
    const typing = (await engine.readTimeline(runId)).steps.filter(({ summary }) => /^(type|fill)/.test(summary));
    expect(typing.map(({ summary }) => summary)).toEqual(['type ••••', 'fill']);
  },
);

test('an export has no key or token, and keeps the rest', async () => {
  const secrets = {
    'DB_PASSWORD=%': 'plainword',
    '{ "apiKey": "%" }': 'abc123def',
    'token: %': 'tok4nvalue',
    'Authorization: Bearer %': 'abcdefgh12345678',
    'postgres://me:%@db/shop': 'pw4db',
    'https://a.test/?x=1&access_token=%&y=2': 'zzz111yyy',
    'mysql --password %': 'my5qlpw',
    'curl -u me:% a.test': 'curlpw',
    'the password is %': 'Hunter22',
    '密码是%。': 'Mima2024',
    'github %': `ghp_${'a1'.repeat(18)}`,
    'aws %': `AKIA${'A1'.repeat(8)}`,
    'jwt %': `eyJ${'a'.repeat(12)}.eyJ${'b'.repeat(12)}.sig`,
    'base64 %': 'q7Zp2LxV9mKd4/RtY8wNc3BhF6sJg1/EaUq7Zp2Lx',
    'bare %': 'q7Zp2LxV9mKd4RtY8wNc3BhF6sJg1EaU',
    '-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----': 'keymaterial',
    'postgres://me:p@%@db/shop': 'ss1word',
    'https://%@git.test/a': '0123456789abcdef0123456789abcdef',
    'MAIL_PASSWORD=a&%': 'b;tail',
    '  POSTGRES_PASSWORD: %': 'lowercase',
    '- name: DB_PASSWORD\n  value: %': 'Kube1pw',
    '<password>%</password>': 'mavenpw',
    "'password' => '%',": 'phparray',
    "define('DB_PASSWORD', '%');": 'Word9press',
    'password := "%"': 'golangpw',
    'const password: string = "%"': 'typedpw',
    'os.environ["API_KEY"] = "%"': 'pythonkey',
    '{\\"password\\":\\"%\\"}': 'escapedpw',
    'ENV API_TOKEN %': 'docker123',
    '"auth": "%"': 'dXNlcjpwYXNzd29yZA',
    'mysql -uroot -p% shop': 'gluedpw',
    'from the environment %': 'env-value-77',
  };
  const kept = [
    'const token = readToken(file);',
    'password: string',
    'tokens.map((token) => token.id)',
    '{ token: next, password: typed }',
    '3b0e4ed5a1c94f0e8d7b6a5c4d3e2f1a0b9c8d7e',
    'max_tokens=4096',
    'useVeryLongDescriptiveHookName2ForCharts',
  ];
  const content = [...Object.entries(secrets).map(([line, secret]) => line.replace('%', secret)), ...kept].join('\n');
  const script = inOrder(call('write', { path: 'a', content }), call('read', { path: 'a' }), 'I used abc123def.');
  const { engine, run, env, root } = await setUp(script, {
    env: { SHOP_SECRET: 'env-value-77' },
    settings: { endpoint: { api: 'responses' } },
  });
  const { runId } = await run(`Use Hunter22 and ${env.OPENAI_API_KEY}`);
  const lines = await engine.runAsJsonLines(runId);
  for (const secret of [...Object.values(secrets), env.OPENAI_API_KEY])
    expect(
      lines.filter((line) => line.includes(secret)),
      secret,
    ).toEqual([]);
  const records = lines.map((line) => JSON.parse(line));
  const written = JSON.parse(records.find(({ type }) => type === 'model.replied').message.calls[0].arguments);
  expect(written.content.split('\n').slice(-kept.length)).toEqual(kept);
  expect(records.slice(1).map(({ seq }) => seq)).toEqual(engine.readRun(runId).events.flatMap(({ seq }) => seq ?? []));
  await expect(engine.exportRun(runId, `${root}/no/such/folder`)).rejects.toThrow('runNotExported');
});
