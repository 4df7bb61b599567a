import { existsSync } from 'node:fs';
import { type Browser, chromium } from 'playwright';
import type { Login } from '../../shared/logins.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { parseAddress } from './address.ts';
import { loginFile, readLogin, writeLogin } from './logins.ts';

export interface SignIn {
  name: string;
  address: string;
  home: string;
  executablePath: string;
  env: NodeJS.ProcessEnv;
  done?: Promise<unknown>;
}

const firstLine = (error: unknown): string => messageOf(error).split('\n', 1).join().slice(0, 200);

/** On the user's own display and network. No agent can see it or reach it. */
async function launch({ executablePath, env }: SignIn): Promise<Browser> {
  try {
    // Chromium refuses to start as root with its sandbox on.
    return await chromium.launch({ executablePath, env, headless: false, chromiumSandbox: process.getuid?.() !== 0 });
  } catch (error) {
    if (/XServer|Missing X server/.test(messageOf(error))) throw new ProblemError('loginNoDisplay');
    throw new ProblemError('browserFailed', { path: executablePath, detail: firstLine(error) });
  }
}

/** Signing in again under a name adds to what it holds. */
export async function signIn(request: SignIn): Promise<Login> {
  const { name, address, home, done } = request;
  const url = parseAddress(address, { cwd: home, workspace: home });
  if (!url || url.protocol === 'file:') throw new ProblemError('loginBadAddress', { address });
  const storageState = existsSync(loginFile(home, name)) ? readLogin(home, name) : undefined;

  await using browser = await launch(request);
  const context = await browser.newContext({ viewport: null, storageState });
  const closed = new Promise((resolve) => {
    context.on('page', (page) => page.on('close', () => context.pages().length === 0 && resolve(undefined)));
  });
  const page = await context.newPage();
  await page.goto(url.href, { waitUntil: 'commit' }).catch((error: unknown) => {
    throw new ProblemError('loginUnreachable', {
      address: url.href,
      detail: /net::\w+/.exec(messageOf(error))?.[0] ?? firstLine(error),
    });
  });
  await Promise.race(done ? [closed, done] : [closed]);

  // It fails if the whole browser was quit, and not only its window closed.
  const state = await context.storageState({ indexedDB: true }).catch(() => undefined);
  if (!state || state.cookies.length + state.origins.length === 0) throw new ProblemError('loginEmpty');
  return writeLogin(home, name, state);
}
