import type { ToolResult } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { act } from './act.ts';
import { addressToOpen } from './address.ts';
import { describeMatches, describeView } from './describe.ts';
import { scroll } from './gestures.ts';
import { authorizePage } from './guard.ts';
import type { BrowserInput } from './input.ts';
import { look, lookFor } from './look.ts';
import { open } from './open.ts';
import { reply } from './reply.ts';
import { type Session, Sessions } from './session.ts';
import { targetByRef } from './targets.ts';
import { untilAborted } from '../harness/until-aborted.ts';

type Action = (input: BrowserInput, session: Session, context: ToolContext) => Promise<ToolResult>;

/** Looking never counts towards the escalation, even when it does not find what it expects. */
const show: Action = async ({ expect }, session, context) => {
  const { snapshot, met } = await lookFor(expect, session, context);
  session.told = undefined;
  const lead = met ? '' : new ToolError(`${JSON.stringify(expect)} did not appear.`, 'See what the page says instead.');
  return reply(session, snapshot, lead, describeView(snapshot));
};

const ACTIONS: Record<BrowserInput['action'], Action> = {
  snapshot: show,
  click: act,
  type: act,
  press: act,

  async open(input, session, context) {
    await open(addressToOpen(input.url ?? '', context), session, context);
    return show(input, session, context);
  },

  async find({ text = '' }, session, context) {
    const snapshot = await look(session, context);
    const { told } = session;
    const result = reply(session, snapshot, '', describeMatches(snapshot, text));
    // It has seen only the matches, so the next change is still told against the earlier view.
    session.told = told;
    return result;
  },

  async scroll(input, session, context) {
    const { ref, direction = 'down' } = input;
    const target = ref ? targetByRef(await look(session, context), ref) : undefined;
    if (ref && !target) throw new ToolError(`${ref} is not on the page.`, 'Take a snapshot for its refs.');
    const page = await authorizePage(session, context);
    await session.during({}, () => scroll(page, direction, target));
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
};

export async function runBrowser(input: BrowserInput, context: ToolContext): Promise<ToolResult> {
  const session = await untilAborted(context.resources.run.get(Sessions).of(context), context.signal);
  return untilAborted(ACTIONS[input.action](input, session, context), context.signal);
}
