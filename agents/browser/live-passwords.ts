import type { Page } from 'playwright';
import { untilAborted } from '../harness/until-aborted.ts';
import type { Passwords } from './passwords.ts';

const READ_MS = 1000;

/** Notes what a page's password fields hold, so that it is hidden wherever the page echoes it. */
export async function learnPasswords(page: Page, passwords: Passwords): Promise<void> {
  const readings = page.frames().map(async (frame) => {
    const fields = frame.locator('input[type=password]');
    const values = await fields.evaluateAll((all) => all.map((field) => String(Reflect.get(field, 'value'))));
    for (const value of values) passwords.add(value);
  });
  // A frame that has not loaded never answers.
  await untilAborted(Promise.allSettled(readings), AbortSignal.timeout(READ_MS)).catch(() => {});
}
