import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { messageOf } from '../../shared/problems.ts';
import { clip } from '../browser/text.ts';
import { errorCode } from '../files/real-path.ts';
import { dialGuarded, isThisMachine } from '../harness/sandbox/network/outside.ts';
import { Blocked } from '../harness/sandbox/network/proxy.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { accessToFetch } from './address.ts';
import { dialling, fetchThrough, readUpTo } from './request.ts';

const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const ACCEPT = 'text/markdown, text/html;q=0.9, application/pdf;q=0.8, */*;q=0.5';

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  contentType: string;
  bytes: Buffer;
  isCut: boolean;
}

/** The first address has been allowed already. Each further host goes through the policy before it is dialled. */
export async function download(first: URL, context: ToolContext): Promise<Download> {
  const fetch = fetchThrough(dialling(context.env, context.shells.entrance, dialGuarded));
  const allowed = new Set([first.hostname]);
  // These may tell one path of a host from another.
  const hasRules = context.definition.rules?.some(({ on }) => on === 'fetch');
  let url = first;
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (redirects > 0 && (hasRules || !allowed.has(url.hostname))) await context.authorize(accessToFetch(url));
      allowed.add(url.hostname);
      const response = await fetch(url, { headers: { accept: ACCEPT }, signal: context.signal });
      const { status, headers } = response;
      const location = REDIRECTS.includes(status) && headers.get('location');
      if (!location) {
        const contentType = headers.get('content-type') ?? '';
        return { url, status, contentType, ...(await readUpTo(response, MAX_ATTACHMENT_BYTES)) };
      }
      await response.body?.cancel();
      url = redirected(url, location);
    }
  } catch (error) {
    if (error instanceof ToolError) throw error;
    if (error instanceof Blocked)
      throw new ToolError(`${url.hostname} leads to the user's own machine.`, 'Use localhost.', 'refused');
    const cause = clip(messageOf(error), 200) || errorCode(error);
    throw new ToolError(`${url.host} could not be read: ${cause}`, 'Check the address, and that its server runs.');
  }
  throw new ToolError(`It redirects more than ${MOST_REDIRECTS} times.`, 'It may need cookies: use a browser.');
}

const isLocal = ({ hostname }: URL): boolean => isThisMachine(hostname.replace(/\.$/, ''));

function redirected(from: URL, location: string): URL {
  // Node reads headers as Latin-1, and servers write UTF-8.
  const url = URL.parse(Buffer.from(location, 'latin1').toString(), from.href);
  const cause = `It redirects to ${clip(location, 200)}`;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ToolError(`${cause}, which is no web address.`, 'Find another source.');
  // The loopback is open to agents, and not to the sites that they read.
  if (isLocal(url) && !isLocal(from))
    throw new ToolError(`${cause}, on the user's own machine.`, 'Find another source.', 'refused');
  return url;
}
