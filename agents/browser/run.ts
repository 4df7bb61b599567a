import type { ToolResult } from '../../shared/results.ts';
import { save } from '../checks/save.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { act } from './act.ts';
import { DEEDS } from './deeds.ts';
import { DIAGNOSES } from './diagnosis.ts';
import { DialogOpen } from './dialogs.ts';
import { evaluate } from './evaluate.ts';
import { type BrowserInput, levelOf } from './input.ts';
import { LivePages } from './live-pages.ts';
import { patrol } from './patrol.ts';
import { read } from './read.ts';
import { replyWithDialog } from './reply.ts';
import { hidePasswords } from './secret-input.ts';
import { type Session, Sessions } from './session.ts';
import { Obstacle } from './targets.ts';
import { VIEWS } from './views.ts';

const OTHERS = { ...VIEWS, ...DIAGNOSES, evaluate, patrol, read, save };
/** These answer or leave a dialog. */
const WORK_UNDER_DIALOG = new Set<BrowserInput['action']>(['dialog', 'open', 'patrol', 'snapshot', 'tab']);

const isDeed = (action: string): action is keyof typeof DEEDS => action in DEEDS;

async function runAction(input: BrowserInput, session: Session, context: ToolContext): Promise<ToolResult> {
  const { action } = input;
  try {
    if (session.dialog && !WORK_UNDER_DIALOG.has(action)) throw new DialogOpen();
    return await (isDeed(action)
      ? act(DEEDS[action], input, session, context)
      : OTHERS[action](input, session, context));
  } catch (error) {
    if (error instanceof DialogOpen) return replyWithDialog(session, error);
    throw error instanceof Obstacle ? new ToolError(error.message, 'Take a snapshot for its refs.') : error;
  }
}

export async function runBrowser(input: BrowserInput, context: ToolContext): Promise<ToolResult> {
  const session = await untilAborted(context.resources.run.get(Sessions).of(context), context.signal);
  async function run(asked: BrowserInput): Promise<ToolResult> {
    session.facts = {};
    session.recorder.begin();
    const result = await untilAborted(runAction(asked, session, context), context.signal);
    const view = result.view?.kind === 'page' ? { ...result.view, ...session.facts } : result.view;
    return hidePasswords(session.recorder.finish(asked, { ...result, view }, context), session);
  }
  const instead = levelOf(input) === 'observe' ? undefined : () => run({ action: 'snapshot' });
  const page = context.resources.run.get(LivePages).of(context, session);
  return page.attend(context, { run: () => run(input), instead });
}
