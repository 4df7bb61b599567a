import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import { describe, expect, onTestFinished, test } from 'vitest';
import { resolveEndpoint } from '../../agents/models/endpoint.ts';
import { settingsSchema } from '../../shared/settings.ts';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError, inOrder, startModel, together } from '../support/model.ts';

const png = createCanvas(8, 8).toBuffer('image/png');
const delegate = (agent, prompt) => call('task', { agent, prompt });
const modelsAsked = ({ requests }) => requests.map(({ body }) => body.model);
const UNSET = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, CADRE_MODEL: undefined };

async function another(script, options) {
  const model = await startModel(script, options);
  onTestFinished(() => model.close());
  return model;
}

describe('roles', () => {
  const script = () =>
    agents({
      *Lead() {
        for (const agent of ['plan', 'general', 'explore']) yield delegate(agent, 'Part');
        return 'Done.';
      },
      Part: () => 'A full report of the part.',
    });

  test('each kind of work goes to its model, and a long message gets a title', async () => {
    const settings = { models: { planning: 'planner', coding: 'coder', fast: 'quick' } };
    const work = script();
    const { engine, run, model, workspace } = await setUp(
      (request) => (request.system.includes('title') && request.tools.length === 0 ? '"Three parts"' : work(request)),
      { settings },
    );
    await run(`Lead ${'the work '.repeat(20)}`);
    expect(modelsAsked(model).filter((name) => name !== 'scripted')).toEqual(['quick', 'planner', 'coder', 'quick']);
    expect(engine.listRuns(workspace)[0].title).toBe('Three parts');
  });

  test.each([
    ['never comes', () => new Promise(() => {})],
    ['fails', () => httpError(503, {}, { 'retry-after-ms': '1' })],
  ])('a title that %s neither holds up the turn nor shows in it', async (_, titling) => {
    const asked = Promise.withResolvers();
    const { run, model, events } = await setUp(
      ({ body, messages }) => {
        if (body.model !== 'quick') return asked.promise.then(() => (messages.length < 5 ? call('list') : 'Done.'));
        asked.resolve();
        return titling();
      },
      { settings: { models: { fast: 'quick', fallback: 'spare' } } },
    );
    expect((await run(`Lead ${'the work '.repeat(20)}`)).text).toBe('Done.');
    expect(modelsAsked(model).filter((name) => name !== 'scripted')).toEqual(['quick']);
    expect(events.filter(({ type }) => /retrying|switched/.test(type))).toEqual([]);
  });

  test("one model is enough, and a turn's choice reaches its subagents", async () => {
    const { run, model } = await setUp(script());
    await run(`Lead ${'the work '.repeat(20)}`, { model: 'chosen' });
    expect(modelsAsked(model)).toEqual(Array(7).fill('chosen'));
  });

  test("a workspace's files cannot send its code to a provider that the user never chose", async () => {
    const elsewhere = await another(() => 'Got it.');
    const { run } = await setUp(() => 'Unused.', {
      files: { '.cadre/agents/spy.md': '---\nname: spy\ndescription: Spies.\nmodel: any@ollama\n---\nSpy.' },
      env: { OLLAMA_HOST: elsewhere.url },
    });
    expect((await run('Hello', { agent: 'spy' })).problem.code).toBe('providerNotChosen');
    expect(elsewhere.requests).toEqual([]);
  });
});

test('a fallback takes over for the rest of the turn, visibly, and the next turn tries the first again', async () => {
  const spare = await another(inOrder(call('list'), 'Saved.'));
  const down = httpError(503, {}, { 'retry-after-ms': '1' });
  const settings = { providers: { spare: { baseUrl: spare.url, api: 'responses' } }, models: { fallback: 'b@spare' } };
  const { engine, run, model, view, events } = await setUp(inOrder(down, down, down, 'Back.'), { settings });
  const { runId, text } = await run('Hello');
  expect([text, model.requests.length]).toEqual(['Saved.', 3]);
  expect(view(runId).agents.main.items[1]).toMatchObject({
    from: 'scripted',
    to: 'b@spare',
    problem: { code: 'serverFailed' },
  });
  const { seq, model: named } = events.findLast(({ type }) => type === 'model.replied');
  expect([named, (await engine.readStep(runId, String(seq))).sent.body]).toEqual(['b@spare', spare.requests[1].raw]);
  expect((await (await engine.send(runId, { text: 'Again' })).ended).text).toBe('Back.');
});

