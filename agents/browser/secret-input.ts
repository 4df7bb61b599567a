// Where an action meets a password: the ways to one that name no field, and how such an action is told.
import type { ToolResult } from '../../shared/results.ts';
import { MASK } from '../../shared/secret-names.ts';
import type { ToolContext } from '../harness/tool.ts';
import { hostOf } from './address.ts';
import { authorizeKeys, authorizePassword } from './guard.ts';
import { type BrowserInput, levelOf } from './input.ts';
import { look } from './look.ts';
import { soundsSecret } from './passwords.ts';
import type { Session } from './session.ts';

/** The call as it may be shown. A field that was not found has only its name to go by. */
export function withoutSecrets(input: BrowserInput, fields: { name?: string; isPassword?: boolean }[]): BrowserInput {
  const isSecret = fields.map(({ name = '', isPassword }) => isPassword || soundsSecret(name));
  if (input.action === 'type' && isSecret[0]) return { ...input, text: MASK };
  return { ...input, fields: input.fields?.map((field, at) => (isSecret[at] ? { ...field, text: MASK } : field)) };
}

/** Whether the call presses a key that writes, in a password field. If so it has been allowed. */
export async function authorizePress(input: BrowserInput, session: Session, context: ToolContext): Promise<boolean> {
  if (input.action !== 'press' || levelOf(input) !== 'type') return false;
  return authorizeKeys(/^(?:Shift\+)?(.)$/u.exec(input.key ?? '')?.[1] ?? '', session, context);
}

/** A script can fill or read any password field of its page. */
export async function authorizeScript(session: Session, context: ToolContext): Promise<void> {
  const page = await session.page();
  const host = hostOf(new URL(page.url()));
  if (page.frames().length === 1 && context.isAllowed({ kind: 'password', host })) return;
  const { lines } = await look(session, context, { whole: true });
  for (const { handle } of lines) {
    if (handle?.isPassword) await authorizePassword(handle.frame, context, 'run a script beside a password field');
  }
}

/** A page can echo a password: in its address, its console or its text. */
export function hidePasswords(result: ToolResult, { passwords }: Session): ToolResult {
  const { text, view } = result;
  if (view?.kind !== 'page') return { ...result, text: passwords.hide(text) };
  const hideText = (key: string, value: unknown): unknown =>
    typeof value === 'string' && key !== 'kind' ? passwords.hide(value) : value;
  return { ...result, text: passwords.hide(text), view: JSON.parse(JSON.stringify(view, hideText)) };
}
