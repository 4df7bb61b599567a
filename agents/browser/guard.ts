import type { Frame, Page } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import type { BrowserLevel } from '../../shared/requests.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { accessToSee, hostOf, workspaceFile } from './address.ts';
import type { Session } from './session.ts';

const MOST_QUESTIONS = 5;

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
  session.network.allowed.add(keyOf(url));
}

/** Passes once the agent may see `address`, to which a redirect, a link or a script may have led. */
export async function authorizeAddress(session: Session, address: string, context: ToolContext): Promise<void> {
  const url = new URL(address);
  if (session.network.allowed.has(keyOf(url))) return;
  try {
    for (const access of accessToSee(url, context)) await context.authorize(access);
  } catch (error) {
    // What it logged is its content too.
    session.journal.clear();
    session.journal.notes.take();
    throw error;
  }
  session.network.allowed.add(keyOf(url));
}

/** Where a tab was going when the proxy stopped it. Only its history knows: its address is that of the error page. */
async function blockedDestination(page: Page, session: Session): Promise<string | undefined> {
  if (!page.url().startsWith('chrome-error:')) return undefined;
  const devtools = await session.context.newCDPSession(page);
  const { entries, currentIndex } = await devtools.send('Page.getNavigationHistory').finally(() => devtools.detach());
  const address = entries[currentIndex]?.url;
  return address && session.network.blockedHostOf(address) ? address : undefined;
}

/** Asks about the host that a redirect, a link or a script was kept from, and then goes on there. */
export async function resumeBlocked(page: Page, session: Session, context: ToolContext): Promise<boolean> {
  const address = await blockedDestination(page, session);
  if (!address) return false;
  await authorizeAddress(session, address, context);
  await reload(page, session, address);
  return true;
}

/** A local page is the user's own work, so the few hosts that it takes scripts or data from are worth a question. */
export async function admitNeededHosts(page: Page, session: Session, context: ToolContext): Promise<void> {
  const { network, journal } = session;
  if (!isLoopback(hostOf(new URL(page.url())))) return;
  const hosts = [...journal.blockedHosts].filter((host) => !network.refused.has(host)).slice(0, MOST_QUESTIONS);
  for (const host of hosts) {
    try {
      await context.authorize({ kind: 'host', host });
      network.allowed.add(host);
    } catch (error) {
      if (!(error instanceof ToolError && error.kind === 'refused')) throw error;
      network.refused.add(host);
    }
  }
  if (hosts.some((host) => network.allowed.has(host))) await reload(page, session, page.url());
}

async function reload(page: Page, session: Session, address: string): Promise<void> {
  session.network.unblock(address);
  // All that it logged came of the block.
  session.journal.clear();
  session.journal.notes.take();
  // A failure shows as the next error page, which may not have arrived yet.
  const arriving = page.waitForEvent('domcontentloaded');
  await session.during({}, () => Promise.allSettled([arriving, page.reload({ waitUntil: 'commit' })]));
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
    if (await resumeBlocked(page, session, context)) continue;
    const url = new URL(page.url());
    await authorizeAddress(session, url.href, context);
    const host = hostOf(url);
    if (level !== 'observe' && !isLoopback(host)) await context.authorize({ kind: 'page', host, level, detail });
    // The page can move on while a person is making up their mind.
    if (page === (await session.page()) && keyOf(new URL(page.url())) === keyOf(url)) return page;
  }
}

/** A page may frame another site, and what is done in the frame is done to that site. */
export async function authorizeFrames(
  frames: Frame[],
  context: ToolContext,
  level: BrowserLevel,
  detail: string,
): Promise<void> {
  const hosts = new Set<string>();
  for (const frame of frames) {
    // A frame with no address of its own belongs to the one around it.
    let owner = frame;
    while (!/^(https?|blob):/.test(owner.url()) && owner.parentFrame()) owner = owner.parentFrame() ?? owner;
    const host = hostOf(new URL(owner.url() || 'about:blank'));
    if (!isLoopback(host) && host !== hostOf(new URL(frame.page().url()))) hosts.add(host);
  }
  for (const host of hosts) await context.authorize({ kind: 'page', host, level, detail });
}
