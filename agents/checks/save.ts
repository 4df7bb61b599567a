import { existsSync } from 'node:fs';
import type { Check, SavedCheck } from '../../shared/checks.ts';
import type { EventBody } from '../../shared/events.ts';
import { ProblemError } from '../../shared/problems.ts';
import { lookFor } from '../browser/look.ts';
import type { Action } from '../browser/views.ts';
import { createFile, overwriteFile } from '../files/overwrite.ts';
import { isInside, realPath, shortPath } from '../files/real-path.ts';
import { ToolError } from '../harness/tool.ts';
import { composeCheck, lastToBrowse } from './compose.ts';
import { formatCheck } from './file.ts';
import { checkFile } from './place.ts';
import { variablesIn } from './variables.ts';

const summaryOf = (check: Check, workspace: string, file: string): SavedCheck => ({
  path: shortPath(workspace, file),
  steps: check.steps.length,
  variables: variablesIn(check),
});

/** For the user, from the events of a run. */
export function saveRecorded(events: EventBody[], workspace: string, name: string): SavedCheck {
  const file = realPath(workspace, checkFile(workspace, name));
  if (!isInside(workspace, file) || existsSync(file)) throw new ProblemError('checkExists', { file });
  const agentId = lastToBrowse(events);
  const agent = events.filter((event) => event.type === 'agent.created').find((each) => each.agentId === agentId);
  const check = composeCheck(events, agentId, agent?.definition.login);
  createFile(file, Buffer.from(formatCheck(check)));
  return summaryOf(check, workspace, file);
}

/** The agent's action. The harness has allowed the write. */
export const save: Action = async ({ text = '', expect }, session, context) => {
  const { workspace, agentId, callId, definition } = context;
  const file = realPath(workspace, checkFile(workspace, text));
  const events = [...context.recorded()];
  if (expect?.trim()) {
    const { met } = await lookFor(expect, session, context);
    if (!met) throw new ToolError(`${JSON.stringify(expect)} is not on the page.`, 'Save a session that has passed.');
    const recording = { steps: [{ expect: session.recorder.conceal(expect) }] };
    events.push({ type: 'tool.ended', agentId, callId, result: { text: '', recording } });
  }
  let check: Check;
  try {
    check = composeCheck(events, agentId, definition.login);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    throw new ToolError('There is nothing to check yet.', 'Open a page, act on it, and save with an `expect`.');
  }
  const yaml = context.secrets.redact(formatCheck(check));
  (existsSync(file) ? overwriteFile : createFile)(file, Buffer.from(yaml));
  const { path, steps, variables } = summaryOf(check, workspace, file);
  const needs = variables.length > 0 ? `, given ${variables.join(', ')} in its environment` : '';
  return {
    text: `Saved ${steps} steps as ${path}. The user's \`cadre check ${text}\` replays them${needs}.`,
    recording: { steps: [], isSaved: true },
  };
};
