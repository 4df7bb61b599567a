import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';
import { distPath } from '../agents/paths.ts';
import type { Engine } from '../shared/engine-api.ts';

const SCHEME = 'cadre';
export const APP_ORIGIN = `${SCHEME}://app`;

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

// Matched before any decoding, and with no room for a separator, so no address can leave the folder.
const BUILT_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;
const STORED_IMAGE = /^\/images\/([\w.-]+)$/;

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export interface Site {
  scriptServed: Promise<void>;
  readImage?: Engine['readImage'];
}

/** Serves the built page and, once it is given the way, stored images by id. */
export function serveApp(): Site {
  const served = Promise.withResolvers<void>();
  const site: Site = { scriptServed: served.promise };
  protocol.handle(SCHEME, async ({ url }) => {
    const found = await find(site, new URL(url)).catch(() => undefined);
    if (!found) return new Response(null, { status: 404 });
    // After the reply has gone out.
    if (url.endsWith('.js')) setTimeout(served.resolve, 10);
    return new Response(new Uint8Array(found.bytes), {
      headers: {
        'content-type': found.mediaType,
        'content-security-policy': POLICY,
        'x-content-type-options': 'nosniff',
      },
    });
  });
  return site;
}

async function find({ readImage }: Site, { host, pathname }: URL): Promise<ReturnType<Engine['readImage']>> {
  if (`${SCHEME}://${host}` !== APP_ORIGIN) return undefined;
  const imageId = STORED_IMAGE.exec(pathname)?.[1];
  if (imageId) return readImage?.(imageId);
  const mediaType = MEDIA_TYPES[extname(pathname)];
  if (!mediaType || !BUILT_FILE.test(pathname)) return undefined;
  return { mediaType, bytes: await readFile(join(distPath('renderer'), pathname)) };
}
