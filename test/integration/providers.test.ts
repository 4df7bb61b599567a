// Each provider's ways, against mocks that refuse what it refuses.
import { createCanvas } from '@napi-rs/canvas';
import { describe, expect, onTestFinished, test } from 'vitest';
import { plainSchema } from '../../agents/models/plain-schema.ts';
import { PRESET_IDS } from '../../shared/providers.ts';
import { chunk } from '../support/chat-wire.ts';
import { call, inOrder, startModel, together } from '../support/model.ts';
import { PROVIDERS, setUpAt } from '../support/providers.ts';

const files = { 'a.txt': 'ay', 'b.txt': 'bee', 'a.png': createCanvas(8, 8).toBuffer('image/png') };
const read = (path) => call('read', { path });
const optionsOf = (name, options) => ({ models: { options: { [name]: options } } });

test('every preset has a mock', () => expect(PROVIDERS.toSorted()).toEqual(PRESET_IDS.toSorted()));

test.each(PROVIDERS)('%s takes over a chat that another model began', async (provider) => {
  // Kimi's ids look like this, and some servers give every reply the same.
  const foreign = {
    reasoning: 'Secret thought.',
    calls: [{ id: 'functions.read:0', name: 'read', args: { path: 'a.txt' } }],
  };
  const other = await startModel(inOrder(foreign, foreign, 'Begun.'));
  onTestFinished(() => other.close());
  const script = inOrder({ reasoning: 'Mine.', ...together(read('b.txt'), read('a.png')) }, 'Finished.');
  const { engine, run, model, refused } = await setUpAt(
    provider,
    provider === 'gemini' ? inOrder('Finished.') : script,
    {
      files,
      settings: { providers: { other: { baseUrl: other.url } } },
    },
  );
  const { runId } = await run('Begin', { model: 'first@other' });
  expect(await (await engine.send(runId, { text: 'Go on' })).ended).toMatchObject({ text: 'Finished.' });
  expect(refused).toEqual([]);
  expect(
    model.requests
      .at(-1)
      .messages.filter(({ role }) => role === 'tool')
      .map(({ text }) => text),
  ).toContain('ay');
  expect(model.requests.map(({ raw }) => raw).join()).not.toContain('Secret thought');
  expect(model.requests[0].body.model).toBe('scripted');
  expect(JSON.stringify(other.requests.map(({ headers }) => headers))).not.toMatch(/key-of|sk-scripted/);
});

test.each([
  [
    'openai',
    'gpt-6.2-sol',
    { effort: 'high', temperature: 0.2, outputTokens: 99 },
    { reasoning: { effort: 'high' }, max_output_tokens: 99 },
  ],
  ['openai', 'gpt-6.2-sol', { thinking: false, temperature: 0.2 }, { reasoning: { effort: 'none' }, temperature: 0.2 }],
  ['openai', 'gpt-6.2-sol', { temperature: 0.2 }, { store: false }],
  ['openai', 'gpt-4.1', { temperature: 0.2 }, { temperature: 0.2 }],
  ['openai', 'gpt-6.3-astra', { thinking: false, effort: 'none' }, { store: false }],
  ['azure', 'my-deployment', { effort: 'low' }, { model: 'my-deployment', reasoning: { effort: 'low' } }],
  [
    'anthropic',
    'claude-opus-5-5',
    { thinking: false, temperature: 0, effort: 'max' },
    { output_config: { effort: 'max' }, thinking: { type: 'adaptive', display: 'summarized' } },
  ],
  ['anthropic', 'claude-haiku-5-5', { thinking: true }, { thinking: { type: 'adaptive' } }],
  ['gemini', 'gemini-3.8-flash', { thinking: true, effort: 'low' }, { reasoning_effort: 'low' }],
  [
    'deepseek',
    'deepseek-flash',
    { thinking: true, effort: 'max' },
    { thinking: { type: 'enabled' }, reasoning_effort: 'max' },
  ],
  ['qwen', 'qwen3.8-max', { thinking: false }, { enable_thinking: false }],
  ['kimi', 'kimi-k3', { thinking: false, temperature: 0 }, { thinking: { type: 'disabled' } }],
  ['glm', 'glm-5.3', { thinking: false, temperature: 0.5 }, { temperature: 0.5 }],
  [
    'openrouter',
    'anthropic/claude-opus-5.5',
    { thinking: true },
    { reasoning: { enabled: true }, cache_control: { type: 'ephemeral' } },
  ],
  [
    'ollama',
    'qwen3:8b',
    { thinking: false, outputTokens: 99 },
    { model: 'qwen3:8b', reasoning_effort: 'none', max_tokens: 99 },
  ],
  ['vllm', 'Qwen/Qwen3-8B', { thinking: false }, { chat_template_kwargs: { enable_thinking: false } }],
])('%s is told the options of %s in its own words: %o', async (provider, name, options, sent) => {
  const settings = optionsOf(`${name}@${provider}`, options);
  const { run, model, refused } = await setUpAt(provider, () => 'Hi.', { model: name, settings });
  expect((await run('Hello')).text).toBe('Hi.');
  expect(refused).toEqual([]);
  expect(model.requests[0].body).toMatchObject(sent);
});

