import type { Frame } from 'playwright';
import { isLoopback } from '../../shared/hosts.ts';
import { messageOf } from '../../shared/problems.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { hostOf } from './address.ts';
import { authorizeAddress, authorizePage } from './guard.ts';
import { HUNG_MS, PageHangs } from './hang.ts';
import type { OutlineRequest } from './page-api.ts';
import { says } from './says.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import { type Snapshot, takeSnapshot, wordsOf } from './snapshot.ts';
import { comparable } from './text.ts';
import { poll } from './waiting.ts';

const EXPECT_MS = 1000;
/** How much longer an expectation is given while the page is waiting for its server. */
const SLOW_SERVER_MS = 10_000;
const REPLACED = /context was destroyed|Cannot find context|navigat/i;

/** A snapshot of the current tab, if the agent may see it. */
export async function look(session: Session, context: ToolContext, request: OutlineRequest = {}): Promise<Snapshot> {
  function mayRead(frame: Frame): boolean {
    // One that has not loaded, such as a lazy one, has no address and would never answer.
    const url = URL.parse(frame.url());
    if (!url || url.protocol === 'chrome-error:') return false;
    const host = hostOf(url);
    return isLoopback(host) || session.network.allowed.has(host) || context.isAllowed({ kind: 'host', host });
  }
  const hung = AbortSignal.timeout(HUNG_MS);
  const signal = AbortSignal.any([context.signal, hung]);
  for (;;) {
    const page = await authorizePage(session, context);
    try {
      const reading = (): Promise<Snapshot> => takeSnapshot(page, { ...request, refs: session.refs, mayRead });
      const snapshot = await untilAborted(session.dialogs.unlessOneOpens(reading), signal);
      await authorizeAddress(session, snapshot.url, context);
      return (session.latest = snapshot);
    } catch (error) {
      if (context.signal.aborted) throw error;
      // It closed or crashed meanwhile, and another tab has taken its place.
      if (!session.tabs.includes(page) && !hung.aborted) continue;
      if (error === hung.reason) throw giveUp(page.mainFrame(), session);
      if (error instanceof ToolError || !REPLACED.test(messageOf(error))) throw error;
      await settle(page, session.journal);
    }
  }
}

function giveUp(frame: Frame, session: Session): ToolError {
  if (session.journal.isNavigating(frame)) {
    return new ToolError('The server has not answered yet.', 'Look at its output, or open another page.', 'timeout');
  }
  session.discard(frame.page());
  return new PageHangs();
}

interface Patience {
  ms?: number;
  /** It is the text's absence that is expected. */
  gone?: boolean;
  /** The action only filled fields in, so what it typed is what should be there. */
  onlyTyped?: boolean;
}

/** Looks until the page, or a dialog that it opened, says `expected`. With nothing expected, looks once. */
export async function lookFor(
  expected: string | undefined,
  session: Session,
  context: ToolContext,
  { ms = EXPECT_MS, gone = false, onlyTyped = false }: Patience = {},
): Promise<{ snapshot: Snapshot; met: boolean }> {
  const { notes, pending } = session.journal;
  const sought = comparable(expected ?? '');
  let snapshot = await look(session, context);
  if (!sought) return { snapshot, met: true };

  const holds = (words: string): boolean => says(words, expected ?? '');
  const shows = (seen: Snapshot): boolean => holds(wordsOf(seen, { typed: gone || onlyTyped }));
  async function isMet(): Promise<boolean> {
    const isNear = shows(snapshot) || notes.peek().some(holds);
    const isSaid = isNear || (snapshot.isPartial && shows(await look(session, context, { whole: true })));
    return isSaid !== gone;
  }
  let met = await isMet();
  async function lookAgain(): Promise<boolean> {
    snapshot = await look(session, context);
    return (met = await isMet());
  }
  if (!met && pending.size > 0) await poll(SLOW_SERVER_MS, async () => (await lookAgain()) || pending.size === 0);
  if (!met) await poll(ms, lookAgain, context.signal);
  session.facts.expected = { text: expected ?? '', gone, met };
  return { snapshot: (session.latest = snapshot), met };
}
