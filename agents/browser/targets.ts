import type { Locator } from 'playwright';
import { ToolError } from '../harness/tool.ts';
import type { Control, Snapshot } from './snapshot.ts';
import { clip, comparable } from './text.ts';

export interface Target {
  /** How a person would name it. */
  label: string;
  locator: Locator;
}

const labelOf = ({ role, name, ref }: Control): string =>
  [role, name && JSON.stringify(clip(name, 60)), `[${ref}]`].filter(Boolean).join(' ');

const asTarget = (control: Control): Target => ({ label: labelOf(control), locator: control.locator });

function theOnly(targets: Target[], text: string): Target | undefined {
  if (targets.length <= 1) return targets[0];
  const labels = targets.slice(0, 5).map(({ label }) => label);
  throw new ToolError(
    `${JSON.stringify(text)} matches ${targets.length} elements: ${labels.join(', ')}.`,
    'Click one by its ref.',
    'invalid',
  );
}

export function targetByRef({ controls }: Snapshot, written: string): Target | undefined {
  const ref = /^\[?(e\d+)\]?$/.exec(written.trim())?.[1];
  if (!ref) throw new ToolError(`${JSON.stringify(written)} is not a ref.`, 'Give one such as e12.', 'invalid');
  const control = controls.find((candidate) => candidate.ref === ref);
  return control && asTarget(control);
}

/**
 * A control of that name, else the first element with just that text, else a control whose name holds those words.
 * Never a part of a sentence: "Press Start to play" is not the Start button that is drawn below it.
 */
export async function targetByText({ controls, frames }: Snapshot, text: string): Promise<Target | undefined> {
  const named = controls.filter(({ name }) => comparable(name) === comparable(text));
  const spaced = (words: string): string =>
    ` ${words
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const holding = controls.filter(({ name }) => spaced(text).trim() && spaced(name).includes(spaced(text)));
  if (named.length > 0) return theOnly(named.map(asTarget), text);

  const exact = frames.map((frame) => frame.getByText(text, { exact: true }).filter({ visible: true }).all());
  // A frame that has gone since the snapshot holds nothing.
  const [plain] = (await Promise.all(exact.map((locators) => locators.catch(() => [])))).flat();
  if (plain) return { label: `the text ${JSON.stringify(clip(text, 60))}`, locator: plain };
  return theOnly(holding.map(asTarget), text);
}