test('a model that refuses to stop thinking is asked again without the switch', async () => {
  const settings = optionsOf('kimi-k3.1-pro@kimi', { thinking: false });
  const { run, refused } = await setUpAt('kimi', () => 'Hi.', { model: 'kimi-k3.1-pro', settings });
  expect((await run('Hello')).text).toBe('Hi.');
  expect(refused).toHaveLength(1);
});

describe('Anthropic', () => {
  const thinks = (reply) => ({ reasoning: 'Let me look.', ...reply });
  const thoughtsIn = ({ body }) => body.messages.flatMap(({ content }) => content).filter(({ signature }) => signature);

  test('is asked to cache, and what it reads and writes there is counted and priced', async () => {
    const usage = { input: 1000, cached: 600, written: 300, output: 10 };
    const prices = { 'scripted@anthropic': { input: 10, cachedInput: 1, cacheWrite: 12.5, output: 50 } };
    const { run, model, view } = await setUpAt('anthropic', () => ({ text: 'Hi.', usage }), { settings: { prices } });
    const { runId } = await run('Hello');
    const cache_control = { type: 'ephemeral' };
    expect(model.requests[0].body).toMatchObject({ cache_control, system: [{ cache_control }] });
    expect(view(runId).spend).toMatchObject({
      input: 1000,
      cacheRead: 600,
      cacheWrite: 300,
      cost: expect.closeTo(0.00585, 6),
    });
  });

  test('gets its thinking back in later turns, and the record rebuilds what it was sent', async () => {
    const script = inOrder(thinks(read('a.txt')), thinks({ text: 'One.' }), thinks(read('b.txt')), 'Two.');
    const { engine, run, model, refused, events } = await setUpAt('anthropic', script, { files });
    const { runId } = await run('First');
    await (
      await engine.send(runId, { text: 'Second' })
    ).ended;
    expect(refused).toEqual([]);
    expect(model.requests.map((request) => thoughtsIn(request).length)).toEqual([0, 1, 2, 3]);
    const { seq } = events.findLast(({ type }) => type === 'model.replied');
    expect((await engine.readStep(runId, String(seq))).sent.body).toBe(model.requests[3].raw);
  });

  test('gets none that came before a compaction, and all that came after', async () => {
    let steps = 0;
    const script = ({ tools }) =>
      tools.length === 0 ? 'A summary.' : ++steps < 6 ? thinks(read(steps % 2 ? 'a.txt' : 'b.txt')) : 'Done.';
    const agent = '---\nname: brief\ndescription: Brief.\ntools: [read]\nsummaryWindowSize: 8\n---\nWork.';
    const { run, model, refused, events } = await setUpAt('anthropic', script, {
      files,
      homeFiles: { 'agents/brief.md': agent },
    });
    expect((await run('Work', { agent: 'brief' })).text).toBe('Done.');
    expect(refused).toEqual([]);
    expect(events.filter(({ type }) => type === 'history.compacted')).toHaveLength(1);
    expect(model.requests.slice(-2).map((request) => thoughtsIn(request).length)).toEqual([0, 1]);
  });
});

test('Gemini: calls with no index that finish with `stop` are run, and go back signed', async () => {
  const signed = (id, path) => ({ id, function: { name: 'read', arguments: JSON.stringify({ path }) } });
  const events = [
    chunk({ tool_calls: [{ ...signed('one', 'a.txt'), extra_content: { google: { thought_signature: 'abc' } } }] }),
    chunk({ tool_calls: [signed('two', 'b.txt')] }, 'stop'),
  ];
  const { run, model, refused } = await setUpAt('gemini', inOrder({ events }, 'Done.'), { files });
  await run('Read');
  expect([refused, model.requests[1].results]).toEqual([[], ['ay', 'bee']]);
  expect(model.requests[1].raw).toContain('"thought_signature":"abc"');
});

