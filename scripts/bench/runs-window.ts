// Times the Runs screen in the real app: from an input to the first frame after its result is in the page.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { _electron as electron, type Page } from 'playwright';
import { startXvfb } from '../../agents/desktop/xvfb.ts';

export type Report = (name: string, once: (round: number) => Promise<number>) => Promise<void>;

const LIST = 'search[aria-busy=false] ~ [role=listbox] [role=option]';
const FOUND = 'search[aria-busy=false]';
const STEP = 'aside h2';

// Timed in the page, so that Playwright's own round trips do not count.
const stopwatch = (selector: string): string => `void (window.taken = new Promise((resolve) => {
  const done = new AbortController();
  const start = ({ timeStamp, key }) => {
    if (key === 'Control' || key === 'Meta') return;
    done.abort();
    const look = () => document.querySelector(${JSON.stringify(selector)})
      ? setTimeout(() => resolve(performance.now() - timeStamp))
      : requestAnimationFrame(look);
    setTimeout(() => requestAnimationFrame(look));
  };
  for (const type of ['keydown', 'input', 'click']) addEventListener(type, start, { capture: true, signal: done.signal });
}))`;

async function timeUntil(page: Page, selector: string, act: () => Promise<void>): Promise<number> {
  await page.evaluate(stopwatch(selector));
  await act();
  return page.evaluate<number>('window.taken');
}

export async function measureWindow(
  env: NodeJS.ProcessEnv,
  folder: string,
  searches: string[],
  report: Report,
): Promise<void> {
  await using display = process.platform === 'linux' ? await startXvfb('Xvfb', env) : undefined;
  await using app = await electron.launch({
    executablePath: createRequire(import.meta.url)('electron'),
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-gpu',
      join(import.meta.dirname, '../..'),
      folder,
    ],
    // No model is called; naming one skips the set-up screen.
    env: { ...env, ...display?.env, LANG: 'en_US.UTF-8', CADRE_MODEL: 'none', OPENAI_BASE_URL: 'http://localhost/v1' },
  });
  const page = await app.firstWindow();
  const press = (key: string): Promise<void> => page.keyboard.press(key);
  const box = page.locator('input[type=search]');

  await report('window: list', async () => {
    await page.locator('textarea').waitFor();
    await page.waitForTimeout(500);
    const ms = await timeUntil(page, LIST, () => press('ControlOrMeta+5'));
    await press('ControlOrMeta+1');
    return ms;
  });
  await press('ControlOrMeta+5');
  for (const text of searches) {
    await report(`window: search ${text}`, async () => {
      await box.fill('');
      await page.locator(LIST).first().waitFor();
      return timeUntil(page, FOUND, () => box.fill(text));
    });
  }
  await box.fill('');
  async function open(row: number): Promise<number> {
    const ms = await timeUntil(page, STEP, () => page.locator(LIST).nth(row).click());
    await press('Escape');
    return ms;
  }
  await report('window: open a run', (round) => open(round + 1));
  await report('window: open the run of 5,000 events', () => open(0));
  await report('window: charts', async () => {
    const ms = await timeUntil(page, '.recharts-bar-rectangle', () =>
      page.getByRole('radio', { name: 'Charts' }).click(),
    );
    await page.getByRole('radio', { name: 'List' }).click();
    await page.locator(LIST).first().waitFor();
    return ms;
  });
}
