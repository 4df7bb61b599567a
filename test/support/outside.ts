// Servers on the loopback that stand for sites, search services and MCP servers.
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { call } from './model.ts';

const ROOT = join(import.meta.dirname, '../..');

export const fixtureServer = (...vices) => ({
  command: process.execPath,
  args: [join(ROOT, 'test/fixtures/mcp-server.mjs'), ...vices],
});
export const newerServer = { command: process.execPath, args: [join(ROOT, 'test/fixtures/mcp-newer-server.mjs')] };
export const referenceServer = (name, ...args) => ({
  command: process.execPath,
  args: [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
});
export const mcpFile = (mcpServers) => ({ '.mcp.json': JSON.stringify({ mcpServers }) });
export const use = (tool, args) => call('mcp', { action: 'call', tool, args });
export const search = (query) => call('mcp', { action: 'search', query });
export const said = ({ text }) => JSON.parse(text.split('\n')[1]);

/** `answer({ url, method, headers, body })` gives a `Response`. As a proxy, it gets the whole of each URL. */
export async function serve(answer) {
  const requests = [];
  async function respond(incoming, outgoing) {
    const { method, headers } = incoming;
    const request = { url: new URL(incoming.url, origin), method, headers, body: await text(incoming) };
    requests.push(request);
    const response = await answer(request);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    for await (const piece of response.body ?? []) outgoing.write(piece);
    outgoing.end();
  }
  const server = createServer((incoming, outgoing) => void respond(incoming, outgoing));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requests, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** An MCP server that speaks only the newer era, and an authorisation server that agrees at once. */
export async function guardedServer() {
  const handler = createMcpHandler(
    ({ requestInfo }) => {
      const mcp = new McpServer({ name: 'guarded', version: '1' });
      mcp.registerTool('whoami', { description: 'Says who calls.' }, () => ({
        content: [{ type: 'text', text: `You are ${requestInfo.headers.get('authorization')}` }],
      }));
      return mcp;
    },
    { legacy: 'reject' },
  );
  const valid = new Set();
  const issued = [];
  const challenges = new Map();
  const grant = () => {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    valid.add(access_token).add(refresh_token);
    issued.push(access_token, refresh_token);
    return Response.json({ access_token, refresh_token, token_type: 'Bearer' });
  };

  const authority = await serve(({ url, body }) => {
    const { origin, pathname, searchParams: query } = url;
    if (pathname === '/register') return Response.json({ ...JSON.parse(body), client_id: 'cadre' }, { status: 201 });
    if (pathname === '/authorize') {
      const code = randomUUID();
      challenges.set(code, query.get('code_challenge'));
      return Response.redirect(`${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`);
    }
    if (pathname === '/token') {
      const { code, code_verifier, refresh_token } = Object.fromEntries(new URLSearchParams(body));
      const isRight = code
        ? challenges.get(code) === hash('sha256', code_verifier, 'base64url')
        : valid.delete(refresh_token);
      return isRight ? grant() : Response.json({ error: 'invalid_grant' }, { status: 400 });
    }
    return Response.json({
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    });
  });
  const site = await serve(({ url, method, headers, body }) => {
    if (url.pathname === '/about')
      return Response.json({ resource: `${url.origin}/mcp`, authorization_servers: [authority.origin] });
    if (valid.has(headers.authorization?.slice('Bearer '.length)))
      return handler.fetch(new Request(url, { method, headers, body: body || undefined }));
    const challenge = `Bearer resource_metadata="${url.origin}/about"`;
    return new Response('', { status: 401, headers: { 'www-authenticate': challenge } });
  });
  return {
    url: `${site.origin}/mcp`,
    valid,
    issued,
    authority,
    site,
    [Symbol.dispose]: () => [authority, site].forEach((each) => each[Symbol.dispose]()),
  };
}
