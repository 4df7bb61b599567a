import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createCanvas } from '@napi-rs/canvas';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { costOf } from '../../agents/models/prices.ts';
import { chunk } from '../support/chat-wire.ts';
import { setUp } from '../support/engine.ts';
import { call, httpError, inOrder, startModel, together } from '../support/model.ts';

const png = createCanvas(8, 8).toBuffer('image/png');

async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}/v1` };
}

describe.each(['chat', 'responses', 'messages'])('over the %s API', (api) => {
  const start = (script, { limits, settings, ...rest } = {}) =>
    setUp(script, { ...rest, settings: { endpoint: { api }, limits, ...settings } });

  test('tools, images and cost', async () => {
    const usage = { input: 1000, cached: 400, output: 100 };
    const script = inOrder(
      { usage, ...together(call('read', { path: 'a.png' }), call('read', { path: 'b' })) },
      { text: 'Seen.', usage },
    );
    const prices = { scripted: { input: 10, cachedInput: 1, output: 50 } };
    const { engine, workspace, model, view } = await start(script, {
      files: { 'a.png': png, b: 'bee' },
      settings: { prices },
    });
    const { runId, ended } = await engine.start(workspace, { text: 'Look', images: [png] });
    expect((await ended).text).toBe('Seen.');
    const [first, second] = model.requests;
    expect(first.path).toBe(api === 'chat' ? '/v1/chat/completions' : `/v1/${api}`);
    expect([first.images, second.images]).toEqual([
      [expect.stringMatching(/^data:image\/png;base64,iVBOR/)],
      first.images,
    ]);
    expect(second.results).toEqual(['The image a.png.', 'bee']);
    expect(Object.keys(first.body).filter((key) => /temperature|top_p|max_/.test(key))).toEqual(
      api === 'messages' ? ['max_tokens'] : [],
    );
    expect(view(runId).spend).toMatchObject({
      input: 2000,
      cacheRead: 800,
      output: 200,
      cost: expect.closeTo(0.0228),
      unpriced: false,
    });
  });

  test('reasoning goes back only to the model that made it', async () => {
    const { run, engine, model, env } = await start(inOrder({ reasoning: 'Hmm, list it.', ...call('list') }, 'Done.'));
    const { runId } = await run('Look');
    const sign = {
      chat: '"reasoning_content":"Hmm, list it."',
      responses: '"encrypted_content":"sealed"',
      messages: '"signature":"signed"',
    }[api];
    expect(model.requests[1].raw).toContain(sign);
    env.CADRE_MODEL = 'another';
    expect((await (await engine.send(runId, { text: 'More' })).ended).status).toBe('done');
    expect(model.requests[2].raw).not.toContain(sign);
  });

  test.each(['cut', 'close', 'hang'])(
    'a reply that ends by "%s" is asked for again, and its call never runs',
    async (end) => {
      const script = inOrder({ end, ...call('bash', { command: 'touch ran' }), text: 'Void.' }, 'Whole.');
      // A finished item of the Responses API allows the model to think again, which has the longer limit.
      const { run, workspace, view } = await start(script, { limits: { stallSeconds: 0.2, thinkingSeconds: 2 } });
      const { runId, text } = await run('Work');
      expect(text).toBe('Whole.');
      expect(existsSync(join(workspace, 'ran'))).toBe(false);
      expect(JSON.stringify(view(runId))).not.toContain('Void');
    },
  );

  test('an empty reply is asked for again, but not for ever', async () => {
    const { run, model } = await start(() => ({ text: '' }));
    expect((await run('Work')).problem.code).toBe('replyEmpty');
    expect(model.requests).toHaveLength(3);
  });

  test('a cut-off reply runs no call', async () => {
    const { run, workspace } = await start(
      inOrder({ finish: 'length', ...call('bash', { command: 'touch ran' }) }, 'Done.'),
    );
    expect((await run('Work')).status).toBe('done');
    expect(existsSync(join(workspace, 'ran'))).toBe(false);
  });
});

test('Responses requests store nothing, and say that tools are not strict', async () => {
  const { run, model } = await setUp(inOrder({ text: 'Looking.', ...call('list') }, 'Done.'), {
    settings: { endpoint: { api: 'responses' } },
  });
  await run('Look');
  const [first, second] = model.requests.map(({ body }) => body);
  expect(first).toMatchObject({ store: false, prompt_cache_key: second.prompt_cache_key });
  expect(new Set(first.tools.map(({ strict }) => strict))).toEqual(new Set([false]));
  expect(second.input[1]).toMatchObject({ role: 'assistant', phase: 'commentary' });
});

test('a model may think for longer than it may pause in its text', async () => {
  const hold = new Promise((resolve) => setTimeout(resolve, 1000));
  const { run, model } = await setUp(() => ({ events: [chunk({ reasoning_content: 'Hmm' })], end: 'hang', hold }), {
    settings: { limits: { stallSeconds: 0.05, thinkingSeconds: 0.5, retries: 0 } },
  });
  expect((await run('Work')).problem).toMatchObject({ code: 'modelStalled', params: { seconds: 0.5 } });
  expect(model.requests).toHaveLength(1);
});

test('a thought signature that comes in a delta of its own goes back with its call', async () => {
  const extra = { google: { thought_signature: 'signed' } };
  const events = [
    chunk({ tool_calls: [{ id: 'a', function: { name: 'list', arguments: '{}' } }] }),
    chunk({ tool_calls: [{ extra_content: extra }] }),
    chunk({}, 'stop'),
  ];
  const { run, model } = await setUp(inOrder({ events }, 'Done.'));
  await run('Look');
  expect(model.requests[1].body.messages[2].tool_calls[0].extra_content).toEqual(extra);
});

test('waits as long as Retry-After says, even over a minute, and can be stopped meanwhile', async () => {
  const { engine, workspace, events, model } = await setUp(() =>
    httpError(429, { code: 'rate_limit_exceeded' }, { 'retry-after': '90' }),
  );
  const { runId, ended } = await engine.start(workspace, { text: 'Work' });
  expect(await vi.waitUntil(() => events.find(({ type }) => type === 'model.retrying'), 10_000)).toMatchObject({
    waitMs: 90_000,
  });
  engine.stop(runId);
  expect((await ended).status).toBe('stopped');
  expect(model.requests).toHaveLength(1);
});

test.each([
  ['a server error', httpError(500)],
  ['an overload', httpError(529)],
  ['an error inside a 200', { events: [{ error: { code: 502, message: 'Provider disconnected' } }] }],
])('recovers from %s', async (_, failure) => {
  const { run } = await setUp(inOrder(failure, 'Back.'));
  expect((await run('Work')).text).toBe('Back.');
});

test.each([
  ['outOfCredit', httpError(429, { type: 'insufficient_quota' })],
  ['outOfCredit', httpError(402)],
  ['outOfCredit', httpError(400, { message: 'Your credit balance is too low' })],
  ['contextFull', httpError(400, { code: 'context_length_exceeded' })],
  ['contextFull', httpError(400, { message: 'prompt is too long: 300000 tokens' })],
  ['contextFull', { events: [{ error: { message: "This endpoint's maximum context length is 8192 tokens" } }] }],
  ['modelMissing', httpError(404, { code: 'model_not_found' })],
  ['forbidden', httpError(403)],
  ['requestRejected', httpError(400, { message: 'tools are not supported' })],
  ['replyFiltered', { text: 'x', finish: 'content_filter' }],
])('%s is not retried (%#)', async (code, failure) => {
  const { run, model } = await setUp(() => failure);
  expect((await run('Work')).problem.code).toBe(code);
  expect(model.requests).toHaveLength(1);
});

test('after a refused key the message is still there, and goes out once the key is right', async () => {
  const key = 'sk-right-0123456789abcdef';
  const { run, engine, model, env } = await setUp(() => 'Hello.', {
    key,
    env: { OPENAI_API_KEY: 'sk-wrong-0123456789abcdef' },
  });
  const { runId, problem } = await run('Keep me');
  expect(problem.code).toBe('keyRefused');
  env.OPENAI_API_KEY = key;
  expect((await (await engine.resume(runId)).ended).text).toBe('Hello.');
  expect(model.requests[0].messages.map(({ text }) => text)).toEqual(['Keep me']);
});

test('a wrong address is told apart from a passing fault', async () => {
  const { engine, model } = await setUp(() => 'OK');
  const closed = await serve();
  closed.server.close();
  const site = await serve((_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Shop</p>'),
  );
  const moved = await serve((_, response) =>
    response.writeHead(307, { location: `${model.url}/chat/completions` }).end(),
  );
  const problemAt = (baseUrl) => engine.addModel({ baseUrl, model: 'scripted' }).catch((error) => error.problem.code);

  expect(await problemAt('api.example')).toBe('badUrl');
  expect(await problemAt(closed.url)).toBe('unreachable');
  expect(await problemAt(site.url)).toBe('notAnEndpoint');
  expect(await problemAt(moved.url)).toBe('notAnEndpoint');
  expect(await problemAt(model.url.replace('/v1', ''))).toBe('notAnEndpoint');
  expect(model.requests).toEqual([]);
  expect(await problemAt(` ${model.url}/chat/completions/ `)).toMatchObject({ baseUrl: model.url });
  expect(await engine.listModels({ baseUrl: model.url })).toEqual([{ name: 'scripted' }, { name: 'scripted-vision' }]);
});

test('with no key or no model, nothing starts', async () => {
  const { engine, workspace, env, model } = await setUp(() => 'Unused.', { env: { CADRE_MODEL: '' } });
  await expect(engine.start(workspace, { text: 'Hi' })).rejects.toMatchObject({ problem: { code: 'noModel' } });
  Object.assign(env, { OPENAI_BASE_URL: '', OPENAI_API_KEY: '', CADRE_MODEL: 'any' });
  expect(await engine.modelStatus()).toMatchObject({ hasKey: false, problem: { code: 'noKey' } });
  expect(model.requests).toEqual([]);
});

test("the environment's key and headers go to no other endpoint", async () => {
  vi.stubEnv('OPENAI_ORG_ID', 'org-mine');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Gateway-Token: mine');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { engine, model } = await setUp(() => 'OK');
  const other = await startModel(() => 'OK');
  onTestFinished(() => other.close());
  for (const { url } of [model, other]) await engine.addModel({ baseUrl: url, model: 'scripted' });
  const sent = ({ requests: [{ headers }] }) => [
    headers.authorization,
    headers['openai-organization'],
    headers['x-gateway-token'],
  ];
  expect(sent(model)).toEqual([`Bearer ${model.env.OPENAI_API_KEY}`, 'org-mine', 'mine']);
  expect(sent(other)).toEqual([undefined, undefined, undefined]);
});

test('a list price is used only at the provider that lists it', async () => {
  const usage = { input: 1_000_000, cacheRead: 0, cacheWrite: 0, output: 0 };
  expect(await costOf(usage, 'gpt-4o', 'https://api.openai.com/v1')).toBe(2.5);
  expect(await costOf(usage, 'made-up', 'https://api.openai.com/v1')).toBeUndefined();
  expect(await costOf(usage, 'gpt-4o', 'https://gateway.example/v1')).toBeUndefined();
});
