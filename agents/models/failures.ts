import { APIConnectionError, APIError } from 'openai';
import { messageOf, type Problem, type ProblemCode, ProblemError } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import type { Endpoint } from './endpoint.ts';

const OVERFLOW =
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded|exceeds the context window|prompt is too long|maximum context length|input token count.*exceeds|range of input length|exceeded model token limit|prompt exceeds max length|greater than the context length/i;
const NO_MONEY =
  /insufficient_quota|credit_balance_exhausted|spend_limit|usage_limit_exceeded|credit balance is too low|insufficient balance|usage limit|per ?day/i;
const BAD_KEY = /invalid_api_key|api key not valid|valid api key/i;
const UNKNOWN_MODEL = /model_not_found|model.*(not found|not exist)|(unknown|invalid|no such) model/i;

const PASSING: ProblemCode[] = ['unreachable', 'rateLimited', 'serverFailed', 'modelStalled', 'replyCut', 'replyEmpty'];

export interface Failure {
  problem: Problem;
  /** Whether the same request may succeed later. */
  passing: boolean;
  /** How long the server asked to be left alone. */
  waitMs?: number;
}

/** An error that a server reported inside a stream which began with status 200. */
export const streamError = (error: object): APIError => new APIError(undefined, error, undefined, undefined);

/**
 * The body of a reply that is JSON instead of a stream; nothing for a stream. It throws for an error sent under
 * status 200 and for a web page, which would both look like a reply that broke off, and be retried.
 */
export async function unstreamed(response: Response): Promise<object | undefined> {
  const type = response.headers.get('content-type') ?? '';
  if (/html/.test(type)) throw new ProblemError('notAnEndpoint', { detail: type });
  if (!type.startsWith('application/json')) return undefined;
  // A copy, since some servers put this type on a true stream.
  const body: unknown = await response
    .clone()
    .json()
    .catch(() => undefined);
  if (typeof body !== 'object' || body === null) return undefined;
  if (!('error' in body) || !body.error) return body;
  throw typeof body.error === 'object' ? streamError(body.error) : notAReply(body);
}

export const notAReply = (body: object): ProblemError =>
  new ProblemError('notAnEndpoint', { detail: JSON.stringify(body).slice(0, 200) });

export function classify(error: unknown, endpoint: Endpoint, model = ''): Failure {
  const { code, params } = problemFor(error, endpoint);
  const problem = { code, params: { baseUrl: endpoint.baseUrl, model, ...params } };
  return {
    problem,
    passing: PASSING.includes(code),
    waitMs: error instanceof APIError ? retryAfter(error.headers) : undefined,
  };
}

function problemFor(error: unknown, { key }: Endpoint): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof APIConnectionError) {
    return { code: 'unreachable', params: { detail: errorCode(error.cause) ?? messageOf(error.cause ?? error) } };
  }
  if (error instanceof TypeError) return { code: 'notAnEndpoint', params: { detail: error.message } };
  if (!(error instanceof APIError)) return { code: 'replyCut', params: { detail: messageOf(error) } };
  // Servers quote the key that they refuse, and gateways answer with whole pages.
  const said = key ? error.message.replaceAll(key, '…') : error.message;
  const detail = said
    .replace(/<(!doctype|html)[^]*/i, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);
  return { code: codeFor(error, key !== undefined), params: { detail } };
}

/** The status alone cannot tell "wait" from "pay", so the body is read first. */
function codeFor(error: APIError, hasKey: boolean): ProblemCode {
  const body = `${error.code} ${error.type} ${error.message}`;
  // An error inside a stream has no status of its own, though some servers put one in its code.
  const status = error.status ?? (Number(error.code) || (/invalid/.test(`${error.code} ${error.type}`) ? 400 : 500));
  // Some providers say so of a request that is larger than their limit a minute, which compacting also mends.
  if (status === 413 || OVERFLOW.test(body)) return 'contextFull';
  if (status === 402 || NO_MONEY.test(body)) return 'outOfCredit';
  if (status === 401 || BAD_KEY.test(body)) return hasKey ? 'keyRefused' : 'noKey';
  if (status === 429 || /rate_limit|slow_down/.test(body)) return 'rateLimited';
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return 'serverFailed';
  if (status === 403) return 'forbidden';
  if (UNKNOWN_MODEL.test(body)) return 'modelMissing';
  return status < 400 || [404, 405, 501].includes(status) ? 'notAnEndpoint' : 'requestRejected';
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const value = headers?.get('retry-after') ?? '';
  const waitMs = exact || (/^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now());
  return waitMs > 0 ? waitMs : undefined;
}
