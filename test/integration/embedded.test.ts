// The real child process and llama.cpp, on a model that the test writes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { suggestedFor } from '../../agents/models/embedded/catalogue.ts';
import { grammarOf, withNulls, withoutNulls } from '../../agents/models/embedded/child/grammar.ts';
import { launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { tinyModel } from '../support/gguf.ts';
import { startHub } from '../support/hub.ts';
import { call, inOrder } from '../support/model.ts';
import { isRunning, processesMarked } from '../support/processes.ts';
import { setUpAt } from '../support/providers.ts';

const env = { CADRE_MODEL: undefined, OPENAI_BASE_URL: undefined };
const ENDLESS = { '<reply>': 'la', la: 'la' };
const add = (engine, model) => engine.addModel({ provider: 'embedded', model });
const problem = (work) => work.then(undefined, (error) => error.problem);
const childrenOf = ({ home }) => processesMarked(home).filter(({ command }) => command.includes('embedded-model'));
const withModel = (file, options) =>
  setUp(inOrder(), {
    env,
    homeFiles: { 'models/tiny.gguf': file },
    settings: { models: { main: 'tiny@embedded' } },
    ...options,
  });

describe('an embedded model', () => {
  test('calls a tool by grammar, streams, reuses its context, and is started again when it has ended', async () => {
    const world = await withModel(tinyModel(), { files: { 'seen.txt': '' } });
    const { run, events } = world;
    const ofType = (wanted) => events.filter(({ type }) => type === wanted);
    expect(await run('Look')).toMatchObject({ status: 'done', text: 'All done' });
    const [first, second] = ofType('model.replied');
    expect(first.message.calls).toMatchObject([{ name: 'list', arguments: '{}' }]);
    expect(ofType('tool.ended')[0].result.text).toContain('seen.txt');
    expect(ofType('model.delta').map(({ text }) => text)).toEqual(['All', ' done']);
    expect([first.cost, first.usage.cacheRead, second.usage.output]).toEqual([0, 0, 3]);
    expect(second.usage.cacheRead).toBeGreaterThanOrEqual(first.usage.input);

    const [{ pid }] = childrenOf(world);
    const stopKilling = world.engine.subscribe(({ type }) => type === 'tool.ended' && process.kill(pid, 'SIGKILL'));
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    expect((await run('Again').finally(stopKilling)).text).toBe('All done');
    expect(childrenOf(world).map((each) => each.pid === pid)).toEqual([false]);
    await vi.advanceTimersByTimeAsync(10 * 60_000);
    await vi.waitUntil(() => childrenOf(world).length === 0, 10_000);
  });

  test(
    'can be stopped, tells of a crash and of a full context, and does not outlive a killed Cadre',
    { tags: 'long' },
    async () => {
      const world = await withModel(tinyModel({ next: ENDLESS }));
      const { engine, events, workspace, run } = world;
      const writes = () => vi.waitUntil(() => events.splice(0).some(({ type }) => type === 'model.delta'), 30_000);
      const { runId, ended } = await engine.start(workspace, { text: 'Sing' });
      await writes();
      process.kill(childrenOf(world)[0].pid, 'SIGKILL');
      const retry = await vi.waitUntil(() => events.find(({ type }) => type === 'model.retrying'), 10_000);
      expect(retry.problem).toMatchObject({ code: 'embeddedCrashed', params: { detail: 'SIGKILL' } });
      events.length = 0;
      await writes();
      engine.stop(runId);
      expect(await ended).toMatchObject({ status: 'stopped', text: expect.stringMatching(/^la/) });
      expect((await run('long '.repeat(2000))).problem.code).toBe('contextFull');

      const [own] = childrenOf(world);
      const cli = launch(world, ['run', 'Sing']);
      const { pid } = await vi.waitUntil(() => childrenOf(world).find((each) => each.pid !== own.pid), 20_000);
      await vi.waitUntil(() => readFileSync(`/proc/${pid}/maps`, 'utf8').includes('tiny.gguf'), 20_000);
      cli.child.kill('SIGKILL');
      await vi.waitUntil(() => !isRunning(pid), 10_000);
    },
  );

  test("may be the user's own file, which is checked, and may search memory", { tags: 'long' }, async () => {
    const files = {
      'e.gguf': tinyModel({ isEmbedding: true }),
      'page.gguf': '<html>',
      'cut.gguf': tinyModel().subarray(0, 20_000),
    };
    const { engine, workspace, home, run } = await setUp(inOrder(), { files });
    const codeFor = async (name) => (await problem(add(engine, name))).code;
    expect(await codeFor(join(workspace, 'page.gguf'))).toBe('notGguf');
    expect(await codeFor(workspace)).toBe('notGguf');
    expect(await codeFor(join(workspace, 'none.gguf'))).toBe('ggufUnreadable');
    expect(await codeFor(join(workspace, 'cut.gguf'))).toBe('embeddedFailed');
    expect(await codeFor('unheard-of')).toBe('embeddedMissing');

    await add(engine, join(workspace, 'e.gguf'));
    expect(readdirSync(join(home, 'models'))).toEqual(['e.path']);
    expect((await engine.readSettings()).models).toMatchObject({ main: 'scripted', embedding: 'e@embedded' });
    expect((await run('Hi', { model: 'e@embedded' })).problem.code).toBe('embeddedOnlyEmbeds');
    expect((await run('Hi', { model: `../../${workspace}/e@embedded` })).problem.code).toBe('embeddedMissing');
    await engine.addMemory(workspace, 'abc'.repeat(100), {});
    const found = await engine.findMemories(workspace, { text: 'cba' });
    expect([found.problem, found.entries.length]).toEqual([undefined, 1]);
  });
});

test('an optional argument is one that may be null, at any depth', () => {
  const item = { type: 'object', properties: { a: { type: 'string', enum: ['x'] }, b: {} }, required: ['b'] };
  const schema = { type: 'object', properties: { n: { type: 'integer' }, items: { type: 'array', items: item } } };
  const { n, items } = grammarOf(schema).properties;
  expect(n).toEqual({ type: ['integer', 'null'] });
  expect(items.oneOf[0].items.properties).toMatchObject({ a: { enum: ['x', null] }, b: { oneOf: expect.any(Array) } });
  const [written, meant] = [{ n: null, items: [{ a: null, b: null }] }, { items: [{ b: null }] }];
  expect([withoutNulls(written, schema), withNulls(meant, schema)]).toEqual([meant, written]);
});

test('the suggested model is the largest that fits', () =>
  expect([2, 8, 24, 64].map((memory) => suggestedFor(memory).name)).toEqual([
    'qwen3-1.7b',
    'qwen3-4b',
    'qwen3-8b',
    'qwen3-30b-a3b',
  ]));

describe('a download', () => {
  const file = tinyModel({ isEmbedding: true });
  const NAME = 'qwen3-embedding-0.6b';
  async function withHub(ways) {
    const hub = await startHub(file, ways);
    onTestFinished(hub.close);
    const world = await setUp(inOrder(), { env: hub.env });
    const offer = async () => (await world.engine.embeddedOffers()).find(({ name }) => name === NAME);
    return { ...world, hub, offer, kept: () => readdirSync(join(world.home, 'models')) };
  }

  test('shows its progress, stops, and goes on from there through broken connections', async () => {
    const { engine, hub, offer, home, kept } = await withHub({ sendsAtMost: 20_000 });
    const stopped = problem(add(engine, NAME));
    const reaches = (bytes) => vi.waitUntil(async () => (await offer()).progress?.bytes === bytes, 10_000);
    await reaches(20_000);
    await engine.stopDownload(NAME);
    expect([(await stopped).code, await offer()]).toMatchObject([
      'downloadStopped',
      { isBegun: true, isPresent: false },
    ]);

    writeFileSync(join(home, 'models', `${NAME}.gguf.older.part`), 'of a file since replaced');
    const added = add(engine, NAME);
    await reaches(40_000);
    hub.sendsAtMost = Infinity;
    hub.breakOff();
    await added;
    expect(hub.paths[0]).toBe('/Qwen/Qwen3-Embedding-0.6B-GGUF/resolve/main/Qwen3-Embedding-0.6B-Q8_0.gguf');
    expect(hub.ranges).toEqual([undefined, 'bytes=20000-', 'bytes=40000-']);
    expect(kept()).toEqual([`${NAME}.gguf`]);
    expect(readFileSync(join(home, 'models', kept()[0])).equals(file)).toBe(true);
  });

  test('begins again at a mirror that cannot resume', { tags: 'long' }, async () => {
    const { engine, hub, home, kept } = await withHub({ ignoresRange: true });
    writeFiles(home, { [`models/${NAME}.gguf.${hub.sha256.slice(0, 12)}.part`]: file.subarray(0, 999) });
    await add(engine, NAME);
    expect([hub.ranges, kept()]).toEqual([['bytes=999-'], [`${NAME}.gguf`]]);
  });

  test("keeps what it has when a network's sign-in page answers, and says where a removed model's file is", async () => {
    const { engine, hub, home, offer } = await withHub({ page: '<html>Sign in' });
    writeFiles(home, { [`models/${NAME}.gguf.${hub.sha256.slice(0, 12)}.part`]: file.subarray(0, 999) });
    expect((await problem(add(engine, NAME))).code).toBe('hubFailed');
    hub.page = undefined;
    const { name } = await add(engine, NAME);
    expect([hub.ranges, (await offer()).problem]).toEqual([['bytes=999-'], undefined]);
    expect((await problem(engine.useModel('main', name))).code).toBe('embeddedOnlyEmbeds');
    expect((await problem(engine.useModel('embedding', 'typo@embedded'))).code).toBe('embeddedMissing');
    expect((await engine.removeModel(name)).params.file).toBe(join(home, 'models', `${NAME}.gguf`));
  });

  test.each([
    ['checksumWrong', { file: Buffer.from(file).fill(7, 500, 501) }],
    ['hubNoChecksum', { sha256: undefined }],
    ['diskTooFull', { size: 1e15 }],
    ['hubFailed', { status: 404 }],
  ])('ends in %s, and adds nothing', async (code, ways) => {
    const { engine, offer } = await withHub(ways);
    expect((await problem(add(engine, NAME))).code).toBe(code);
    expect((await offer()).problem.code).toBe(code);
    expect([(await offer()).isPresent, (await engine.readSettings()).models.embedding]).toEqual([false, undefined]);
  });
});

describe("a server's", () => {
  const at = (props, script) =>
    setUpAt('llamacpp', script, {
      files: { 'big.txt': 'a line of text\n'.repeat(1000) },
      routes: { '/props': () => props },
    });

  test('small context gets a shorter prompt, fewer tools and smaller results', async () => {
    const seenWith = async (n_ctx) => {
      const { run, model } = await at(
        { default_generation_settings: { n_ctx } },
        inOrder(call('read', { path: 'big.txt' }), 'Read.'),
      );
      await run('Read it');
      const { body, results } = model.requests.at(-1);
      return {
        system: body.messages[0].content,
        tools: body.tools.map((tool) => tool.function.name),
        result: results[0],
      };
    };
    const [small, large] = [await seenWith(4096), await seenWith(131_072)];
    expect(small.tools).toEqual(['read', 'write', 'edit', 'list', 'grep', 'bash', 'process']);
    expect(large.tools).toContain('task');
    expect(small.system.length).toBeLessThan(large.system.length / 2);
    expect([small.result.length < 2500, large.result.length > 14_000]).toEqual([true, true]);
  });

  test('template that would drop the tools is told of', async () => {
    const { run, model } = await at({ chat_template_caps: { supports_tools: false } }, inOrder('Unseen.'));
    expect([(await run('Hi')).problem.code, model.requests]).toEqual(['templateLacksTools', []]);
  });
});
