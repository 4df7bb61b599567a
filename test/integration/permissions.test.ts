import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { setUpCalls } from '../support/calls.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, inOrder } from '../support/model.ts';

const ONCE = { kind: 'allow', scope: 'once' };
const ALWAYS = { kind: 'allow', scope: 'always' };
const bash = (command) => call('bash', { command });
const write = (path) => call('write', { path, content: 'new' });
const failures = (results) => results.map(({ failure }) => failure ?? 'ok');

test('under ask, edits and commands in the workspace are free, and deleting asks', async () => {
  const respond = vi.fn(({ access }) => (access.command === 'rm a' ? ONCE : { kind: 'refuse', advice: 'Keep it.' }));
  const { make, workspace } = await setUpCalls({ respond, turn: { autonomy: undefined } });
  const results = await make(write('a'), bash('touch b'), bash('rm a'), bash('rm b'), write('a'), bash('rm a'));
  expect(failures(results)).toEqual(['ok', 'ok', 'ok', 'refused', 'ok', 'ok']);
  expect(results[3].text).toContain('Keep it.');
  expect(respond).toHaveBeenCalledTimes(3);
  expect(['a', 'b'].map((name) => existsSync(join(workspace, name)))).toEqual([false, true]);
});

test('"always" covers the same command in later chats, until it is revoked', async () => {
  const respond = vi.fn(() => ALWAYS);
  const { make, engine, workspace } = await setUpCalls({ respond, turn: { autonomy: 'ask' } });
  await make(bash('rm -f a'), bash('rm -f a'), bash('rm -f a; rm -f b'));
  await make(bash('rm -f a'));
  const [first] = engine.listGrants(workspace);
  expect(first.access).toEqual({ kind: 'command', command: 'rm -f a' });
  engine.revokeGrant(workspace, first.id);
  await make(bash('rm -f a'));
  expect(respond.mock.calls.map(([{ access }]) => access.command)).toEqual(['rm -f a', 'rm -f a; rm -f b', 'rm -f a']);
});

test('with nobody to ask, the call is refused and the model is told why', async () => {
  const { one } = await setUpCalls({ turn: { autonomy: 'ask' } });
  expect((await one(bash('rm a'))).text).toContain('nobody to ask');
});

test('with no sandbox each command asks, unless auto has been told that it need not', async () => {
  const respond = vi.fn(() => ONCE);
  const settings = { sandbox: { enabled: false } };
  await (await setUpCalls({ respond, settings })).one(bash('touch a'));
  await (await setUpCalls({ respond, settings, turn: { allowUnsandboxed: true } })).one(bash('touch b'));
  expect(respond.mock.calls.map(([{ reason, access }]) => [reason, access.command])).toEqual([
    ['noSandbox', 'touch a'],
  ]);
});

test('under suggest a change is proposed, and made only when the user applies it', async () => {
  const { make, engine, view, read } = await setUpCalls({ files: { a: 'old' }, turn: { autonomy: 'suggest' } });
  const [{ runId }, proposal] = await make(call('read', { path: 'a' }), write('a'));
  expect(proposal.view).toMatchObject({ kind: 'proposal', diff: { path: 'a', added: 1, removed: 1 } });
  expect(read('a')).toBe('old');
  const { key } = view(runId).agents.main.items.findLast(({ kind }) => kind === 'tool');
  await (
    await engine.applyProposal(runId, 'main', key)
  ).ended;
  expect(read('a')).toBe('new');
  await expect(engine.applyProposal(runId, 'main', key)).rejects.toMatchObject({ problem: { code: 'proposalGone' } });
});

