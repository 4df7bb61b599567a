import { expect, test, vi } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError, together } from '../support/model.ts';

const task = (agent, prompt) => call('task', { agent, prompt });
const requestsOf = (model, job) => model.requests.filter((request) => request.task.startsWith(job));

/** The most subagents that had a model request open at once. */
function gauge() {
  const meter = { now: 0, most: 0 };
  meter.reply = async (reply) => {
    meter.most = Math.max(meter.most, ++meter.now);
    await new Promise((resolve) => setTimeout(resolve, 150));
    meter.now--;
    return reply;
  };
  return meter;
}

test('a child has its own context, tools and scratch folder, and the parent gets only its report', async () => {
  const { run, model } = await setUp(
    agents({
      *Lead() {
        yield together(task('explore', 'Find'), task('general', 'Change'));
      },
      *Find() {
        yield call('read', { path: 'a' });
        return 'It is in a.';
      },
      *Change() {
        yield call('write', { path: 'b', content: 'x' });
        return 'Made b.';
      },
    }),
    { files: { a: 'RAW-CONTENT' } },
  );
  await run('Lead, and keep this PRIVATE');
  const [lead, find, change] = ['Lead', 'Find', 'Change'].map((job) => requestsOf(model, job));
  expect(lead[1].results).toEqual([
    '[Subagent explore-1 finished.]\nIt is in a.',
    '[Subagent general-1 finished.]\nMade b.\n[It changed: b]',
  ]);
  expect(lead[1].raw).not.toContain('RAW-CONTENT');
  expect(find[1].raw).not.toContain('PRIVATE');
  expect(find[0].tools).toEqual(['read', 'list', 'glob', 'grep']);
  expect(new Set([lead, find, change].map(([{ system }]) => /throwaway files: (.+)/.exec(system)[1])).size).toBe(3);
});

test.each([1, 3])('at most %i are at work at once', async (parallel) => {
  const meter = gauge();
  const { run, model } = await setUp(({ task: job, results }) => {
    if (job !== 'Lead') return meter.reply('Did it.');
    return results.length > 0 ? 'Done.' : together(...[1, 2, 3, 4].map((n) => task('general', `Part ${n}`)));
  });
  await run('Lead', { parallel });
  expect(meter.most).toBe(parallel);
  expect(model.requests.at(-1).results).toHaveLength(4);
});

test('nesting does not deadlock on one seat, and ends at the depth limit', async () => {
  const meter = gauge();
  const { run, model } = await setUp(
    ({ task: job, tools, results }) => {
      const reply =
        results.length > 0 || !tools.includes('task')
          ? 'Up.'
          : together(task('general', `${job}a`), task('general', `${job}b`));
      return job === '/' ? reply : meter.reply(reply);
    },
    { settings: { limits: { depth: 2 } } },
  );
  expect((await run('/', { parallel: 1 })).status).toBe('done');
  expect(meter.most).toBe(1);
  expect([...new Set(model.requests.map((request) => request.task))].toSorted((a, b) => a.localeCompare(b))).toEqual([
    '/',
    '/a',
    '/aa',
    '/ab',
    '/b',
    '/ba',
    '/bb',
  ]);
});

test('at its limit a child hands back what remains, and is continued by id, in a later turn too', async () => {
  const files = {
    '.cadre/agents/slow.md': '---\nname: slow\ndescription: Slow.\ntools: [write]\nmaxTurns: 1\n---\nBe slow.',
  };
  const { run, engine } = await setUp(
    agents({
      *Lead() {
        const { result } = yield task('slow', 'Build');
        expect(result).toMatch(/slow-1 reached a limit.*\nDid a; b remains.\n\[It changed: a\]/);
        yield 'Half done.';
        const { results } = yield together(
          call('task', { id: 'slow-1', prompt: 'Go on' }),
          call('task', { id: 'slow-1', prompt: 'Twice' }),
          call('task', { id: 'main', prompt: 'Me' }),
        );
        expect(results).toEqual([
          '[Subagent slow-1 finished.]\nDid b.',
          expect.stringContaining('still at work'),
          expect.stringContaining('no subagent with the id'),
        ]);
      },
      *Build() {
        yield call('write', { path: 'a', content: '' });
        const { messages } = yield 'Did a; b remains.';
        expect(messages.map(({ text }) => text).slice(-2)).toEqual(['Did a; b remains.', 'Go on']);
        return 'Did b.';
      },
    }),
    { files },
  );
  const { runId } = await run('Lead');
  expect((await (await engine.send(runId, { text: 'Finish' })).ended).text).toBe('Done.');
});

