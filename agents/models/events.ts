// A model's reply, as events. Not by the `openai` client: it and `fetch` take a fifth of a launch, and a third of a step.
import { createParser, type EventSourceMessage } from 'eventsource-parser';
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

interface Incoming {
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

type Fields = Record<string, unknown>;

function objectIn(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as Fields) : undefined;
  } catch {
    return undefined;
  }
}

async function refusal({ status, headers, body }: Incoming): Promise<APIError> {
  // The status counts even when the body breaks off.
  const pieces = await Array.fromAsync(body ?? []).catch(() => []);
  const text = new TextDecoder().decode(Buffer.concat(pieces));
  const whole = objectIn(text);
  return new APIError(status, whole?.['error'] ?? whole, text, headers as Headers);
}

/** An error may come under status 200 too. */
function eventIn<Event>({ event: name, data }: EventSourceMessage): Event {
  const event = objectIn(data);
  const error = event?.['error'] || (name === 'error' && (event ?? data));
  if (error) throw streamError(typeof error === 'object' ? error : { message: error });
  if (!event) throw new ProblemError('replyCut');
  return event as Event;
}

const refuse = (whole: object): never => {
  throw notAReply(whole);
};

/**
 * `fromWhole` is for a gateway that ignores the request to stream. The content tells which it is, since servers put
 * either type on either.
 */
export async function* eventsOf<Event>(
  incoming: Incoming,
  fromWhole: (whole: object) => Event = refuse,
): AsyncGenerator<Event> {
  if (incoming.status >= 300) throw await refusal(incoming);

  const ready: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => message.data && ready.push(message) });
  const decoder = new TextDecoder();
  let unstreamed: string | undefined = '';
  for await (const piece of withEnd(incoming.body)) {
    const text = decoder.decode(piece, { stream: true });
    parser.feed(text);
    if (ready.length > 0) unstreamed = undefined;
    else if (unstreamed !== undefined) unstreamed += text;
    for (const message of ready.splice(0)) {
      if (message.data.startsWith('[DONE]')) return;
      yield eventIn(message);
    }
  }
  if (unstreamed === undefined) return;

  const type = incoming.headers.get('content-type') ?? '';
  const whole = objectIn(unstreamed);
  // A web page would look like a reply that broke off, and be retried.
  if (!whole && type.includes('html')) throw new ProblemError('notAnEndpoint', { detail: type });
  // An error that is only words is how LM Studio answers a wrong route, which `fromWhole` refuses.
  if (whole?.['error'] instanceof Object) throw streamError(whole['error']);
  if (whole) yield fromWhole(whole);
}

/** Some servers close without the blank line that ends their last event. */
async function* withEnd(body: Incoming['body']): AsyncGenerator<Uint8Array> {
  yield* body ?? [];
  yield Buffer.from('\n\n');
}