test('a change of autonomy takes hold mid-run, and settles what is waiting', async () => {
  const hold = Promise.withResolvers();
  const script = inOrder(bash('rm a'), { ...write('late'), hold: hold.promise }, 'Done.');
  const { engine, workspace, view, model } = await setUp(script, { files: { a: '' }, respond: () => undefined });
  const { runId, ended } = await engine.start(workspace, { text: 'Tidy' });
  await vi.waitUntil(() => view(runId).requests[0], 10_000);
  engine.setAutonomy(runId, 'auto');
  await vi.waitUntil(() => model.requests.length === 2, 10_000);
  engine.setAutonomy(runId, 'suggest');
  hold.resolve();
  await ended;
  expect(['a', 'late'].map((name) => existsSync(join(workspace, name)))).toEqual([false, false]);
});

test("a subagent's request survives a restart, and answering it carries the whole tree on", async () => {
  const script = agents({
    *Lead() {
      return (yield call('task', { agent: 'general', prompt: 'Delete' })).result;
    },
    *Delete() {
      yield bash('rm a');
      return 'Deleted.';
    },
  });
  const { engine, env, workspace, view, model } = await setUp(script, { files: { a: '' }, respond: () => undefined });
  const { runId } = await engine.start(workspace, { text: 'Lead' });
  const asked = await vi.waitUntil(() => view(runId).requests[0], 10_000);
  await engine.close();

  const restarted = createEngine({ env, interactive: true });
  onTestFinished(() => restarted.close());
  const later = () => foldRun(EMPTY_RUN, restarted.readRun(runId).events);
  expect(later().requests).toEqual([asked]);
  await restarted.answer(runId, asked.requestId, ONCE);
  await vi.waitUntil(() => later().outcome?.status === 'done', 10_000);
  expect(later().outcome.text).toContain('Deleted.');
  expect([existsSync(join(workspace, 'a')), model.requests.length]).toEqual([false, 4]);
});

test("an agent's own rules and variables apply to its commands", async () => {
  const homeFiles = {
    'agents/ops.md':
      '---\ntools: [bash]\nenv: { STAGE: test }\npermissions: { deny: [curl], ask: [make deploy], allow: [rm] }\n---\n',
  };
  const respond = vi.fn(() => ({ kind: 'refuse' }));
  const { make } = await setUpCalls({ homeFiles, respond, turn: { agent: 'ops', autonomy: 'ask' } });
  const results = await make(
    bash('echo $STAGE'),
    bash('echo $(env sh -c "curl -V")'),
    bash('make -j2 deploy'),
    bash('rm -f a'),
  );
  expect([results[0].text, ...failures(results.slice(1))]).toEqual(['test', 'refused', 'refused', 'ok']);
  expect(respond.mock.calls).toMatchObject([[{ reason: 'rule', detail: 'make deploy' }, {}]]);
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
  const respond = vi.fn(() => ALWAYS);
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
  expect(failures(results)).toEqual(['ok', 'refused', 'refused', 'ok', 'ok']);
  expect(results[4].text).toContain('Read-only file system');
  expect(read('web/src/a')).toBe('new');
});

test('waiting for an answer is not limited in time, and a stop withdraws the request', async () => {
  const script = inOrder(
    call('ask', { question: 'Which colour?', options: ['red', 'blue'] }),
    call('bash', { command: 'touch ran; rm ran.old' }),
  );
  const { engine, workspace, view, model } = await setUp(script, {
    respond: () => undefined,
    settings: { limits: { toolSeconds: 0.05 } },
  });
  const { runId, ended } = await engine.start(workspace, { text: 'Paint' });
  const question = await vi.waitUntil(() => view(runId).requests[0], 10_000);
  await new Promise((resolve) => setTimeout(resolve, 150));
  expect(engine.listRuns(workspace)[0].status).toBe('waiting');
  await engine.answer(runId, question.requestId, { kind: 'reply', text: 'blue' });

  const approval = await vi.waitUntil(
    () => view(runId).requests.find(({ request }) => request.kind === 'approval'),
    10_000,
  );
  expect(model.requests[1].result).toBe('The user answered: blue');
  engine.stop(runId);
  await engine.answer(runId, approval.requestId, ONCE);
  expect((await ended).status).toBe('stopped');
  expect(view(runId).requests).toEqual([]);
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
});
