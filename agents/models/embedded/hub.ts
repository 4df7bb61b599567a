import { messageOf, ProblemError } from '../../../shared/problems.ts';
import { errorCode } from '../../files/real-path.ts';
import type { KeySources } from '../endpoint.ts';
import { fetchThrough } from '../http-fetch.ts';
import type { Listed } from './catalogue.ts';

const MOST_REDIRECTS = 5;

export interface HubRecord {
  sha256: string;
  bytes: number;
}

/** One file at Hugging Face, or at the mirror in `HF_ENDPOINT`. No token is sent. */
export class HubFile {
  readonly #url: URL;
  readonly #sources: KeySources;

  constructor(sources: KeySources, { repository, file }: Pick<Listed, 'repository' | 'file'>) {
    const hub = sources.env['HF_ENDPOINT']?.trim().replace(/\/+$/, '') || 'https://huggingface.co';
    const url = URL.parse(`${hub}/${repository}/resolve/main/${file}`);
    if (!url || !/^https?:$/.test(url.protocol)) throw new ProblemError('hubBadEndpoint');
    this.#url = url;
    this.#sources = sources;
  }

  /** From the hub's own answer. The storage that it redirects to has tags that only look like checksums. */
  async record(signal: AbortSignal): Promise<HubRecord> {
    const { headers, ok } = await this.#ask({ method: 'HEAD', signal }, (each) => each.headers.has('x-linked-etag'));
    const tag = headers.get('x-linked-etag') ?? (headers.has('x-repo-commit') ? headers.get('etag') : '');
    const sha256 = /\b[\da-f]{64}\b/.exec(tag ?? '')?.[0];
    const bytes = Number(headers.get('x-linked-size') ?? (ok && headers.get('content-length')));
    if (!sha256 || !(bytes > 0)) throw new ProblemError('hubNoChecksum', { host: this.#url.host });
    return { sha256, bytes };
  }

  /** A server that cannot resume answers with the whole file, and not with 206. */
  read(from: number, signal: AbortSignal): Promise<Response> {
    return this.#ask({ signal, headers: from > 0 ? { range: `bytes=${from}-` } : {} });
  }

  failure(error: unknown): ProblemError {
    const detail = errorCode(error) ?? messageOf(error);
    return error instanceof ProblemError ? error : new ProblemError('hubFailed', { host: this.#url.host, detail });
  }

  async #ask(init: RequestInit, isEnough?: (response: Response) => boolean): Promise<Response> {
    let url = this.#url;
    for (let redirects = 0; ; redirects++) {
      const response = await fetchThrough(await this.#sources.systemProxy?.(url.href))(url, init);
      if (response.ok || isEnough?.(response)) return response;
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (!location || redirects === MOST_REDIRECTS) throw new Error(`HTTP ${response.status}`);
      url = new URL(location, url);
    }
  }
}
