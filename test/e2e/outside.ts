// Stand-ins for what lies outside the app: a server on the user's machine, and their browser.
import { once } from 'node:events';
import { createServer } from 'node:http';

/** A loopback server that notes every request that reaches it. */
export async function startWitness() {
  const seen = [];
  const server = createServer((request, response) => response.end(String(seen.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    seen,
    url: `http://127.0.0.1:${server.address().port}`,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}

/** Notes what would be handed to the system, instead of starting a browser. */
export async function noteOpenedLinks(app) {
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (link) => void globalThis.opened.push(link);
  });
  return () => app.evaluate(() => globalThis.opened);
}