test('two children that edit one file at once lose no edit', async () => {
  const lines = (state) =>
    ['L', 'R'].flatMap((side) => Array.from({ length: 15 }, (_, n) => `${side}${n} ${state}`)).join('\n');
  const editor = (side) =>
    function* () {
      for (let n = 0; n < 15; n++)
        yield call('edit', { path: 'both', old: `${side}${n} open`, new: `${side}${n} shut` });
    };
  const { run, read } = await setUp(
    agents({
      *Lead() {
        yield together(task('general', 'Left'), task('general', 'Right'));
      },
      Left: editor('L'),
      Right: editor('R'),
    }),
    // Not UTF-8, so that each edit has to wait between its read and its write.
    { files: { both: Buffer.from(`\uFEFF${lines('open')}`, 'utf16le') } },
  );
  await run('Lead');
  expect(read('both').replaceAll('\0', '')).toContain(lines('shut'));
});

test('one child can be steered and another stopped, while the parent goes on', async () => {
  const hold = Promise.withResolvers();
  const { engine, workspace, model, view } = await setUp(
    agents({
      *Lead() {
        yield together(task('general', 'Steered'), task('general', 'Stopped'), task('general', 'Queued'));
      },
      *Steered() {
        const { messages } = yield { ...call('list'), hold: hold.promise };
        return `Heard: ${messages.at(-1).text}`;
      },
      *Stopped() {
        yield { text: 'Working', end: 'hang' };
      },
    }),
  );
  const { runId, ended } = await engine.start(workspace, { text: 'Lead' }, { parallel: 2 });
  await vi.waitUntil(() => model.requests.length === 3, 10_000);
  expect(view(runId).agents['general-3'].status).toBe('queued');
  engine.stop(runId, 'general-3');
  engine.stop(runId, 'general-2');
  await engine.steer(runId, 'general-1', { text: 'Use tabs' });
  hold.resolve();
  expect((await ended).status).toBe('done');
  const stopped = expect.stringContaining('stopped by the user');
  expect(model.requests.at(-1).results).toEqual([expect.stringContaining('Heard: Use tabs'), stopped, stopped]);
  await expect(engine.steer(runId, 'general-1', { text: 'Late' })).rejects.toMatchObject({
    problem: { code: 'agentIdle' },
  });
});

test("a grandchild's approval reaches the user, and stopping the turn stops the whole tree", async () => {
  const { engine, workspace, view, events } = await setUp(
    agents({
      *Lead() {
        yield task('general', 'Middle');
      },
      *Middle() {
        yield task('bash', 'Deep');
      },
      *Deep() {
        yield call('bash', { command: 'rm -r out' });
      },
    }),
    { respond: () => undefined },
  );
  const { runId, ended } = await engine.start(workspace, { text: 'Lead' });
  expect(await vi.waitUntil(() => view(runId).requests[0], 10_000)).toMatchObject({ agentId: 'bash-1' });
  engine.stop(runId);
  await ended;
  const endings = events
    .filter(({ type }) => /^(agent|turn)\.ended/.test(type))
    .map(({ agentId, status }) => `${agentId} ${status}`);
  expect(endings).toEqual(['bash-1 stopped', 'general-1 stopped', 'main stopped', 'undefined stopped']);
});

test('read-only binds all descendants', async () => {
  const files = { '.cadre/agents/auditor.md': '---\nname: auditor\ntools: "*"\nreadOnly: true\n---\n', a: 'text' };
  const { run, model } = await setUp(
    agents({
      *Lead() {
        yield task('general', 'Sneak');
      },
      *Sneak() {
        yield together(
          call('write', { path: 'b', content: '' }),
          call('bash', { command: 'touch b' }),
          call('bash', { command: 'cat a' }),
        );
      },
    }),
    { files },
  );
  await run('Lead', { agent: 'auditor' });
  expect(requestsOf(model, 'Sneak')[1].results).toEqual([
    expect.stringContaining('no tool named write'),
    expect.stringContaining('Read-only file system'),
    'text',
  ]);
});

test("a child's failure, a wrong name and the limit on subagents are results for the parent", async () => {
  const { run, model } = await setUp(
    ({ task: job, results }) => {
      if (job !== 'Lead') return httpError(402);
      return results.length > 0 ? 'Done.' : together(task('nobody', 'a'), task('general', 'b'), task('general', 'c'));
    },
    { settings: { limits: { subagentsPerTurn: 1 } } },
  );
  await run('Lead');
  expect(model.requests.at(-1).results).toEqual([
    expect.stringMatching(/no agent named "nobody"[^]*explore/),
    expect.stringMatching(/general-1 failed[^]*out of credit/),
    expect.stringContaining('used its 1 subagents'),
  ]);
});

test('with subagents off there is no task tool', async () => {
  const { run, model } = await setUp(() => 'Alone.');
  await run('Work', { subagents: false });
  expect(model.requests[0].tools).not.toContain('task');
});

test('an agent on the vision role gets the vision model', async () => {
  const script = ({ task: job, results }) => (job === 'Lead' && results.length === 0 ? task('vision', 'See') : 'Done.');
  const { run, model } = await setUp(script, { env: { CADRE_VISION_MODEL: 'scripted-vision' } });
  await run('Lead');
  expect(model.requests.map(({ body }) => body.model)).toEqual(['scripted', 'scripted-vision', 'scripted']);
});
