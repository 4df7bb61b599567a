import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { auth, extractWWWAuthenticateParams, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { isLoopback } from '../../shared/hosts.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { createTranslator, describeProblem } from '../../shared/translate.ts';
import { clip } from '../browser/text.ts';
import { listen } from '../harness/sandbox/network/sockets.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Server } from './config.ts';
import { fetchFor } from './connect.ts';
import { expandedConfig } from './expand.ts';
import { oauthProvider } from './oauth.ts';

const PATIENCE_MS = 10 * 60_000;

/** The authorisation code flow with PKCE, which comes back to a port of the loopback. */
export async function signIn(server: Server, open: (url: string) => unknown, stop?: AbortSignal): Promise<void> {
  const { name, host } = server;
  const config = expandedConfig(server);
  if (!('url' in config)) throw new ProblemError('mcpNoSignIn', { name });
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(stop ? [stop] : [])]);
  const fetch = fetchFor(host, config);
  const fetchFn: typeof fetch = (address, init) => fetch(address, { ...init, signal });
  const { clientId, clientSecret, callbackPort } = config.oauth ?? {};
  const state = randomUUID();
  const { promise: returned, resolve } = Promise.withResolvers<URLSearchParams>();

  const callback = createServer(({ url = '', headers }, response) => {
    const params = URL.parse(url, 'http://localhost')?.searchParams;
    if (params?.get('state') !== state) return void response.writeHead(404).end();
    const translator = createTranslator(headers['accept-language']?.startsWith('zh') ? 'zh-CN' : 'en');
    response.setHeader('content-type', 'text/plain; charset=utf-8');
    response.end(describeProblem(translator, { code: 'mcpReturnToCadre' }), () => resolve(params));
  });

  try {
    using listening = await listen(callback, callbackPort ?? 0);
    // A client that was registered by hand has its address fixed, by custom in this form.
    const redirectUrl = `http://${callbackPort ? 'localhost' : '127.0.0.1'}:${listening.port}/callback`;
    const client = clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
    const provider: OAuthClientProvider = {
      ...oauthProvider(host, config.url, { redirectUrl, client }),
      state: () => state,
      async redirectToAuthorization({ protocol, hostname, href }) {
        if (protocol !== 'https:' && !(protocol === 'http:' && isLoopback(hostname)))
          throw new Error(`${protocol}//${hostname} is not an https address`);
        await open(href);
      },
    };
    // Its refusal says who signs users in, and for what.
    const refusal = await fetchFn(config.url, { method: config.type === 'sse' ? 'GET' : 'POST' });
    await refusal.body?.cancel();
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
    const options = { serverUrl: config.url, resourceMetadataUrl, scope, fetchFn };
    await auth(provider, options);

    const params = await untilAborted(returned, signal);
    const authorizationCode = params.get('code');
    if (!authorizationCode) throw new Error(params.get('error_description') ?? params.get('error') ?? 'no code');
    await auth(provider, { ...options, authorizationCode, iss: params.get('iss') ?? undefined });
  } catch (error) {
    if (stop?.aborted) return;
    throw new ProblemError('mcpSignInFailed', { name, detail: clip(host.secrets.redact(messageOf(error)), 300) });
  }
}