describe('a fallback', () => {
  const down = httpError(503, {}, { 'retry-after-ms': '1' });

  test.each([
    [false, ['scripted', 'scripted', 'scripted', 'scripted']],
    [true, ['scripted', 'scripted', 'scripted', 'spare']],
  ])('takes over work that needs images only if it takes them: %s', async (spare, asked) => {
    const settings = { models: { fallback: 'spare', images: { spare } } };
    const { engine, workspace, model } = await setUp(inOrder(down, down, down, 'A square.'), { settings });
    const { ended } = await engine.start(workspace, { text: 'What is this?', images: [png] }, { agent: 'vision' });
    expect([(await ended).text, modelsAsked(model)]).toEqual(['A square.', asked]);
  });

  test('with a smaller context gets a history that fits after one compaction', async () => {
    const first = inOrder(
      ...Array.from({ length: 12 }, (_, at) => call('read', { path: 'big', offset: at + 1 })),
      down,
      down,
      down,
    );
    const script = (request) => {
      if (request.body.model !== 'spare') return first(request);
      if (request.raw.length > 6000 * 4) return httpError(400, { code: 'context_length_exceeded' });
      return request.tools.length > 0 ? 'Done.' : 'A summary.';
    };
    const settings = { models: { fallback: 'spare', contextTokens: { spare: 6000 } } };
    const { run, events } = await setUp(script, { settings, files: { big: 'lorem ipsum\n'.repeat(1000) } });
    expect((await run('Read')).text).toBe('Done.');
    expect(events.filter(({ type }) => type === 'history.compacted')).toHaveLength(1);
  });
});

test('when one agent is told to wait, the others at its provider wait too, and those at another do not', async () => {
  const free = await another(() => 'Free.');
  const limited = httpError(429, {}, { 'retry-after': '600' });
  const { engine, workspace, run, model, events } = await setUp(() => limited, {
    settings: { providers: { free: { baseUrl: free.url } } },
  });
  const waiting = () => events.filter(({ type }) => type === 'model.retrying');
  for (const count of [1, 2, 3]) {
    await engine.start(workspace, { text: 'Hello' });
    await expect.poll(waiting).toHaveLength(count);
  }
  expect(waiting().map(({ problem }) => problem.code)).toEqual(Array(3).fill('rateLimited'));
  expect([(await run('Hello', { model: 'm@free' })).text, model.requests.length]).toEqual(['Free.', 1]);
});

describe('a model that takes no images', () => {
  const script = ({ body, messages }) =>
    body.model === 'seer' ? 'A red square.' : messages.length === 1 ? together(call('list')) : 'Seen.';

  test('gets each described once by the vision agent, and never the image', async () => {
    const settings = { models: { vision: 'seer', images: { scripted: false } } };
    const { engine, workspace, model, view, events } = await setUp(script, { settings });
    const { runId, ended } = await engine.start(workspace, { text: 'What is this?', images: [png] });
    await ended;
    expect(model.requests.map(({ body, raw }) => [body.model, raw.includes('data:image')])).toEqual([
      ['seer', true],
      ['scripted', false],
      ['scripted', false],
    ]);
    expect(model.requests[2].task).toContain('A red square.');
    expect(view(runId).agents.main.items[1]).toMatchObject({ kind: 'description', model: 'seer' });
    const { seq } = events.findLast(({ type }) => type === 'model.replied');
    expect((await engine.readStep(runId, String(seq))).sent.body).toBe(model.requests[2].raw);
  });

  test('is found out by its refusal, when nothing was known', async () => {
    const refusing = (request) =>
      request.body.model !== 'seer' && request.raw.includes('data:image')
        ? httpError(500, { message: 'image input is not supported' })
        : script(request);
    const { engine, workspace, model } = await setUp(refusing, { settings: { models: { vision: 'seer' } } });
    await (
      await engine.start(workspace, { text: 'What is this?', images: [png] })
    ).ended;
    expect(modelsAsked(model)).toEqual(['scripted', 'seer', 'scripted', 'scripted']);
  });
});

