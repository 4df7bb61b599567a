// Saved logins: a browser's cookies and storage, in a file each.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright';
import { type Login, PLAIN_NAME } from '../../shared/logins.ts';
import { ProblemError } from '../../shared/problems.ts';
import { loginsFolder } from '../definitions/home.ts';
import { readPrivate, writePrivate } from '../files/private-json.ts';

export type LoginState = Awaited<ReturnType<BrowserContext['storageState']>>;

const ENDING = '.json.gz';

export function loginFile(home: string, name: string): string {
  if (!PLAIN_NAME.test(name)) throw new ProblemError('nameNotPlain', { name });
  return join(loginsFolder(home), name.toLowerCase() + ENDING);
}

export function readLogin(home: string, name: string): LoginState {
  const file = loginFile(home, name);
  try {
    return readPrivate(file) as LoginState;
  } catch {
    throw new ProblemError('loginMissing', { name });
  }
}

/** A damaged one has no sites. It is still listed, so that it can be removed. */
function describeLogin(home: string, name: string): Login {
  const savedAt = statSync(loginFile(home, name)).mtimeMs;
  try {
    const { cookies, origins } = readLogin(home, name);
    const sites = [
      ...cookies.map(({ domain }) => domain.replace(/^\./, '')),
      ...origins.map(({ origin }) => new URL(origin).hostname),
    ];
    return { name, sites: [...new Set(sites)].sort(), savedAt };
  } catch {
    return { name, sites: [], savedAt };
  }
}

export function listLogins(home: string): Login[] {
  const files = existsSync(loginsFolder(home)) ? readdirSync(loginsFolder(home)).sort() : [];
  const names = files.filter((file) => file.endsWith(ENDING)).map((file) => file.slice(0, -ENDING.length));
  return names.filter((name) => PLAIN_NAME.test(name)).map((name) => describeLogin(home, name));
}

export function writeLogin(home: string, name: string, state: LoginState): Login {
  writePrivate(loginFile(home, name), state);
  return describeLogin(home, name.toLowerCase());
}

export function removeLogin(home: string, name: string): void {
  if (!existsSync(loginFile(home, name))) throw new ProblemError('loginMissing', { name });
  rmSync(loginFile(home, name));
}

/** The values that could sign someone in. A setting such as a theme is shorter, or has no digit. */
export function secretsIn({ cookies, origins }: LoginState): string[] {
  const values = [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)].map(({ value }) => value);
  return values.flatMap((value) => value.match(/[\w%.+/=~-]{16,}/g) ?? []).filter((token) => /\d/.test(token));
}
