import { APIConnectionError, APIError } from 'openai/core/error';
import { messageOf, type Problem, type ProblemCode, ProblemError } from '../../shared/problems.ts';
import { quirksOf } from '../../shared/providers.ts';
import { errorCode } from '../files/real-path.ts';
import { type Endpoint, keyHints } from './endpoint.ts';
import { PASSING } from './passing.ts';

const OVERFLOW =
  /context_length_exceeded|exceed_context_size|model_context_window_exceeded|exceeds the context window|prompt is too long|maximum context length|input token count.*exceeds|range of input length|exceeded model token limit|prompt exceeds max length|greater than the context length/i;
const NO_MONEY =
  /insufficient_quota|credit_balance_exhausted|spend_limit|usage_limit_exceeded|credit balance is too low|insufficient balance|usage limit|per ?day|arrearage|余额不足|欠费/i;
const NO_TOOLS = /--jinja|--enable-auto-tool-choice|--tool-call-parser|does not support tools|support tool use/i;
const NO_IMAGES = /image input is not supported|support image input/i;
const MUST_THINK =
  /thinking.*(cannot|can't|not be|not support|only).*(disable|enable|off)|(cannot|can't) disable thinking/i;
const BAD_KEY = /invalid_api_key|api key not valid|valid api key/i;
const UNKNOWN_MODEL =
  /model_not_found|model.*(not found|not exist)|(unknown|invalid|no such) model|^404 model:|DeploymentNotFound/i;

export interface Failure {
  problem: Problem;
  /** Whether the same request may succeed later. */
  passing: boolean;
  /** How long the server asked to be left alone. */
  waitMs?: number;
}

/** An error that a server reported inside a stream which began with status 200. */
export const streamError = (error: object): APIError => new APIError(undefined, error, undefined, undefined);

export const notAReply = (body: object): ProblemError =>
  new ProblemError('notAnEndpoint', { detail: JSON.stringify(body).slice(0, 200) });

export function classify(error: unknown, endpoint: Endpoint, model = ''): Failure {
  const { code, params } = problemFor(error, endpoint);
  const problem = { code, params: { ...keyHints(endpoint), model, ...params } };
  return {
    problem,
    passing: PASSING.includes(code),
    waitMs: error instanceof APIError ? retryAfter(error.headers) : undefined,
  };
}

function problemFor(error: unknown, endpoint: Endpoint): Problem {
  const { key } = endpoint;
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof APIConnectionError) {
    if (error.cause instanceof ProblemError) return error.cause.problem;
    const detail = errorCode(error.cause) ?? messageOf(error.cause ?? error);
    return { code: /CERT|SIGNATURE/.test(detail) ? 'untrustedCertificate' : 'unreachable', params: { detail } };
  }
  if (error instanceof TypeError) return { code: 'notAnEndpoint', params: { detail: error.message } };
  if (!(error instanceof APIError)) return { code: 'replyCut', params: { detail: messageOf(error) } };
  // Servers quote the key that they refuse, and gateways answer with whole pages.
  const said = key ? wordsOf(error).replaceAll(key, '…') : wordsOf(error);
  const detail = said
    .replace(/<(!doctype|html)[^]*/i, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);
  return { code: codeFor(error, endpoint), params: { detail } };
}

/** Gemini wraps its error in a list, which `APIError` prints whole. */
function wordsOf({ error, status, message }: APIError): string {
  const inner: unknown = Array.isArray(error) && error[0]?.error?.message;
  return typeof inner === 'string' ? `${status} ${inner}` : message;
}

/** The status alone cannot tell "wait" from "pay", so the body is read first. */
function codeFor(error: APIError, { key, preset }: Endpoint): ProblemCode {
  // Gemini names the quota only in the details.
  const body = `${error.message} ${JSON.stringify(error.error)}`;
  // An error inside a stream has no status of its own, though some servers put one in its code.
  const status = error.status ?? (Number(error.code) || (/invalid/.test(`${error.code} ${error.type}`) ? 400 : 500));
  // Some providers say so of a request that is larger than their limit a minute, which compacting also mends.
  if (status === 413 || OVERFLOW.test(body)) return 'contextFull';
  if (status === 402 || NO_MONEY.test(body)) return 'outOfCredit';
  if (status === 401 || BAD_KEY.test(body)) return key ? 'keyRefused' : 'noKey';
  if (status === 429 || /rate_limit|slow_down/.test(body)) return 'rateLimited';
  // llama.cpp gives these the status of a passing fault.
  if (NO_TOOLS.test(body)) return 'toolsRefused';
  if (NO_IMAGES.test(body)) return 'requestRejected';
  if (status === 400 && MUST_THINK.test(body)) return 'mustThink';
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return 'serverFailed';
  if (status === 403) return quirksOf(preset).forbidsWhenUnpaid ? 'outOfCredit' : 'forbidden';
  if (UNKNOWN_MODEL.test(body)) return 'modelMissing';
  return status < 400 || [404, 405, 501].includes(status) ? 'notAnEndpoint' : 'requestRejected';
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const value = headers?.get('retry-after') ?? '';
  const waitMs = exact || (/^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now());
  return waitMs > 0 ? waitMs : undefined;
}