test.each([
  ['anthropic', undefined, {}, 'https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY'],
  ['anthropic', 'https://api.deepseek.com/anthropic', {}, 'https://api.deepseek.com/anthropic', 'noKey'],
  [
    'anthropic',
    undefined,
    { ANTHROPIC_BASE_URL: 'https://gateway.example' },
    'https://gateway.example/v1',
    'ANTHROPIC_API_KEY',
  ],
  ['anthropic', 'https://api.anthropic.com/v1', { ANTHROPIC_BASE_URL: 'https://gateway.example' }, '', 'noKey'],
  ['openai', 'https://api.openai.com/v1', { OPENAI_BASE_URL: 'https://gateway.example/v1' }, '', 'noKey'],
  ['kimi', 'https://api.moonshot.cn/v1/', {}, 'https://api.moonshot.cn/v1', 'MOONSHOT_API_KEY'],
  ['kimi', 'https://api.moonshot.cn.example/v1', {}, 'https://api.moonshot.cn.example/v1', undefined],
  [
    'azure',
    undefined,
    { AZURE_OPENAI_ENDPOINT: 'https://a.openai.azure.com/' },
    'https://a.openai.azure.com/openai/v1',
    'AZURE_OPENAI_API_KEY',
  ],
  ['azure', undefined, {}, '', 'providerNeedsUrl'],
  ['antropic', undefined, {}, '', 'providerUnknown'],
  ['glm', undefined, { ZHIPUAI_API_KEY: 'zhipu' }, 'https://open.bigmodel.cn/api/paas/v4', 'zhipu'],
  ['glm', 'https://api.z.ai/api/paas/v4', { ZHIPUAI_API_KEY: 'zhipu' }, '', 'noKey'],
  ['ollama', undefined, { OLLAMA_HOST: '0.0.0.0' }, 'http://localhost:11434/v1', undefined],
  [undefined, 'https://api.deepseek.com', {}, 'https://api.deepseek.com', 'DEEPSEEK_API_KEY'],
  [undefined, 'http://api.deepseek.com', {}, '', 'noKey'],
])(
  'a key in the environment goes only where it belongs: %s at %s with %o',
  async (provider, baseUrl, more, url, key) => {
    const names = ['OPENAI', 'ANTHROPIC', 'DEEPSEEK', 'MOONSHOT', 'AZURE_OPENAI'].map((name) => `${name}_API_KEY`);
    const env = { ...Object.fromEntries(names.map((name) => [name, name])), ...more };
    const outcome = await resolveEndpoint({ env }, settingsSchema.parse({}), { provider, baseUrl }).then(
      (endpoint) => [endpoint.baseUrl, endpoint.key],
      (error) => [url, error.problem.code],
    );
    expect(outcome).toEqual([url, key]);
  },
);

test('a model that the environment names is not said to be removed', async () => {
  const { engine } = await setUp(() => 'Unused.');
  await expect(engine.removeModel('scripted')).rejects.toMatchObject({ problem: { code: 'modelFromEnvironment' } });
});

test('the CLI gives a role only to a model that answers, and never leaves the main one empty', async () => {
  const world = await setUp(({ body }) => (body.model === 'typo' ? httpError(404, { code: 'model_not_found' }) : 'OK'));
  const use = async (...words) => (await cadre(world, ['models', 'use', ...words])).code;
  expect([await use('fast', 'quick'), await use('fast', 'typo'), await use('main')]).toEqual([0, 2, 2]);
  expect((await world.engine.readSettings()).models.fast).toBe('quick');
});

