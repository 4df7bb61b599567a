import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { setUp } from '../support/engine.ts';
import { call, inOrder } from '../support/model.ts';

const ONCE = { kind: 'allow', scope: 'once' };
const write = (path) => call('write', { path, content: 'new' });
const failures = (results) => results.map(({ failure }) => failure ?? 'ok');

test('under ask, files of the workspace are free and each command asks', async () => {
  const respond = vi.fn(({ access }) =>
    access.command === 'touch yes' ? ONCE : { kind: 'refuse', advice: 'Use npm.' },
  );
  const { make, workspace } = await setUpCalls({ respond, turn: { autonomy: undefined } });
  const results = await make(
    write('a'),
    call('read', { path: 'a' }),
    call('bash', { command: 'touch yes' }),
    call('bash', { command: 'touch no' }),
    call('bash', { command: 'touch yes' }),
  );
  expect(failures(results)).toEqual(['ok', 'ok', 'ok', 'refused', 'ok']);
  expect(results[3].text).toContain('Use npm.');
  expect(respond).toHaveBeenCalledTimes(3);
  expect([existsSync(join(workspace, 'yes')), existsSync(join(workspace, 'no'))]).toEqual([true, false]);
});

test('"for this chat" covers the same command only, and no other chat', async () => {
  const respond = vi.fn(() => ({ kind: 'allow', scope: 'chat' }));
  const { make } = await setUpCalls({ respond, turn: { autonomy: 'ask' } });
  await make(...['touch a', 'touch a', 'touch a; touch b'].map((command) => call('bash', { command })));
  await make(call('bash', { command: 'touch a' }));
  expect(respond.mock.calls.map(([{ access }]) => access.command)).toEqual(['touch a', 'touch a; touch b', 'touch a']);
});

test('with nobody to ask, the call is refused and the model is told why', async () => {
  const { one } = await setUpCalls({ turn: { autonomy: 'ask' } });
  expect((await one(call('bash', { command: 'true' }))).text).toContain('nobody to ask');
});

test('under suggest, nothing is changed or run', async () => {
  const { make } = await setUpCalls({ files: { a: 'old' }, respond: () => ONCE, turn: { autonomy: 'suggest' } });
  expect(failures(await make(call('read', { path: 'a' }), write('a'), call('bash', { command: 'ls' })))).toEqual([
    'ok',
    'refused',
    'refused',
  ]);
});

test('under auto, no path or link leads a file tool out of the workspace', async () => {
  const { make, root, workspace } = await setUpCalls({
    files: { '../outside/secret': 'old', '../shop-other/a': 'old' },
  });
  symlinkSync(join(root, 'outside'), join(workspace, 'door'));
  symlinkSync(join(root, 'outside/planted'), join(workspace, 'dangling'));
  const results = await make(
    call('read', { path: 'door/secret' }),
    call('list', { path: '..' }),
    call('grep', { pattern: 'old', path: 'door' }),
    call('glob', { pattern: '../outside/*' }),
    write('../shop-other/a'),
    write('dangling'),
    write('door/deep/new'),
  );
  expect(new Set(failures(results))).toEqual(new Set(['refused']));
  const [, throughNewLink] = await make(call('bash', { command: 'ln -s ../outside/secret fresh' }), write('fresh'));
  expect(throughNewLink.failure).toBe('refused');
  expect(readFileSync(join(root, 'outside/secret'), 'utf8')).toBe('old');
});

test("Cadre's and git's own files ask even under auto, every time", async () => {
  const respond = vi.fn(() => ({ kind: 'allow', scope: 'chat' }));
  const { make, home } = await setUpCalls({ respond });
  await make(
    write('.cadre/agents/a.md'),
    write('.git/hooks/pre-commit'),
    write('.git/hooks/pre-commit'),
    write(join(home, 'note')),
    write('.gitignore'),
  );
  expect(respond.mock.calls.map(([{ reason }]) => reason)).toEqual(Array(4).fill('protected'));
});

test('an agent writes only where its file says', async () => {
  const files = {
    '.cadre/agents/web.md': '---\nname: web\ntools: [write, bash]\nworkingDir: web\nwrites: [web/src]\n---\n',
    'web/x': '',
  };
  const { make, read } = await setUpCalls({ files, turn: { agent: 'web' } });
  const results = await make(
    write('src/a'),
    write('b'),
    write('../c'),
    call('bash', { command: 'ls' }),
    call('bash', { command: 'touch ../d' }),
  );
  expect(failures(results)).toEqual(['ok', 'refused', 'refused', 'ok', 'refused']);
  expect(read('web/src/a')).toBe('new');
});

test('waiting for an answer is not limited in time, and a stop withdraws the request', async () => {
  const script = inOrder(
    call('ask', { question: 'Which colour?', options: ['red', 'blue'] }),
    call('bash', { command: 'touch ran' }),
  );
  const { engine, workspace, view, model } = await setUp(script, {
    respond: () => undefined,
    settings: { limits: { toolSeconds: 0.05 } },
  });
  const { runId, ended } = await engine.start(workspace, { text: 'Paint' });
  const question = await vi.waitUntil(() => view(runId).requests[0], 10_000);
  await new Promise((resolve) => setTimeout(resolve, 150));
  expect(engine.listRuns(workspace)[0].status).toBe('waiting');
  engine.answer(runId, question.requestId, { kind: 'reply', text: 'blue' });

  const approval = await vi.waitUntil(
    () => view(runId).requests.find(({ request }) => request.kind === 'approval'),
    10_000,
  );
  expect(model.requests[1].result).toBe('The user answered: blue');
  engine.stop(runId);
  engine.answer(runId, approval.requestId, ONCE);
  expect((await ended).status).toBe('stopped');
  expect(view(runId).requests).toEqual([]);
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
});
