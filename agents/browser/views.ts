// The actions that move about and look. None counts towards the escalation, even when it does not find what it expects.
import type { ToolResult } from '../../shared/results.ts';
import { ChangeTimes } from '../harness/change-times.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { addressToOpen } from './address.ts';
import { describeMatches, describeView, differ } from './describe.ts';
import { Dialogs } from './dialogs.ts';
import { authorizePage } from './guard.ts';
import { type BrowserInput, hasTarget, wantedBy } from './input.ts';
import { look, lookFor } from './look.ts';
import { open } from './open.ts';
import { scroll } from './pointer.ts';
import { reply, replyAside, replyWithChange, replyWithDialog } from './reply.ts';
import type { Session } from './session.ts';
import { findTarget } from './targets.ts';

export type Action = (input: BrowserInput, session: Session, context: ToolContext) => Promise<ToolResult>;

const WAIT_MS = 15_000;
const MOST_IDLE_RELOADS = 3;
const ARRIVED = { waitUntil: 'commit' } as const;

const unmet = (text: string | undefined, how: string): ToolError =>
  new ToolError(`${JSON.stringify(text)} ${how}.`, 'See what the page says instead.');

const show: Action = async ({ expect }, session, context) => {
  if (session.dialog) return replyWithDialog(session, 'The page has stopped to ask something.');
  const { snapshot, met } = await lookFor(expect, session, context);
  session.told = undefined;
  return reply(session, snapshot, met ? '' : unmet(expect, 'did not appear'), describeView(snapshot));
};

/** A failure to load shows as the browser's error page, and in the journal. */
async function travel(session: Session, go: () => Promise<unknown>): Promise<void> {
  await session.during({}, () => go().catch(() => {}));
}

export const VIEWS = {
  snapshot: show,

  async open(input, session, context) {
    await open(addressToOpen(input.url ?? '', context), session, context);
    return show(input, session, context);
  },

  async find({ text = '' }, session, context) {
    const { latest } = session;
    const snapshot = await look(session, context, { whole: true });
    session.latest = latest;
    return replyAside(session, snapshot, '', describeMatches(snapshot, text));
  },

  async scroll(input, session, context) {
    const target = hasTarget(input) ? await findTarget(wantedBy(input), session, context) : undefined;
    const page = await authorizePage(session, context);
    const moving = (): Promise<void> => scroll(page.mainFrame(), input.direction, target, context.signal);
    await session.during({ frame: target?.handle.frame }, moving);
    return show(input, session, context);
  },

  async tab(input, session, context) {
    const { index = -1 } = input;
    const tab = session.tabs.at(index);
    if (!tab)
      throw new ToolError(`There is no tab ${index}.`, `${session.tabs.length} are open, counted from 0.`, 'invalid');
    if (tab !== (await session.page())) session.switchTo(tab);
    return show(input, session, context);
  },

  async back(input, session, context) {
    const page = await session.page();
    await travel(session, () => page.goBack(ARRIVED));
    return show(input, session, context);
  },

  async reload(input, session, context) {
    const { reloads } = session;
    if (context.resources.run.get(ChangeTimes).last > reloads.at) reloads.count = 0;
    const before = await look(session, context);
    if (reloads.count >= MOST_IDLE_RELOADS && !context.isGuest) {
      throw new ToolError(
        `The last ${MOST_IDLE_RELOADS} reloads showed nothing new.`,
        'Find the cause with console or network, or use wait.',
        'refused',
      );
    }
    await travel(session, () => before.page.reload(ARRIVED));
    const result = await show(input, session, context);
    const wordsOnly = (lines = before.lines): typeof before => ({
      ...before,
      lines: lines.map(({ text, place }) => ({ text, place })),
    });
    const isNew = differ(wordsOnly(), wordsOnly(session.latest?.lines));
    session.reloads = { count: isNew ? 0 : reloads.count + 1, at: Date.now() };
    return result;
  },

  async wait({ expect, text, gone }, session, context) {
    const awaited = gone || expect || text;
    const { snapshot, met } = await lookFor(awaited, session, context, { ms: WAIT_MS, gone: Boolean(gone) });
    const how = `${gone ? 'is still there after' : 'did not appear within'} ${WAIT_MS / 1000} s`;
    return replyWithChange(session, snapshot, met ? '' : unmet(awaited, how));
  },

  async resize(input, session, context) {
    const { width = 0, height = 0 } = input;
    const page = await authorizePage(session, context);
    await session.during({}, () => page.setViewportSize({ width, height }));
    return show(input, session, context);
  },

  async dialog({ accept = false, text, expect }, session, context) {
    const { dialog, dialogs } = session;
    if (!dialog)
      throw new ToolError('No dialog is open.', 'One that is drawn in the page has buttons to click.', 'invalid');
    // Saying no is always allowed, so that a page never stays stuck.
    if (accept) await authorizePage(session, context, text ? 'type' : 'click', `accept ${Dialogs.describe(dialog)}`);
    dialogs.open = undefined;
    await session.during({}, () => dialogs.close(dialog, accept, text));
    if (session.dialog) return replyWithDialog(session, 'Another dialog followed.');
    const { snapshot, met } = await lookFor(expect, session, context);
    return replyWithChange(session, snapshot, met ? '' : unmet(expect, 'did not appear'));
  },
} satisfies Record<string, Action>;
