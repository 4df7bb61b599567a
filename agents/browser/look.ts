import { type ToolContext, ToolError } from '../harness/tool.ts';
import { authorizeAddress, authorizePage } from './guard.ts';
import type { Session } from './session.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import { comparable } from './text.ts';
import { poll } from './waiting.ts';
import { untilAborted } from '../harness/until-aborted.ts';

const HUNG_MS = 15_000;
const EXPECT_MS = 1200;
/** How much longer an expectation is given while the page is waiting for its server. */
const SLOW_SERVER_MS = 10_000;

/** A snapshot of the current tab, if the agent may see it. */
export async function look(session: Session, context: ToolContext): Promise<Snapshot> {
  const page = await authorizePage(session, context);
  const hung = AbortSignal.timeout(HUNG_MS);
  const signal = AbortSignal.any([context.signal, hung]);
  const snapshot = await untilAborted(takeSnapshot(page, session.refs, signal), signal).catch((error: unknown) => {
    if (context.signal.aborted) throw error;
    // It closed or crashed meanwhile, and another tab has taken its place.
    if (!session.tabs.includes(page)) return undefined;
    if (!hung.aborted) throw error;
    session.discard(page);
    throw new ToolError(
      'The page does not respond, so its tab was closed.',
      'Look for an endless loop in its scripts.',
    );
  });
  if (!snapshot) return look(session, context);
  await authorizeAddress(session, snapshot.url, context);
  return snapshot;
}

/** Looks until the page, or a dialog that it opened, says `expected`. With nothing expected, looks once. */
export async function lookFor(
  expected: string | undefined,
  session: Session,
  context: ToolContext,
): Promise<{ snapshot: Snapshot; met: boolean }> {
  const { notes, pending } = session.journal;
  let snapshot = await look(session, context);
  const isMet = (): boolean =>
    [snapshot.words, ...notes.peek()].some((words) => comparable(words).includes(comparable(expected ?? '')));
  const lookAgain = async (): Promise<boolean> => {
    snapshot = await look(session, context);
    return isMet();
  };
  if (!isMet() && pending.size > 0) await poll(SLOW_SERVER_MS, async () => (await lookAgain()) || pending.size === 0);
  if (!isMet()) await poll(EXPECT_MS, lookAgain);
  return { snapshot, met: isMet() };
}
