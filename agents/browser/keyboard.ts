// Keys, and the values of fields.
import type { Page } from 'playwright';
import { messageOf } from '../../shared/problems.ts';
import { ToolError } from '../harness/tool.ts';
import { inPage } from './in-page.ts';
import type { FieldKind } from './page-api.ts';
import { click, reach } from './pointer.ts';
import { Obstacle, type Target } from './targets.ts';
import { clip } from './text.ts';

const YES = /^(true|yes|on|1|checked)$/i;
const NO = /^(false|no|off|0|unchecked|)$/i;
const KEY_ALIASES = new Map(
  Object.entries({ ctrl: 'Control', cmd: 'Meta', esc: 'Escape', return: 'Enter', del: 'Delete' }),
);

export async function fieldOf(target: Target): Promise<{ kind: FieldKind; checked: boolean }> {
  const ask = (): Promise<{ kind: FieldKind; checked: boolean }> =>
    inPage(target.handle.frame, 'fieldOf', target.handle.id);
  const field = await ask();
  return field.kind === 'none' ? target.refresh().then(ask) : field;
}

async function replaceText({ handle, label }: Target, text: string): Promise<void> {
  const { keyboard } = handle.frame.page();
  if (!(await inPage(handle.frame, 'selectContent', handle.id)))
    throw new Obstacle(`${label} does not take the focus.`);
  if (!text) return keyboard.press('Delete');
  // The key, which writes and moves nothing, is for pages that read a field only when one comes up.
  await Promise.all([keyboard.insertText(text), keyboard.down('Shift'), keyboard.up('Shift')]);
}

/** Gives a field of any kind the value `text`. `kind` is what the call was authorized for. */
export async function enter(
  target: Target,
  { kind, checked }: { kind: FieldKind; checked: boolean },
  text: string,
  signal: AbortSignal,
): Promise<void> {
  const { label, handle } = target;
  const invalid = (cause: string, advice: string): ToolError => new ToolError(`${label} ${cause}.`, advice, 'invalid');
  if (kind === 'file') throw invalid('takes a file', 'Use upload.');
  if (kind === 'check') {
    if (!YES.test(text) && !NO.test(text)) throw invalid('does not take text', 'Give true or false, or click it.');
    if (handle.role === 'radio' && checked && NO.test(text)) throw invalid('cannot be unchecked', 'Choose another.');
    return checked === YES.test(text) ? undefined : click(target, signal);
  }
  await reach(target, 'type', signal);
  if (kind === 'text' || kind === 'password') return replaceText(target, text);
  if (kind === 'readOnly') throw invalid('is read-only', 'Click it, if it opens a picker.');
  if (kind === 'none') {
    if (handle.role === 'canvas') throw new Obstacle(`${label} has no field that the DOM can type into.`);
    throw invalid('does not take text', 'Type into a text box.');
  }
  const complaint = await inPage(handle.frame, 'setValue', handle.id, text);
  if (complaint) throw invalid(`offers no ${JSON.stringify(clip(text, 100))}`, clip(complaint, 700));
}

export async function press(page: Page, written: string): Promise<void> {
  const parts = written.split('+').map((part) => KEY_ALIASES.get(part.toLowerCase()) ?? part);
  await page.keyboard.press(parts.join('+')).catch(async (error: unknown) => {
    if (page.isClosed()) return;
    if (!messageOf(error).includes('Unknown key')) throw error;
    // Keys that come before an unknown one would stay down.
    for (const part of parts) if (/^(Shift|Control|Alt|Meta|ControlOrMeta)$/.test(part)) await page.keyboard.up(part);
    throw new ToolError(
      `There is no key ${JSON.stringify(written)}.`,
      'Name one such as Enter, ArrowDown, a or Control+a.',
      'invalid',
    );
  });
}
