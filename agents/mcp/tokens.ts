// What signing in to a server gave, kept among the saved logins, where no agent can read.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { loginsFolder } from '../definitions/home.ts';
import { readPrivate } from '../files/private-json.ts';

export interface Credentials {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
}

/** By address, so that another server of the same name never gets them. */
export const credentialsFile = (home: string, url: string): string =>
  join(loginsFolder(home), 'mcp', `${hash('sha256', url).slice(0, 32)}.json.gz`);

/** A damaged file counts as none, since the remedy is the same. */
export function readCredentials(home: string, url: string): Credentials | undefined {
  try {
    return readPrivate(credentialsFile(home, url)) as Credentials;
  } catch {
    return undefined;
  }
}
