import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call, inOrder, together } from '../support/model.ts';

const never = new Promise(() => {});

test('streams a reply, and stores only the whole of it', async () => {
  const text = 'A reply that is long enough to arrive in several pieces. 中文也一样。';
  const { run, events, engine } = await setUp(() => ({ text, reasoning: 'Thinking it over.' }));
  const { runId, status, text: answer } = await run('Hello');
  expect({ status, answer }).toEqual({ status: 'done', answer: text });
  const deltas = events.filter((event) => event.type === 'model.delta' && event.part === 'text');
  expect(deltas.length).toBeGreaterThan(1);
  expect(deltas.map((delta) => delta.text).join('')).toBe(text);
  expect(engine.readRun(runId).events.map(({ type }) => type)).not.toContain('model.delta');
});

test('each request begins with the whole of the one before', async () => {
  const script = inOrder(
    together(call('bash', { command: 'sleep 0.1' }), call('read', { path: 'a' })),
    call('list'),
    'Done.',
  );
  const { run, model, engine } = await setUp(script, { files: { a: 'one' } });
  const { runId } = await run('Look');
  await (
    await engine.send(runId, { text: 'More' })
  ).ended;
  expect(model.requests).toHaveLength(4);
  model.requests.slice(1).forEach(({ body }, index) => {
    const before = model.requests[index].body;
    expect(body.tools).toEqual(before.tools);
    expect(body.messages.slice(0, before.messages.length)).toEqual(before.messages);
  });
  // The read ended first, yet results keep the order of the calls.
  expect(model.requests[1].results[1]).toBe('one');
});

test('at the step limit the agent says what remains, and can then go on', async () => {
  const { run, model, engine } = await setUp((request) => {
    if (request.body.tool_choice === 'none')
      return { text: 'Half is left.', ...call('write', { path: 'x', content: '' }) };
    return request.raw.includes('go on from where') ? 'All done.' : call('list');
  });
  const { runId, ...outcome } = await run('Work', { maxSteps: 3 });
  expect(outcome).toEqual({
    status: 'limit',
    text: 'Half is left.',
    problem: { code: 'stepLimit', params: { steps: 3 } },
  });
  expect(model.requests).toHaveLength(4);
  expect(await (await engine.resume(runId)).ended).toMatchObject({ status: 'done', text: 'All done.' });
});

