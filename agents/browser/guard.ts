import type { Page } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import type { BrowserLevel } from '../../shared/requests.ts';
import type { ToolContext } from '../harness/tool.ts';
import { accessToSee, hostOf, workspaceFile } from './address.ts';
import type { Session } from './session.ts';

const keyOf = (url: URL): string => (url.protocol === 'file:' ? url.pathname : hostOf(url));

/** Notes that the harness has allowed the `open` of `url`. */
export async function admit(session: Session, url: URL, context: ToolContext): Promise<void> {
  if (url.protocol === 'file:' && !session.filtersFiles) {
    // A file can frame or load any other. Routing turns the cache off, so it waits for the first file.
    await session.context.route(
      (requested) => requested.protocol === 'file:' && workspaceFile(requested, context) === undefined,
      (route) => route.abort('accessdenied'),
    );
    session.filtersFiles = true;
  }
  session.allowed.add(keyOf(url));
}

/** Passes once the agent may see `address`, to which a redirect, a link or a script may have led. */
export async function authorizeAddress(session: Session, address: string, context: ToolContext): Promise<void> {
  const url = new URL(address);
  if (session.allowed.has(keyOf(url))) return;
  try {
    for (const access of accessToSee(url, context)) await context.authorize(access);
  } catch (error) {
    // What it logged is its content too.
    session.journal.errors.take();
    session.journal.notes.take();
    throw error;
  }
  session.allowed.add(keyOf(url));
}

/** The current tab, once the agent may see it and, above `observe`, do to it what `detail` says. */
export async function authorizePage(
  session: Session,
  context: ToolContext,
  level: BrowserLevel = 'observe',
  detail?: string,
): Promise<Page> {
  for (;;) {
    const page = await session.page();
    const url = new URL(page.url());
    await authorizeAddress(session, url.href, context);
    const host = hostOf(url);
    if (level !== 'observe' && !isLoopback(host)) await context.authorize({ kind: 'page', host, level, detail });
    // The page can move on while a person is making up their mind.
    if (page === (await session.page()) && keyOf(new URL(page.url())) === keyOf(url)) return page;
  }
}
