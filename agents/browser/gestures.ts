// The things that are done to a page through its DOM, and why they can fail.
import { stripVTControlCharacters } from 'node:util';
import { errors, type Locator, type Page } from 'playwright';
import { messageOf } from '../../shared/problems.ts';
import { ToolError } from '../harness/tool.ts';
import type { Target } from './targets.ts';
import { clip } from './text.ts';

/** How long a target gets to come to rest and be uncovered. */
const READY_MS = 1000;
/** For a busy page or machine. */
const PATIENT_MS = 10_000;

/** A failure that desktop control might get past, and that so counts towards the escalation. */
export class Obstacle extends Error {}

/** What Playwright's log of a timed-out action last complained of. */
function obstacleIn(error: unknown): string | undefined {
  const complaints = stripVTControlCharacters(messageOf(error)).matchAll(
    /- (.+) intercepts pointer events|element (is not stable|is not visible|is outside of the viewport|is inert|was detached)/g,
  );
  const [, cover, state] = [...complaints].at(-1) ?? [];
  if (cover) return `is covered by ${clip(cover, 120)}`;
  return state === 'is not stable' ? 'never stops moving' : state;
}

/** Waits until a pointer can reach the target. Hovering runs a click's checks, and is harmless to repeat. */
async function reach({ label, locator }: Target, signal: AbortSignal): Promise<void> {
  if (await locator.isDisabled({ timeout: READY_MS, signal }).catch(() => false)) {
    throw new ToolError(`${label} is disabled.`, 'Do first whatever enables it.');
  }
  for (const timeout of [READY_MS, PATIENT_MS]) {
    try {
      return await locator.hover({ timeout, signal });
    } catch (error) {
      if (!(error instanceof errors.TimeoutError)) throw error;
      const obstacle = obstacleIn(error) ?? ((await locator.count()) === 0 ? 'has left the page' : undefined);
      if (obstacle) throw new Obstacle(`${label} ${obstacle}.`);
    }
  }
  throw new Obstacle(`${label} never became ready.`);
}

export async function click(target: Target, signal: AbortSignal): Promise<void> {
  await reach(target, signal);
  await target.locator.click({ force: true, timeout: PATIENT_MS, signal }).catch((error: unknown) => {
    // A button that closes its own window has worked.
    if (target.locator.page().isClosed()) return;
    if (!(error instanceof errors.TimeoutError)) throw error;
    throw new ToolError(
      `The click on ${target.label} got no answer within ${PATIENT_MS / 1000} s, and may have landed.`,
      'Take a snapshot. The server may be stuck, or a script in an endless loop.',
      'timeout',
    );
  });
}

async function choose({ label, locator }: Target, option: string, signal: AbortSignal): Promise<void> {
  await locator.selectOption(option, { timeout: READY_MS, signal }).catch((error: unknown) => {
    if (!/did not find some options|option being selected is not enabled/.test(messageOf(error))) throw error;
    throw new ToolError(`${label} offers no ${JSON.stringify(option)}.`, 'Give one of its options.', 'invalid');
  });
}

const isSelect = async (locator: Locator): Promise<boolean> =>
  locator.evaluate((element: { localName: string }) => element.localName === 'select', undefined, {
    timeout: PATIENT_MS,
  });

export async function type(target: Target, text: string, submit: boolean, signal: AbortSignal): Promise<void> {
  const { label, locator } = target;
  await reach(target, signal);
  if (await isSelect(locator)) return choose(target, text, signal);
  // Playwright throws for what is no field at all.
  if (!(await locator.isEditable({ timeout: PATIENT_MS, signal }).catch(() => false))) {
    if (label.startsWith('canvas')) throw new Obstacle(`${label} has no field that the DOM can type into.`);
    throw new ToolError(`${label} does not take text.`, 'Type into a text box that is not read-only.', 'invalid');
  }
  await locator.fill(text, { timeout: PATIENT_MS, signal }).catch((error: unknown) => {
    const reason = /(Malformed value|Cannot type text into .*|Input of type .* cannot be filled)/.exec(
      messageOf(error),
    );
    if (!reason) throw error;
    throw new ToolError(
      `${label} does not take that text: ${reason[0]}.`,
      'Click a checkbox; write a date as 2030-12-31.',
      'invalid',
    );
  });
  if (submit) await press(locator.page(), 'Enter');
}

export async function press(page: Page, key: string): Promise<void> {
  // Keys that come before an unknown one would stay down.
  const modifiers = key.split('+').filter((part) => /^(Shift|Control|Alt|Meta|ControlOrMeta)$/.test(part));
  await page.keyboard.press(key).catch(async (error: unknown) => {
    if (page.isClosed()) return;
    if (!messageOf(error).includes('Unknown key')) throw error;
    for (const modifier of modifiers) await page.keyboard.up(modifier);
    throw new ToolError(
      `There is no key ${JSON.stringify(key)}.`,
      'Name one such as Enter, ArrowDown, a or Control+a.',
      'invalid',
    );
  });
}

/** Turns the wheel over `target`, or over the middle of the page, so that whatever scrolls there does. */
export async function scroll(page: Page, direction: 'up' | 'down', target: Target | undefined): Promise<void> {
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  if (target) await target.locator.hover({ force: true, timeout: PATIENT_MS });
  else await page.mouse.move(width / 2, height / 2);
  await page.mouse.wheel(0, (direction === 'up' ? -0.9 : 0.9) * height);
}
