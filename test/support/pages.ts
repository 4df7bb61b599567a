import { createServer } from 'node:http';
import { call } from './model.ts';
import { drive, listening } from './shell.ts';

/**
 * An agent with a headless browser, and a server for `pages`: HTML by path, or a function that answers. `go(action,
 * args)` gives a reply's text. `/` is already open, and `first` is what that said.
 */
export async function visit(pages, { env, agent = 'browser: type', ...options } = {}) {
  const routes = typeof pages === 'string' ? { '/': pages } : pages;
  const port = await listening(
    createServer((request, response) => {
      const page = routes[new URL(request.url, 'http://site').pathname];
      if (typeof page === 'function') return void page(response, request);
      response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
      response.end(`<!doctype html>${page?.replaceAll('PORT', port) ?? 'Not found'}`);
    }),
  );
  const world = await drive({ ...options, agent, tools: "['*', browser]", env: { CADRE_HEADLESS: '1', ...env } });
  const go = (action, args) => world.step(call('browser', { action, ...args }));
  const url = (path) => `http://127.0.0.1:${port}${path}`;
  return { ...world, go, url, port, first: await go('open', { url: url('/') }) };
}

/** The page's own lines in a reply, less the first if that gives the address. */
export const linesIn = (reply) =>
  /<page untrusted>\n([^]*)\n<\/page>/
    .exec(reply)[1]
    .split('\n')
    .filter((line, at) => at > 0 || !line.includes('http://'));
