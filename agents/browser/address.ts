import { fileURLToPath, pathToFileURL } from 'node:url';
import { isLoopback } from '../../shared/hosts.ts';
import type { Access } from '../../shared/requests.ts';
import { isInside, realPath } from '../files/real-path.ts';
import { type Caller, ToolError } from '../harness/tool.ts';

/** Stands for the host of a page that has none, such as a blank one or a file. */
export const BLANK_HOST = 'localhost';

type Folders = Pick<Caller, 'cwd' | 'workspace'>;

const LOOKS_LIKE_PATH = /^([./~]|[a-z]:[/\\])|^[^.:]+(\.[^./:]+)*\.(html?|svg|pdf)$/i;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i;

/** What a model wrote as an address: a URL, a host without its scheme, or a file's path. */
export function parseAddress(written: string, { cwd }: Folders): URL | undefined {
  const text = written.trim();
  const bare = URL.parse(`http://${text}`);
  const isLocalHost = bare !== null && (isLoopback(bare.hostname) || bare.hostname === '0.0.0.0');
  if (LOOKS_LIKE_PATH.test(text) && !isLocalHost) return pathToFileURL(realPath(cwd, text));
  const url = HAS_SCHEME.test(text) ? URL.parse(text) : isLocalHost ? bare : URL.parse(`https://${text}`);
  // Servers print the address that they listen on, and this one means all of the machine's.
  if (url?.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  return url && ['http:', 'https:', 'file:'].includes(url.protocol) ? url : undefined;
}

/** The real path of a `file:` URL, if that lies in the workspace. */
export function workspaceFile(url: URL, { cwd, workspace }: Folders): string | undefined {
  try {
    const path = realPath(cwd, fileURLToPath(url));
    return isInside(workspace, path) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** The host that policy is applied to. A `blob:` page belongs to the site that made it. */
export function hostOf(url: URL): string {
  const origin = URL.parse(url.origin);
  return origin && /^https?:$/.test(origin.protocol) ? origin.hostname : BLANK_HOST;
}

/** What looking at `url` touches. */
export function accessToSee(url: URL, folders: Folders): Access[] {
  const page: Access = { kind: 'page', host: hostOf(url), level: 'observe' };
  if (url.protocol !== 'file:') return [page];
  const path = workspaceFile(url, folders);
  if (path !== undefined) return [page, { kind: 'read', path }];
  throw new ToolError('The browser opens only files in the workspace.', 'Open a page that lies there.', 'refused');
}

export function addressToOpen(written: string, folders: Folders): URL {
  const url = parseAddress(written, folders);
  if (url) return url;
  throw new ToolError(
    `${JSON.stringify(written)} is not an address that the browser opens.`,
    'Give an http(s) URL, such as localhost:5173, or the path of an HTML file in the workspace.',
    'invalid',
  );
}
