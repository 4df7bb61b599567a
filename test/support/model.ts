// A scripted model behind the real HTTP APIs: the only part of Cadre's world that tests replace.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { chatEvents, readChat } from './chat-wire.ts';
import { messagesEvents, readMessages } from './messages-wire.ts';
import { readResponses, responsesEvents } from './responses-wire.ts';

/** A reply that calls one tool. A string for `args` is sent as it is. */
export const call = (name, args = {}) => ({ calls: [{ name, args }] });
/** Several `call`s in one reply. */
export const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });
export const httpError = (status, error = {}, headers = {}) => ({ status, error, headers });

/**
 * Plays one generator for each agent: `const request = yield reply`, and what it returns is the final answer.
 * An agent is recognised by its first user message holding the generator's key; the first key that fits wins.
 * The generator gets that agent's first request as its argument. A plain function gives the answer at once.
 */
export function agents(scripts) {
  const running = new Map();
  return async (request) => {
    // What is recalled quotes earlier jobs.
    const job = request.task.replace(/<memory>[^]*<\/memory>/, '');
    const key = Object.keys(scripts).find((candidate) => job.includes(candidate));
    if (key === undefined) throw new Error(`No script for: ${request.task}`);
    if (!running.has(key)) running.set(key, scripts[key](request));
    if (typeof running.get(key) === 'string') return running.get(key);
    const { value } = await running.get(key).next(request);
    return value ?? 'Done.';
  };
}

/** Plays `replies` in order, then repeats the last. */
export function inOrder(...replies) {
  let next = 0;
  return () => replies[Math.min(next++, replies.length - 1)];
}

/**
 * `script(request)` gives a reply: a string, `{ text, reasoning, calls, finish }`, an `httpError`, or
 * `{ events }` to send raw. A reply may add `end: 'cut' | 'close' | 'hang'` to leave out its last events,
 * `hold`, a promise that they wait for, or `paceMs`, the time from one event to the next.
 *
 * A request has `body`, `raw`, `headers`, `path`, `tools` (names), `system`, `messages`
 * (`{ role, text, images, calls, callId }`), `task` (the first user message), `results` (the texts of the
 * latest tool results), `result` (the last of those) and `images` (data URLs since the last reply).
 *
 * `routes` answers other paths, each with a function from the request's body to JSON.
 */
export async function startModel(script, { key, routes = {} } = {}) {
  const requests = [];
  const errors = [];

  async function answer(incoming, response) {
    if (key && incoming.headers.authorization !== `Bearer ${key}` && incoming.headers['x-api-key'] !== key) {
      return fail(response, httpError(401, { message: 'Incorrect API key provided.', code: 'invalid_api_key' }));
    }
    const route = { '/v1/models': () => LISTING, ...routes }[incoming.url.split('?')[0]];
    if (route) {
      const body = await route(incoming.method === 'POST' ? await json(incoming) : undefined);
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    }
    const wire = WIRES[incoming.url];
    if (!wire) return fail(response, httpError(404, { message: 'No such route.' }));
    const request = describe(incoming, await json(incoming), wire);
    const index = requests.push(request);
    checkHistory(request.messages);
    const scripted = await script(request);
    const reply = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (reply.status) return fail(response, reply);
    const calls = (reply.calls ?? []).map(({ id, name, args }, position) => ({
      id: id ?? `call_${index}_${position}`,
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    }));
    const usage = { input: Math.ceil(request.raw.length / 4), output: 20, cached: 0, ...reply.usage };
    const { body, ending } = reply.events ? { body: reply.events, ending: [] } : wire.write({ ...reply, calls, usage });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const began = performance.now();
    for (const [at, events] of (reply.paceMs ? body.map((event) => [event]) : [body]).entries()) {
      const dueInMs = began + at * reply.paceMs - performance.now();
      if (dueInMs > 0) await sleep(dueInMs);
      await new Promise((sent) => response.write(asStream(events), sent));
    }
    await reply.hold;
    if (reply.end === 'cut') response.destroy();
    else if (reply.end !== 'hang') response.end(reply.end === 'close' ? '' : asStream(ending));
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      errors.push(error);
      fail(response, httpError(400, { message: `The script failed: ${error.message}` }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1`;

  return {
    url,
    requests,
    /** The environment that points Cadre at this model. */
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: key ?? 'sk-scripted-0123456789abcdef', CADRE_MODEL: 'scripted' },
    /** Throws what a script threw, so that an assertion inside one fails the test. */
    close: async () => {
      await new Promise((closed) => server.close(closed).closeAllConnections());
      if (errors.length > 0) throw errors[0];
    },
  };
}

const LISTING = { object: 'list', data: [{ id: 'scripted' }, { id: 'scripted-vision' }] };

const WIRES = {
  '/v1/messages': { read: readMessages, write: messagesEvents },
  '/v1/chat/completions': { read: readChat, write: chatEvents },
  '/v1/responses': { read: readResponses, write: responsesEvents },
};

function describe(incoming, body, wire) {
  const { system, tools, messages } = wire.read(body);
  const latest = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const results = latest.filter(({ role }) => role === 'tool').map(({ text }) => text);
  return {
    path: incoming.url,
    headers: incoming.headers,
    body,
    raw: JSON.stringify(body),
    system,
    tools,
    messages,
    task: messages.find(({ role }) => role === 'user')?.text ?? '',
    results,
    result: results.at(-1),
    images: latest.flatMap(({ images }) => images),
  };
}

/** The real APIs refuse a history in which calls and results do not pair up. */
function checkHistory(messages) {
  let open = [];
  for (const { role, calls, callId } of [...messages, { role: 'end', calls: [] }]) {
    if (role === 'tool' && !open.includes(callId)) throw new Error(`The result ${callId} answers no call.`);
    if (role !== 'tool' && open.length > 0) throw new Error(`The calls ${open.join()} have no result.`);
    open = role === 'tool' ? open.filter((id) => id !== callId) : calls.map(({ id }) => id);
  }
}

const asStream = (events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}${lineOf(event)}\n\n`).join('');

/** A text that begins with a colon is a comment. */
const lineOf = (event) =>
  typeof event !== 'string' ? `data: ${JSON.stringify(event)}` : event.startsWith(':') ? event : `data: ${event}`;

function fail(response, { status, error, headers, body }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body ?? { error: { message: `Status ${status}`, ...error } }));
}
