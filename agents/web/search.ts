import { messageOf, ProblemError } from '../../shared/problems.ts';
import { SEARCH_SERVICES, type SearchService } from '../../shared/search.ts';
import { asUntrusted } from '../browser/reply.ts';
import { clip } from '../browser/text.ts';
import { errorCode } from '../files/real-path.ts';
import { dialling, fetchThrough, readUpTo } from './request.ts';
import type { SearchSetup } from './search-setup.ts';
import { brave } from './services/brave.ts';
import { exa } from './services/exa.ts';
import { searxng } from './services/searxng.ts';
import type { Hit, Query, Service } from './services/service.ts';
import { tavily } from './services/tavily.ts';

const SERVICES: Record<SearchService, Service> = { searxng, brave, tavily, exa };
const ANSWER_MS = 30_000;
const MOST_BYTES = 5_000_000;

export async function search(
  setup: SearchSetup,
  query: Query,
  env: NodeJS.ProcessEnv,
  stop?: AbortSignal,
): Promise<Hit[]> {
  const service = SERVICES[setup.service];
  const { path, headers, body } = service.request(query, setup.key);
  const params = { service: SEARCH_SERVICES[setup.service].title, url: setup.url };
  const timeout = AbortSignal.timeout(ANSWER_MS);
  const { status, bytes } = await fetchThrough(dialling(env))(setup.url + path, {
    method: body ? 'POST' : 'GET',
    headers: { accept: 'application/json', ...(body && { 'content-type': 'application/json' }), ...headers },
    body: body && JSON.stringify(body),
    signal: stop ? AbortSignal.any([stop, timeout]) : timeout,
  })
    .then(async (response) => ({ status: response.status, ...(await readUpTo(response, MOST_BYTES)) }))
    .catch((error: unknown) => {
      const detail = timeout.aborted ? 'ETIMEDOUT' : (errorCode(error) ?? messageOf(error));
      throw new ProblemError('searchUnreachable', { ...params, detail });
    });

  if (status === 403 && setup.service === 'searxng') throw new ProblemError('searchNoJson', params);
  if (setup.key && [401, 403].includes(status)) throw new ProblemError('searchKeyRefused', params);
  if ([402, 429, 432].includes(status)) throw new ProblemError('searchLimit', params);
  try {
    if (status === 200) return service.answer.parse(JSON.parse(bytes.toString())).slice(0, query.count);
  } catch {
    // Reported below, as any other odd answer is.
  }
  const detail = clip(setup.key ? bytes.toString().replaceAll(setup.key, '…') : bytes.toString(), 160);
  throw new ProblemError('searchBadAnswer', { ...params, status, detail });
}

/** Code keeps its lines, and gets more room. */
export function hitsInWords(hits: Hit[], isCode: boolean): string {
  if (hits.length === 0) return 'Nothing found. Try other or fewer words.';
  const entries = hits.map(({ url, title, excerpt }, index) => {
    const words = isCode ? (excerpt ?? '').slice(0, 1200).toWellFormed() : clip(excerpt ?? '', 400);
    return `${index + 1}. ${clip(title ?? '', 150)}\n${clip(url, 500)}\n${words}`.trim();
  });
  return asUntrusted(entries);
}
