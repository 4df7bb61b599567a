import type { CDPSession } from 'playwright';
import { messageOf } from '../../shared/problems.ts';
import { ToolError } from '../harness/tool.ts';
import { authorizePage } from './guard.ts';
import { devtoolsOf } from './in-page.ts';
import { lookFor } from './look.ts';
import { replyWithChange, replyWithDialog } from './reply.ts';
import { authorizeScript } from './secret-input.ts';
import { clip } from './text.ts';
import type { Action } from './views.ts';

const MAX_RESULT_CHARACTERS = 8000;
const SCRIPT_MS = 10_000;

/** Runs in the page, on the script's value. Models write a function as often as an expression. */
const AS_TEXT = `async function () {
  const value = await (typeof this === 'function' ? this() : this);
  const plain = (_, part) =>
    part instanceof Element ? part.cloneNode().outerHTML
    : part instanceof Error || typeof part === 'bigint' ? String(part)
    : part instanceof NodeList || part instanceof HTMLCollection || part instanceof Set || part instanceof Map ? [...part]
    : part;
  return JSON.stringify(value, plain);
}`;

/** As the browser's console would, so `await` works and the last value is the result. */
async function run(devtools: CDPSession, expression: string): Promise<{ text: string; threw: boolean }> {
  const options = { replMode: true, awaitPromise: true, timeout: SCRIPT_MS };
  let answer = await devtools.send('Runtime.evaluate', { ...options, expression });
  if (answer.exceptionDetails?.exception?.description?.startsWith('SyntaxError: Illegal return'))
    return run(devtools, `async () => {${expression}\n}`);
  const { objectId, value, description } = answer.result;
  let text = value === undefined ? description : JSON.stringify(value);
  if (objectId && !answer.exceptionDetails) {
    answer = await devtools.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: AS_TEXT,
      awaitPromise: true,
    });
    text = answer.result.value;
  }
  const thrown = answer.exceptionDetails;
  if (!thrown) return { text: text ?? 'undefined', threw: false };
  return { text: thrown.exception?.description ?? String(thrown.exception?.value ?? thrown.text), threw: true };
}

export const evaluate: Action = async ({ code = '', accept, expect }, session, context) => {
  await authorizeScript(session, context);
  const page = await authorizePage(session, context, 'type', `evaluate ${session.passwords.hide(code)}`);
  const devtools = await devtoolsOf(page);
  const outcome = await session.during({ accept }, () =>
    run(devtools, code).catch((error: unknown) => ({
      text: messageOf(error),
      threw: !/navigated|closed/.test(messageOf(error)),
    })),
  );
  if (!outcome) return replyWithDialog(session, 'The script has stopped to ask something.');
  const { snapshot, met } = await lookFor(expect, session, context);
  const complaint = outcome.threw ? 'The script threw.' : met ? '' : `${JSON.stringify(expect)} did not appear.`;
  const lead = complaint && new ToolError(complaint, 'See what the page says.');
  return replyWithChange(session, snapshot, lead, [`Result: ${clip(outcome.text, MAX_RESULT_CHARACTERS)}`]);
};