test('a message typed during a call arrives before the next step', async () => {
  const { engine, model, workspace, events, view } = await setUp(
    inOrder(call('bash', { command: 'until [ -e go ]; do sleep 0.02; done' }), 'Blue it is.'),
  );
  const { runId, ended } = await engine.start(workspace, { text: 'Paint it' }, { autonomy: 'auto' });
  await vi.waitUntil(() => events.some(({ type }) => type === 'tool.started'));
  await engine.send(runId, { text: 'Make it blue' });
  expect(view(runId).agents.main.queued).toHaveLength(1);
  writeFileSync(join(workspace, 'go'), '');
  await ended;
  expect(model.requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user']);
  expect(model.requests[1].messages.at(-1).text).toBe('Make it blue');
  expect(view(runId).agents.main.queued).toEqual([]);
});

test('a message typed during the last reply is answered in the same turn', async () => {
  const hold = Promise.withResolvers();
  const { engine, workspace, events } = await setUp(
    inOrder({ text: 'Finished.', hold: hold.promise }, 'And that too.'),
  );
  const { runId, ended } = await engine.start(workspace, { text: 'Work' });
  await vi.waitUntil(() => events.some(({ type }) => type === 'model.delta'));
  await engine.send(runId, { text: 'One more thing' });
  hold.resolve();
  expect(await ended).toMatchObject({ status: 'done', text: 'And that too.' });
});

test('stopping mid-reply keeps what was said and what was typed, in order', async () => {
  const { engine, model, workspace, events, view } = await setUp(inOrder({ text: 'So far', hold: never }, 'Again.'));
  const { runId, ended } = await engine.start(workspace, { text: 'Talk' });
  await vi.waitUntil(() => events.some(({ type }) => type === 'model.delta'));
  expect(view(runId).agents.main.draft.text).toBe('So far');
  await engine.send(runId, { text: 'Before the stop' });
  engine.stop(runId);
  const next = engine.send(runId, { text: 'After the stop' });
  expect(await ended).toMatchObject({ status: 'stopped', text: 'So far' });
  await (
    await next
  ).ended;
  expect(model.requests[1].messages.map(({ text }) => text)).toEqual([
    'Talk',
    'So far',
    'Before the stop',
    'After the stop',
  ]);
});

test('stopping during a call ends it, and never starts the calls behind it', async () => {
  const calls = together(
    call('bash', { command: 'echo begun; touch begun; sleep 100' }),
    call('write', { path: 'late', content: '' }),
  );
  const { engine, model, workspace, events } = await setUp(inOrder(calls, 'Fine.'));
  const { runId, ended } = await engine.start(workspace, { text: 'Work' }, { autonomy: 'auto' });
  await vi.waitUntil(() => events.some(({ type }) => type === 'tool.progress'), 10_000);
  engine.stop(runId);
  expect((await ended).status).toBe('stopped');
  expect(existsSync(join(workspace, 'late'))).toBe(false);
  await (
    await engine.send(runId, { text: 'Go on' })
  ).ended;
  expect(model.requests[1].results).toEqual([
    expect.stringMatching(/^begun\nError: The user stopped/),
    expect.stringContaining('stopped'),
  ]);
});

test('the same failing call, over and over, ends the turn', async () => {
  const { run, model } = await setUp(() => call('read', { path: 'missing' }));
  expect(await run('Read')).toMatchObject({ status: 'failed', problem: { code: 'repeatedFailure' } });
  expect(model.requests).toHaveLength(5);
});

test('a reply cut at the output limit runs no call, and its text is joined to the rest', async () => {
  const cut = { text: 'First half, ', finish: 'length', ...call('bash', { command: 'touch ran' }) };
  const { run, workspace, model } = await setUp(inOrder(cut, 'second half.'));
  expect((await run('Write')).text).toBe('First half, second half.');
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
  expect(model.requests[1].messages.at(-1).text).toContain('cut off');
});

test('a failing check goes back to the agent until it passes', async () => {
  const { run } = await setUp(
    agents({
      *Fix() {
        const { messages } = yield 'It is fixed.';
        expect(messages.at(-1).text).toContain('No such file');
        yield call('write', { path: 'fixed', content: '' });
        return 'Now it is.';
      },
    }),
  );
  expect(await run('Fix', { check: 'cat fixed' })).toMatchObject({ status: 'done', text: 'Now it is.' });
});

test('a check that keeps failing fails the turn', async () => {
  const { run, model } = await setUp(() => 'Trust me.');
  expect(await run('Fix', { check: 'false' })).toMatchObject({ status: 'failed', problem: { code: 'checkFailed' } });
  expect(model.requests).toHaveLength(3);
});

test('@ mentions attach files of the workspace and nothing else', async () => {
  const files = {
    'src/a.ts': 'ALPHA',
    'my notes.md': 'BETA',
    '说明.txt': 'GAMMA',
    'b.ts': 'DELTA',
    'c.ts': 'EPSILON',
    'd.ts': 'ZETA',
    'types/e': 'TYPES',
    'x.com': 'MAIL',
    '../secret': 'SECRET',
  };
  const { run, model, view } = await setUp(() => 'Seen.', { files });
  const text =
    'See @src/a.ts, @"my notes.md" 和@说明.txt，还有@b.ts里的foo和@c.ts:10,@d.ts; not @src/gone.ts, me@x.com, @types/node or @../secret';
  const { runId } = await run(text);
  expect(model.requests[0].task.match(/[A-Z]{4,}/g)).toEqual(['ALPHA', 'BETA', 'GAMMA', 'DELTA', 'EPSILON', 'ZETA']);
  expect(model.requests[0].task.match(/<file /g)).toHaveLength(6);
  expect(view(runId).agents.main.items[0].message.text).toBe(text);
});

test.each([
  ['emptyMessage', { text: ' \n' }],
  ['messageTooLong', { text: 'x'.repeat(1_000_001) }],
  ['badImage', { text: 'Look', images: [Buffer.from('not an image')] }],
  ['attachmentTooLarge', { text: 'Look', images: [Buffer.alloc(20_000_001)] }],
])('%s is refused before anything is stored', async (code, draft) => {
  const { engine, workspace } = await setUp(() => 'Unused.');
  await expect(engine.start(workspace, draft)).rejects.toMatchObject({ problem: { code } });
  expect(engine.listRuns(workspace)).toEqual([]);
});