test('a plain schema keeps arguments that are named like keywords', () => {
  const properties = {
    const: { type: ['integer', 'null'], 'x-mcp-header': 'A' },
    kind: { const: 'a', type: 'string' },
  };
  expect(plainSchema({ $schema: 'x', type: 'object', properties, additionalProperties: false })).toEqual({
    type: 'object',
    properties: { const: { type: 'integer', nullable: true }, kind: { type: 'string', enum: ['a'] } },
  });
});

test.each(['deepseek', 'kimi', 'qwen', 'glm'])('%s gets its own reasoning back', async (provider) => {
  const { run, model } = await setUpAt(provider, inOrder({ reasoning: 'Hm.', ...read('a.txt') }, 'Done.'), { files });
  await run('Read');
  expect(model.requests[1].body.messages[2].reasoning_content).toBe('Hm.');
});

test.each([
  ['ollama', 'reasoning'],
  ['vllm', 'reasoning'],
  ['vllm', 'reasoning_content'],
])("%s's thoughts are read from `%s`", async (provider, field) => {
  const events = [chunk({ [field]: 'Hm.' }), chunk({ content: 'Hi.' }, 'stop')];
  const { run, view } = await setUpAt(provider, () => ({ events }));
  expect(view((await run('Hello')).runId).agents.main.items.at(-1)).toMatchObject({ text: 'Hi.', reasoning: 'Hm.' });
});

test.each(['openai', 'azure'])('%s: a response that fails under status 200 is retried', async (provider) => {
  const failed = { type: 'response.failed', response: { error: { code: 'server_error', message: 'Try again.' } } };
  const { run, events } = await setUpAt(provider, inOrder({ events: [failed] }, 'Done.'));
  expect((await run('Hello')).text).toBe('Done.');
  expect(events.find(({ type }) => type === 'model.retrying').problem.code).toBe('serverFailed');
});

test('OpenAI: what it reads from its cache and writes there is counted', async () => {
  const usage = { input: 1000, cached: 600, written: 300, output: 10 };
  const { run, view } = await setUpAt('openai', () => ({ text: 'Hi.', usage }));
  expect(view((await run('Hello')).runId).spend).toMatchObject({ input: 1000, cacheRead: 600, cacheWrite: 300 });
});

test("Kimi's usage is found inside the choice", async () => {
  const usage = { prompt_tokens: 70, completion_tokens: 7 };
  const events = [{ choices: [{ delta: { content: 'Hi.' }, finish_reason: 'stop', usage }] }];
  const { run, view } = await setUpAt('kimi', () => ({ events }));
  expect(view((await run('Hello')).runId).spend).toMatchObject({ input: 70, output: 7 });
});

test('OpenRouter: comments, an error under status 200, reasoning details and its own cost', async () => {
  const details = [{ type: 'reasoning.encrypted', data: 'sealed', index: 0 }];
  const calls = [{ index: 0, id: 'c', function: { name: 'read', arguments: '{"path":"a.txt"}' } }];
  const usage = { prompt_tokens: 9, completion_tokens: 1, cost: 0.25 };
  const script = inOrder(
    {
      events: [': OPENROUTER PROCESSING', chunk({ content: 'Lo' }), { error: { code: 502, message: 'Provider down' } }],
    },
    {
      events: [
        ': OPENROUTER PROCESSING',
        chunk({ reasoning_details: details, tool_calls: calls }, 'stop'),
        { choices: [], usage },
      ],
    },
    'Done.',
  );
  const { run, model, view } = await setUpAt('openrouter', script, { files });
  const { runId, text } = await run('Read');
  expect([text, view(runId).spend.cost]).toEqual(['Done.', 0.25]);
  expect(model.requests[2].body.messages[2].reasoning_details).toEqual(details);
});

test('Azure over Chat Completions: a chunk with no choices is passed over', async () => {
  const events = [{ choices: [], prompt_filter_results: [] }, chunk({ content: 'Hi.' }, 'stop')];
  const other = await startModel(() => ({ events }));
  onTestFinished(() => other.close());
  const providers = { old: { preset: 'azure', api: 'chat', baseUrl: other.url } };
  const { run } = await setUpAt('azure', () => 'Unused.', {
    settings: { providers, ...optionsOf('a@old', { outputTokens: 9 }) },
  });
  expect((await run('Hello', { model: 'a@old' })).text).toBe('Hi.');
  expect(other.requests[0].body.max_completion_tokens).toBe(9);
});

