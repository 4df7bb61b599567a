import type { Frame, Page } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import type { BrowserLevel } from '../../shared/requests.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { accessToSee, hostOf, workspaceFile } from './address.ts';
import { devtoolsOf, inPage } from './in-page.ts';
import type { FieldKind } from './page-api.ts';
import type { Session } from './session.ts';

const MOST_HOSTS = 20;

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
  const devtools = await devtoolsOf(page);
  const { entries, currentIndex } = await devtools.send('Page.getNavigationHistory');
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

/** A local page is the user's own work, so the hosts that it takes scripts or data from are worth one question. */
export async function admitNeededHosts(page: Page, session: Session, context: ToolContext): Promise<void> {
  const { network, journal } = session;
  if (!isLoopback(hostOf(new URL(page.url())))) return;
  const isNew = (host: string): boolean => !network.refused.has(host) && !network.allowed.has(host);
  if (![...journal.blockedHosts].some(isNew)) return;
  // An image or a font is not worth a question of its own, but joins one.
  const others = journal.requests.flatMap(({ request }) => network.blockedHostOf(request.url()) ?? []);
  const hosts = [...new Set([...journal.blockedHosts, ...others])].filter(isNew).slice(0, MOST_HOSTS).sort();
  try {
    await context.authorize({ kind: 'hosts', hosts });
  } catch (error) {
    if (!(error instanceof ToolError && error.kind === 'refused')) throw error;
    for (const host of hosts) network.refused.add(host);
    return;
  }
  for (const host of hosts) network.allowed.add(host);
  await reload(page, session, page.url());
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

/** A frame with no address of its own belongs to the one around it. */
function hostOfFrame(frame: Frame): string {
  const parent = frame.parentFrame();
  return parent && !/^(https?|blob):/.test(frame.url())
    ? hostOfFrame(parent)
    : hostOf(new URL(frame.url() || 'about:blank'));
}

/** A page may frame another site, and what is done in the frame is done to that site. */
export async function authorizeFrames(
  frames: Frame[],
  context: ToolContext,
  level: BrowserLevel,
  detail: string,
): Promise<void> {
  const foreign = frames.filter((frame) => hostOfFrame(frame) !== hostOfFrame(frame.page().mainFrame()));
  for (const host of new Set(foreign.map(hostOfFrame))) {
    if (!isLoopback(host)) await context.authorize({ kind: 'page', host, level, detail });
  }
}

/** A form may have two password fields, and one yes does for the call. */
const passwordHosts = new WeakMap<ToolContext, string>();

/** Passes once the agent may use the password fields of `frame`. `detail` must not hold the password. */
export async function authorizePassword(frame: Frame, context: ToolContext, detail: string): Promise<void> {
  const host = hostOfFrame(frame);
  if (passwordHosts.get(context) === host) return;
  await context.authorize({ kind: 'password', host, detail });
  if (hostOfFrame(frame) !== host) throw new ToolError('The page went to another site meanwhile.', 'Look at it again.');
  passwordHosts.set(context, host);
}

/** The frames that keys would go to, each with the kind of field that has its focus. */
export async function focusedFields(page: Page, session: Session): Promise<{ frame: Frame; kind: FieldKind }[]> {
  const frames = page.frames().filter((frame) => frame.url());
  const kinds = await session.dialogs.unlessOneOpens(() =>
    Promise.all(frames.map((frame) => inPage(frame, 'focusedField').catch(() => undefined))),
  );
  return frames.flatMap((frame, at) => {
    const kind = kinds[at];
    return kind ? [{ frame, kind }] : [];
  });
}

/** For keys that go wherever the focus is. Tells whether that is a password field, and if so asks for it. */
export async function authorizeKeys(keys: string, session: Session, context: ToolContext): Promise<boolean> {
  const page = await authorizePage(session, context);
  const frame = (await focusedFields(page, session)).find(({ kind }) => kind === 'password')?.frame;
  session.recorder.keysAreSecret = frame !== undefined;
  if (!frame) return false;
  await authorizePassword(frame, context, 'press keys in a password field');
  session.passwords.addKeys(keys);
  return true;
}
