import { rmSync } from 'node:fs';
import type { OAuthClientProvider } from '@modelcontextprotocol/client';
import { writePrivate } from '../files/private-json.ts';
import type { Host } from './config.ts';
import { type Credentials, credentialsFile, readCredentials } from './tokens.ts';

/** Renews tokens by itself, and opens nothing. `first` is what is known so far: nothing is saved until it has tokens. */
export function oauthProvider({ home, secrets }: Host, url: string, first: Credentials): OAuthClientProvider {
  const file = credentialsFile(home, url);
  let known = first;
  let verifier = '';

  function current(): Credentials {
    // Another process may have renewed them, or signed out.
    if (known.tokens) known = readCredentials(home, url) ?? { ...known, tokens: undefined };
    const { tokens, client } = known;
    for (const secret of [tokens?.access_token, tokens?.refresh_token, tokens?.id_token, client?.client_secret])
      secrets.hide(secret);
    return known;
  }
  function save(change: Partial<Credentials>): void {
    const hadTokens = current().tokens !== undefined;
    known = { ...known, ...change };
    if (known.tokens) writePrivate(file, known);
    else if (hadTokens) rmSync(file, { force: true });
  }

  return {
    redirectUrl: first.redirectUrl,
    clientMetadata: {
      client_name: 'Cadre',
      redirect_uris: [first.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => current().client,
    saveClientInformation: (client) => save({ client }),
    tokens: () => current().tokens,
    saveTokens: (tokens) => save({ tokens }),
    discoveryState: () => current().discovery,
    saveDiscoveryState: (discovery) => save({ discovery }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (made) => void (verifier = made),
    redirectToAuthorization() {},
    invalidateCredentials(scope) {
      if (scope === 'all') save({ tokens: undefined, client: undefined, discovery: undefined });
      else if (scope !== 'verifier') save({ [scope]: undefined });
    },
  };
}