test('LM Studio: a call that comes back as text is not taken for the answer, nor run', async () => {
  const leaked =
    'Writing.\n<tool_call>\n{"name": "write", "arguments": {"path": "a.txt", "content": "x"}\n</tool_call>';
  const about = 'Calls look so:\n```\n<tool_call>{"name": "write"}</tool_call>\n```';
  const { run, model, read: saved } = await setUpAt('lmstudio', inOrder(leaked, about), { files });
  expect((await run('Write')).text).toBe(about);
  expect([model.requests[1].result, saved('a.txt')]).toEqual([expect.stringMatching(/JSON/), 'ay']);
});

describe("a server's real context", () => {
  function ollama(tokens) {
    const loaded = [];
    return {
      '/api/show': () => ({ capabilities: ['completion', 'tools'] }),
      '/api/generate': ({ model }) => ({ done: loaded.push({ name: `${model}:latest`, context_length: tokens }) > 0 }),
      '/api/ps': () => ({ models: loaded }),
    };
  }
  const SERVERS = {
    ollama,
    lmstudio: (tokens) => ({
      '/api/v1/models': () => ({
        models: [
          {
            key: 'scripted',
            max_context_length: 1e6,
            loaded_instances: [{ id: 'scripted', config: { context_length: tokens } }],
          },
        ],
      }),
    }),
    llamacpp: (tokens) => ({ '/props': () => ({ default_generation_settings: { n_ctx: tokens } }) }),
    vllm: (tokens) => ({ '/v1/models': () => ({ data: [{ id: 'scripted', max_model_len: tokens }] }) }),
  };

  test.each(Object.keys(SERVERS))('is read from %s, and the history is compacted to fit it', async (provider) => {
    const pages = Object.fromEntries(
      [1, 2, 3, 4, 5, 6, 7, 8].map((page) => [`${page}.txt`, `${page} lorem ipsum\n`.repeat(300)]),
    );
    let page = 0;
    const script = ({ tools }) => (tools.length === 0 ? 'A summary.' : ++page <= 8 ? read(`${page}.txt`) : 'Done.');
    const { engine, name, run, model, workspace } = await setUpAt(provider, script, {
      files: pages,
      routes: SERVERS[provider](8192),
    });
    expect((await run('Read all')).text).toBe('Done.');
    expect(Math.max(...model.requests.map(({ raw }) => raw.length / 4))).toBeLessThan(8192);
    expect([await engine.contextWindow(workspace), await engine.contextWindow(workspace, `other@${provider}`)]).toEqual(
      [8192, undefined],
    );
    expect((await engine.testModel(name)).contextTokens).toBe(8192);
  });

  test('is waited for within the turn, which can be stopped, and the agent is fitted to it after all', async () => {
    const routes = ollama(4096);
    const [asked, loaded] = [Promise.withResolvers(), Promise.withResolvers()];
    const load = (body) => (asked.resolve(), loaded.promise.then(() => routes['/api/generate'](body)));
    const { engine, workspace, model, view } = await setUpAt('ollama', () => 'Hello.', {
      routes: { ...routes, '/api/generate': load },
    });
    const { runId, ended } = await engine.start(workspace, { text: 'Hi' });
    await asked.promise;
    expect(view(runId)).toMatchObject({ working: true, agents: { main: { items: [{ message: { text: 'Hi' } }] } } });
    engine.stop(runId);
    expect([(await ended).status, model.requests]).toEqual(['stopped', []]);

    loaded.resolve();
    for (const text of ['Again', 'More']) await (await engine.send(runId, { text })).ended;
    const [first, second] = model.requests;
    expect([first.tools.length, second.tools, second.system]).toEqual([7, first.tools, first.system]);
    const { seq } = engine.readRun(runId).events.find(({ type }) => type === 'model.replied');
    expect((await engine.readStep(runId, String(seq))).sent.system).toBe(first.system);
  });

  test('that cannot hold a message is an error with its remedy, and nothing is sent to be cut', async () => {
    const { run, model } = await setUpAt('ollama', () => 'Unused.', { routes: ollama(4096) });
    expect((await run('word '.repeat(4000))).problem).toMatchObject({
      code: 'serverContextFull',
      params: { tokens: 4096 },
    });
    expect(model.requests).toEqual([]);
  });
});
