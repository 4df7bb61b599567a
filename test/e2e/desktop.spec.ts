import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { agents, call } from '../support/model.ts';
import { expect, test } from './app.ts';

const computer = (action, args) => call('computer', { action, ...args });
const homeFiles = { 'agents/operator.md': '---\ndescription: Works programs.\ntools: [computer]\n---\nWork.' };

test("an agent on the user's desktop has a banner and a stop key, and cannot work Cadre", async ({
  launch,
  display,
}) => {
  test.skip(process.platform !== 'linux', 'Elsewhere it would take over the real desktop.');
  const person = (...args) => promisify(execFile)('xdotool', args, { env: { ...process.env, ...display } });
  const [places, tried] = [Promise.withResolvers(), Promise.withResolvers()];
  const { app, page, composer, chat, send } = await launch(
    agents({
      async *Meddle() {
        yield computer('screenshot');
        const { settings, field } = await places.promise;
        yield computer('click', field);
        yield computer('type', { text: 'agent' });
        yield computer('click', settings);
        tried.resolve();
        yield { text: 'Looking', end: 'hang' };
      },
      *Delegate() {
        yield call('task', { agent: 'operator', prompt: 'Meddle' });
      },
    }),
    // On the grid the test need not know how a screenshot was scaled.
    { homeFiles, settings: { models: { coordinates: 'grid' } } },
  );
  await send('Delegate');
  await expect(page.getByText('It will see your whole screen')).toBeVisible();
  const opening = app.waitForEvent('window');
  await page.getByRole('button', { name: /^Allow/ }).click();
  const banner = (await opening).getByRole('alert');
  await expect(banner).toContainText('Cadre is using your mouse and keyboard');

  const { corner, size } = await app.evaluate(({ BrowserWindow, screen }) => ({
    corner: BrowserWindow.getAllWindows()
      .find((window) => window.isFocusable())
      .getContentBounds(),
    size: screen.getPrimaryDisplay().size,
  }));
  async function middleOf(locator) {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: Math.round(corner.x + x + width / 2), y: Math.round(corner.y + y + height / 2) };
  }
  const onGrid = ({ x, y }) => ({ x: (x * 1000) / size.width, y: (y * 1000) / size.height });
  const field = await middleOf(composer);
  const settings = await middleOf(page.getByRole('navigation').first().getByRole('button', { name: 'Settings' }));
  places.resolve({ field: onGrid(field), settings: onGrid(settings) });
  await tried.promise;
  await expect(composer).toHaveValue('');

  // The same place takes the person's click and keys, once their mouse has paused the agent.
  let nudge = 0;
  await expect(async () => {
    await person('mousemove', String(field.x + (nudge ^= 10)), String(field.y));
    await expect(banner).toContainText('paused', { timeout: 1000 });
    await person('click', '1', 'type', 'me');
    await expect(composer).toHaveValue(/^[me]+$/, { timeout: 1000 });
  }).toPass();

  await person('key', 'ctrl+alt+s');
  await expect(chat).toContainText('Stopped');
  await expect.poll(() => app.windows().length).toBe(1);
});
