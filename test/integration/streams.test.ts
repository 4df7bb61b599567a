// What servers and gateways do to a reply on its way.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { anthropicModels } from '../../agents/models/anthropic.ts';
import { eventsOf, post } from '../../agents/models/events.ts';
import { classify } from '../../agents/models/failures.ts';

const STREAM = { 'content-type': 'text/event-stream' };
const JSON_TYPE = { 'content-type': 'application/json' };
const SAID = '{"text":"你好"}';
const { signal } = new AbortController();

afterEach(() => void vi.unstubAllEnvs());

/** Sends `body` a byte at a time. */
async function serving(headers, body, query = '') {
  const paths = [];
  async function answer(request, response) {
    paths.push(request.url);
    response.writeHead(200, headers);
    for (const byte of Buffer.from(body)) {
      response.write(Buffer.of(byte));
      await nextTurn();
    }
    response.end();
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const endpoint = { baseUrl: `http://127.0.0.1:${server.address().port}/v1${query}`, owns: ['openai'] };
  const read = (fromWhole) =>
    post(endpoint, '/responses', [Buffer.from('{}')], signal)
      .then((incoming) => Array.fromAsync(eventsOf(incoming, fromWhole)))
      .catch((error) => classify(error, endpoint).problem);
  return { endpoint, paths, read };
}

test.each([
  ['CRLF and a BOM', STREAM, `\ufeffdata: ${SAID}\r\n\r\ndata: [DONE]\r\n\r\n`],
  ['no blank line at the end', STREAM, `: waiting\n\ndata: ${SAID}`],
  ['a stream labelled as JSON', JSON_TYPE, `data: ${SAID}\n\n`],
  ['whole JSON labelled as a stream', STREAM, `\ufeff${SAID}`],
  ['gzip', { ...STREAM, 'content-encoding': 'gzip' }, gzipSync(`data: ${SAID}\n\n`)],
])('reads %s', async (_, headers, body) => {
  const { read } = await serving(headers, body);
  expect(await read((whole) => whole)).toEqual([{ text: '你好' }]);
});

test.each([
  ['outOfCredit', STREAM, 'event: error\ndata: {"code":"insufficient_quota"}\n\n'],
  ['rateLimited', JSON_TYPE, '{"error":{"code":429}}'],
  ['notAnEndpoint', JSON_TYPE, '{"error":"Unexpected endpoint or method."}'],
  ['replyCut', STREAM, 'data: {"te'],
])('finds %s under status 200', async (code, headers, body) => {
  expect(await (await serving(headers, body)).read()).toMatchObject({ code });
});

test("an address's query follows the route", async () => {
  const { endpoint, paths, read } = await serving(JSON_TYPE, '{"data":[]}', '?version=1');
  await read();
  await anthropicModels(endpoint, signal);
  expect(paths).toEqual(['/v1/responses?version=1', '/v1/models?version=1&limit=1000']);
});

test('a header that cannot be sent is named', async () => {
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: 团队');
  expect(await (await serving(STREAM, '')).read()).toMatchObject({ code: 'badHeader', params: { name: 'x-team' } });
});
