// A model's reply, as events. Not by the `openai` client: it and `fetch` take a fifth of a launch, and a third of a step.
import { createParser } from 'eventsource-parser';
import { APIConnectionError, APIError } from 'openai/core/error';
import manifest from '../../package.json' with { type: 'json' };
import { ProblemError } from '../../shared/problems.ts';
import type { Endpoint } from './endpoint.ts';
import { notAReply, streamError } from './failures.ts';
import { identityAt } from './headers.ts';
import { bytesOf, send } from './http.ts';

const COMMON_HEADERS = {
  accept: 'application/json',
  'content-type': 'application/json',
  'user-agent': `Cadre/${manifest.version}`,
};

export interface Incoming {
  status: number;
  headers: Pick<Headers, 'get'>;
  body: AsyncIterable<Uint8Array> | null;
}

export async function post(endpoint: Endpoint, route: string, body: Buffer[], signal: AbortSignal): Promise<Incoming> {
  const { baseUrl, proxy, runner } = endpoint;
  try {
    if (runner) return await runner.fetch(route, { body: Buffer.concat(body), signal });
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/\/?$/, route);
    const headers = { ...COMMON_HEADERS, ...identityAt(endpoint) };
    const incoming = await send(url, { method: 'POST', headers, body, signal, proxy });
    const get = (name: string): string | null => incoming.headers[name]?.toString() ?? null;
    return { status: incoming.statusCode ?? 0, headers: { get }, body: bytesOf(incoming) };
  } catch (error) {
    throw new APIConnectionError({ cause: error as Error });
  }
}

function objectIn(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** An error may come under status 200 too. */
function sound<Event>(event: object): Event {
  if (!('error' in event) || !event.error) return event as Event;
  throw streamError(typeof event.error === 'object' ? event.error : { message: event.error });
}

const refuse = (whole: object): never => {
  throw notAReply(whole);
};

/** `fromWhole` is for a gateway that ignores the request to stream. */
export async function* eventsOf<Event>(
  { status, headers, body }: Incoming,
  fromWhole: (whole: object) => Event = refuse,
): AsyncGenerator<Event> {
  const type = headers.get('content-type') ?? '';
  let pieces: AsyncIterable<Uint8Array> | Uint8Array[] = body ?? [];
  if (status >= 300 || /^application\/json|html/.test(type)) {
    pieces = await Array.fromAsync(pieces);
    const text = Buffer.concat(pieces).toString();
    const whole = objectIn(text);
    const error = whole && 'error' in whole ? (whole.error as object) : whole;
    if (status >= 300) throw new APIError(status, error, text, headers as Headers);
    // A web page would look like a reply that broke off, and be retried.
    if (type.includes('html')) throw new ProblemError('notAnEndpoint', { detail: type });
    // Some servers put this type on a true stream.
    if (whole) return yield fromWhole(sound(whole));
  }

  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => void (data && ready.push(data)) });
  const decoder = new TextDecoder();
  for await (const piece of withEnd(pieces)) {
    parser.feed(decoder.decode(piece, { stream: true }));
    for (const data of ready.splice(0)) {
      if (data.startsWith('[DONE]')) return;
      yield sound(JSON.parse(data));
    }
  }
}

/** Some servers close without the blank line that ends their last event. */
async function* withEnd(pieces: AsyncIterable<Uint8Array> | Uint8Array[]): AsyncGenerator<Uint8Array> {
  yield* pieces;
  yield Buffer.from('\n\n');
}