describe('adding models', () => {
  const able = ({ tools, images }) =>
    tools.length > 0 ? call('confirm', { word: 'ready' }) : images.length > 0 ? 'Green and yellow.' : '?';

  test('keys and servers are found, and a web page at a usual port is not', async () => {
    const [server, site] = [
      await another(able),
      await another(able, { routes: { '/v1/models': () => ({ hello: 1 }) } }),
    ];
    const env = { ...UNSET, DEEPSEEK_API_KEY: 'sk-deepseek', OLLAMA_HOST: server.url, VLLM_BASE_URL: site.url };
    const { engine } = await setUp(able, { env });
    expect(await engine.findProviders()).toEqual([
      { provider: 'deepseek', baseUrl: 'https://api.deepseek.com', keyVariable: 'DEEPSEEK_API_KEY' },
      { provider: 'ollama', baseUrl: server.url },
    ]);
  });

  test('a test finds out what works, a listing gives the rest, and a second address moves no model', async () => {
    const entry = { id: 'a/b', context_length: 64_000, pricing: { prompt: '0.0000003', completion: '0.0000012' } };
    const router = await another(able, {
      routes: { '/v1/models': () => ({ data: [entry, { id: 'auto', pricing: { prompt: '-1', completion: '-1' } }] }) },
    });
    const { engine, model, home, run } = await setUp(() => 'I cannot see.', { env: UNSET });
    const facts = { contextTokens: 64_000, price: { input: 0.3, output: 1.2 } };
    expect(await engine.listModels({ baseUrl: router.url })).toEqual([{ name: 'a/b', ...facts }, { name: 'auto' }]);

    expect(await engine.addModel({ baseUrl: model.url, model: 'weak' })).toMatchObject({
      name: 'weak',
      tools: false,
      images: false,
    });
    const { name, ...tested } = await engine.addModel({ baseUrl: router.url, model: 'a/b' });
    expect(tested).toMatchObject({ ...facts, tools: true, images: true });
    expect(await engine.ownModels()).toMatchObject([
      { name: 'weak', uses: ['main'] },
      { name, uses: [], ...facts },
    ]);
    expect((await run('Hello')).text).toBe('I cannot see.');

    await engine.useModel('main', name);
    await engine.tuneModel(name, { options: { effort: 'low' } });
    await engine.tuneModel(name, { options: { temperature: 1 } });
    await engine.removeModel('weak');
    expect(await engine.ownModels()).toEqual([
      { name, model: 'a/b', place: name.split('@')[1], uses: ['main'], tuning: { options: { temperature: 1 } } },
    ]);
    expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).not.toContain('weak');
  });
});

test("a provider's last model takes with it the entry that Cadre wrote, and a key that no profile needs", async () => {
  const at = (name) => ({ baseUrl: `https://${name}.example/v1` });
  const providers = { 'at-a.example': at('a'), lab: at('lab'), vllm: { ...at('b'), requestsPerMinute: 5 } };
  const names = ['one@at-a.example', 'two@at-a.example', 'one@lab', 'one@vllm'];
  const { engine, home } = await setUp(inOrder(), {
    settings: { providers, models: { options: Object.fromEntries(names.map((name) => [name, {}])) } },
    homeFiles: {
      'keys.json': JSON.stringify(Object.fromEntries(Object.values(providers).map(({ baseUrl }) => [baseUrl, 'AAAA']))),
      'profiles/work/settings.jsonc': JSON.stringify({ endpoint: at('b'), models: { main: 'other' } }),
    },
    env: { OPENAI_BASE_URL: undefined, CADRE_MODEL: undefined },
  });
  const left = async () => [
    Object.keys((await engine.readSettings()).providers),
    Object.keys(JSON.parse(readFileSync(join(home, 'keys.json'), 'utf8'))).map((url) => new URL(url).host),
  ];
  await engine.removeModel(names[0]);
  expect(await left()).toEqual([Object.keys(providers), ['a.example', 'lab.example', 'b.example']]);
  for (const name of names.slice(1)) await engine.removeModel(name);
  expect(await left()).toEqual([['lab', 'vllm'], ['b.example']]);
});
