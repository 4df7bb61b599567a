// Each provider's errors, sorted into what Cadre does about them.
import { describe, expect, test } from 'vitest';
import { call, httpError, inOrder } from '../support/model.ts';
import { setUpAt } from '../support/providers.ts';

const said = (status, message, more) => httpError(status, { message, ...more }, { 'retry-after-ms': '1' });
const inList = (status, message, details) => ({
  ...said(status),
  body: [{ error: { code: status, message, details } }],
});
const quota = (quotaId) => [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] }];
const EXCEEDED = 'You exceeded your current quota, please check your plan and billing details.';
const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };

const ERRORS = {
  openai: {
    compact: [
      said(400, 'Too much.', { code: 'context_length_exceeded' }),
      said(400, 'Your input exceeds the context window of this model.'),
    ],
    retry: [
      said(429, 'Rate limit reached.', { code: 'rate_limit_exceeded' }),
      said(429, 'Slow down.', { code: 'slow_down' }),
      said(500),
      said(503),
    ],
    outOfCredit: [
      said(429, EXCEEDED, { type: 'insufficient_quota' }),
      ...['credit_balance_exhausted', 'project_spend_limit_exceeded', 'organization_usage_limit_exceeded'].map((code) =>
        said(429, 'No.', { code }),
      ),
    ],
    keyRefused: [said(401, 'Incorrect API key provided.', { code: 'invalid_api_key' })],
  },
  anthropic: {
    compact: [
      said(400, 'prompt is too long: 1000001 tokens > 1000000 maximum'),
      said(413),
      { text: 'Hal', finish: 'model_context_window_exceeded' },
    ],
    retry: [
      said(429, 'Too many.', { type: 'rate_limit_error' }),
      said(500),
      said(529, 'Overloaded'),
      { events: [overloaded] },
    ],
    outOfCredit: [
      said(400, 'Your credit balance is too low to access the Anthropic API.', { type: 'invalid_request_error' }),
      said(429, 'Stopped.', { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } }),
    ],
    keyRefused: [said(401, 'invalid x-api-key', { type: 'authentication_error' })],
    modelMissing: [said(404, 'model: scripted', { type: 'not_found_error' })],
  },
  gemini: {
    compact: [inList(400, 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).')],
    retry: [
      inList(429, EXCEEDED, quota('GenerateRequestsPerMinutePerProjectPerModel')),
      inList(503, 'The model is overloaded.'),
    ],
    outOfCredit: [inList(402, 'Pay.'), inList(429, EXCEEDED, quota('GenerateRequestsPerDayPerProjectPerModel'))],
    keyRefused: [inList(400, 'API key not valid. Please pass a valid API key.')],
  },
  deepseek: { retry: [said(429), said(500), said(503)], outOfCredit: [said(402, 'Insufficient Balance')] },
  qwen: { compact: [said(400, 'Range of input length should be [1, 129024]')] },
  kimi: {
    compact: [said(400, 'Invalid request: Your request exceeded model token limit: 262144')],
    retry: [
      said(429, 'Too many.', { type: 'rate_limit_reached_error' }),
      said(429, 'Busy.', { type: 'engine_overloaded_error' }),
    ],
    outOfCredit: [said(403, 'Not allowed.'), said(429, "You've reached your usage limit for this period.")],
  },
  glm: {
    compact: [said(400, 'Prompt exceeds max length'), { text: 'Hal', finish: 'model_context_window_exceeded' }],
    retry: [said(429, 'High concurrency usage of this API.', { code: '1302' }), said(500)],
    outOfCredit: [
      said(429, 'Insufficient balance or no resource package.'),
      said(429, '余额不足或无可用资源包,请充值。'),
    ],
  },
  openrouter: {
    compact: [said(400, "This endpoint's maximum context length is 131072 tokens.")],
    retry: [said(408), said(429), said(502), said(503)],
    outOfCredit: [
      said(402, 'Insufficient credits.'),
      { events: [{ error: { code: 402, message: 'Insufficient credits.' } }] },
    ],
    forbidden: [said(403, 'Your input was flagged by moderation.')],
  },
  llamacpp: {
    compact: [said(400, 'the request exceeds the available context size', { type: 'exceed_context_size_error' })],
    toolsRefused: [said(500, 'tools param requires --jinja flag')],
  },
  vllm: {
    compact: [
      { ...said(400), body: { object: 'error', message: "This model's maximum context length is 8192 tokens." } },
    ],
    toolsRefused: [said(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set')],
  },
  lmstudio: {
    compact: [{ ...said(400), body: { error: 'The number of tokens to keep is greater than the context length.' } }],
  },
  ollama: {
    retry: [said(503, 'server busy, please try again.  maximum pending requests exceeded')],
    toolsRefused: [said(400, 'library/gemma:2b does not support tools')],
  },
};

describe.each(Object.entries(ERRORS))('%s', (provider, { compact = [], retry = [], ...stops }) => {
  const kinds = (events) => events.map(({ type }) => type).filter((type) => /retrying|compacted/.test(type));

  test.for(compact)('overflow %# is compacted, not retried', async (error) => {
    const { engine, run, events } = await setUpAt(provider, inOrder('Hi.', error, 'A summary.', 'Done.'));
    const { ended } = await engine.send((await run('Hello')).runId, { text: 'More' });
    expect([(await ended).text, kinds(events)]).toEqual(['Done.', ['history.compacted']]);
  });

  test.for(retry)('passing fault %# is retried', async (error) => {
    const { run, events } = await setUpAt(provider, inOrder(error, 'Done.'));
    expect([(await run('Hello')).text, kinds(events)]).toEqual(['Done.', ['model.retrying']]);
  });

  const stopping = Object.entries(stops).flatMap(([code, errors]) => errors.map((error) => [code, error]));
  test.for(stopping)('%s stops at once, fallback or not', async ([code, error]) => {
    const settings = { models: { fallback: `spare@${provider}` } };
    const { run, model } = await setUpAt(provider, () => error, { settings });
    expect([(await run('Hello')).problem.code, model.requests.length]).toEqual([code, 1]);
  });
});

test('GLM, which may overflow with no error, is sent no more than its context', async () => {
  const settings = { models: { contextTokens: { 'scripted@glm': 6000 } } };
  const script = inOrder(call('read', { path: 'big' }), 'A summary.', 'Done.');
  const { run, model } = await setUpAt('glm', script, { settings, files: { big: 'lorem ipsum\n'.repeat(1900) } });
  expect((await run('Read')).text).toBe('Done.');
  expect(Math.max(...model.requests.map(({ raw }) => raw.length / 4))).toBeLessThan(6000);
});
