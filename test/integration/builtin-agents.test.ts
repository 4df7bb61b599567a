import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call } from '../support/model.ts';

test('each built-in agent says what it does not handle and how to report, and has no more rights than its job needs', async () => {
  const { engine, workspace } = await setUp(() => '');
  const all = (await engine.listAgents(workspace)).agents;
  expect(all).toHaveLength(12);
  for (const { notFor, instructions, warnings } of all)
    expect([Boolean(notFor), /Report /.test(instructions), warnings]).toEqual([true, true, []]);
  const named = Object.fromEntries(all.map((agent) => [agent.name, agent]));
  for (const name of ['explore', 'plan']) expect(named[name].tools).toEqual(['read', 'list', 'glob', 'grep', 'lsp']);
  expect(named.orchestrator.tools).toEqual(['todo', 'ask', 'task']);
  expect(named.vision).toMatchObject({
    maxTurns: 25,
    readOnly: true,
    tools: ['read', 'list', 'glob', 'bash', 'process'],
  });
});

test('ffmpeg cuts a real video, and sees the result with ffprobe', async () => {
  const probe = 'ffprobe -v error -show_entries format=duration -of csv=p=0';
  const { run, workspace } = await setUp(
    agents({
      *Cut() {
        yield call('bash', { command: 'ffmpeg -nostdin -v error -n -ss 1 -to 2.5 -i "./会议 录像.mp4" ./cut.mp4' });
        return (yield call('bash', { command: `${probe} cut.mp4` })).result;
      },
    }),
  );
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-f',
    'lavfi',
    '-i',
    'testsrc=d=4:s=64x48:r=10',
    join(workspace, '会议 录像.mp4'),
  ]);
  expect(await run('Cut', { agent: 'ffmpeg', autonomy: 'ask' })).toMatchObject({
    status: 'done',
    text: '1.500000',
    checked: 'passed',
  });
});

test("autohotkey's script is shown whole for approval, even under auto", async () => {
  const command = `"$PROGRAMFILES/AutoHotkey/v2/AutoHotkey64.exe" '*' <<'AHK'\nSendText "hello"\nAHK`;
  const asked = [];
  const { run } = await setUp(({ result }) => result ?? call('bash', { command }), {
    respond: ({ access }) => (asked.push(access.command), { kind: 'refuse' }),
  });
  expect((await run('Type hello', { agent: 'autohotkey' })).text).toContain('refused');
  expect(asked).toEqual([command]);
});

test('@ names an agent in English and Chinese, and the switch holds for one message at a time', async () => {
  const { run, engine, model } = await setUp(
    ({ result, task }) => result ?? (task === 'Look' ? 'Looked.' : call('task', { agent: 'explore', prompt: 'Look' })),
    {
      settings: { models: { fast: 'cheap' } },
      respond: () => undefined,
    },
  );
  for (const text of ['@explore where is it?', '请用@explore找一下']) {
    const before = model.requests.length;
    await run(text);
    expect(model.requests[before].task).toMatch(/named these[^]*- explore: /);
  }
  expect(model.requests[1].body.model).toBe('cheap');
  const { runId, text } = await run('mail a@explore.org about @explorer', { subagents: false });
  expect(text).toContain('turned subagents off');
  expect((await (await engine.send(runId, { text: 'Now you may.' })).ended).text).toContain('Looked.');
});

test.each([
  [
    'English',
    (at) => [
      `service-${at}-expert`,
      `Use this agent when work touches service ${at}: its queue, cache and schema. `.repeat(4),
    ],
  ],
  ['Chinese', (at) => [`服务${at}专家`, `当工作涉及第${at}号服务的队列、缓存和数据结构时使用此智能体。`.repeat(4)]],
])(
  '1,000 agents in %s add at most 1,000 tokens to the first request, and the rest are found by search',
  async (_, describe) => {
    const file = ([name, description]) =>
      `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\ntools: [read]\n---\nWork.`;
    const files = Object.fromEntries(
      Array.from({ length: 999 }, (__, at) => [`.cadre/agents/${at}.md`, file(describe(at))]),
    );
    files['.cadre/agents/z.md'] = file(['zebra', 'Reconciles invoices. 核对发票。']);
    const script = () =>
      agents({
        *Go() {
          for (const prompt of ['who can reconcile an invoice?', '帮我核对一下发票'])
            expect((yield call('task', { agent: '?', prompt })).result).toMatch(/^- zebra: /);
          return (yield call('task', { agent: 'zebra', prompt: 'Now' })).result;
        },
        Now() {
          return 'Reconciled.';
        },
      });
    const [few, many] = [await setUp(() => 'Done.'), await setUp(script(), { files })];
    await few.run('Go');
    expect((await many.run('Go')).text).toContain('Reconciled.');
    const [without, withAll] = [few, many].map(({ model }) => encode(model.requests[0].system).length);
    expect(many.model.requests[0].system).not.toContain('zebra');
    expect(withAll - without).toBeLessThanOrEqual(1000);
  },
);
