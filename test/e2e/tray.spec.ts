import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/folders.ts';
import { agents, call } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';
import { startTrayHost } from './tray-host.ts';

test.skip(process.platform !== 'linux', 'Elsewhere it would use the real desktop.');

/** Notes what is handed to the desktop, which has no notification server here, and which icon is set. */
async function noteSignals(app) {
  await app.evaluate(({ Notification, Tray }) => {
    Object.assign(globalThis, { notified: [], icons: [] });
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      globalThis.notified.push(this);
    };
    const setImage = Object.getOwnPropertyDescriptor(Tray.prototype, 'setImage').value;
    Tray.prototype.setImage = function (path) {
      globalThis.icons.push(/tray-(\w+)/.exec(path)[1]);
      setImage.call(this, path);
    };
  });
  return {
    notified: () => app.evaluate(() => globalThis.notified.map(({ title, body }) => `${title}: ${body}`)),
    icon: () => app.evaluate(() => globalThis.icons.at(-1)),
    clickLatest: () => app.evaluate(() => void globalThis.notified.at(-1).emit('click')),
  };
}

test('with the window closed, a task is started and approved from the tray, and leaves a result with proof', async ({
  launch,
  display,
}) => {
  await using tray = await startTrayHost(display);
  const script = agents({
    *'Start the site'() {
      yield call('bash', { command: 'rm -rf build && echo ok > state' });
      return 'The stale build is gone.';
    },
    Hello: () => 'Hello <b>there</b>.',
  });
  const { app, page, command, file, home } = await launch(script, { files: { state: 'bad\n', 'build/old.js': 'x\n' } });
  const signals = await noteSignals(app);

  await command('Tasks');
  await page.getByRole('button', { name: 'Patrol the site each morning' }).click();
  await page.getByLabel('Check first').selectOption('command');
  await page.getByRole('textbox', { name: 'Command', exact: true }).fill('grep ok state');
  await page.getByLabel('Repeat').selectOption('cron');
  await page.getByLabel('Cron expression').fill('0 9 30 2 *');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('alert')).toContainText('never comes');
  await page.getByLabel('Cron expression').fill('0 9 29 2 *');
  await expect(page.getByRole('status')).toContainText(/only in February.*Next: /);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('It has not run yet.')).toBeVisible();
  await expectAccessible(page);

  await Promise.all([page.waitForEvent('close'), tray.xdotool('key', 'alt+F4')]);
  await tray.choose(1);
  await expect
    .poll(signals.notified)
    .toEqual(['Morning patrol wants to run a command: rm -rf build &amp;&amp; echo ok &gt; state']);
  expect(await signals.icon()).toBe('waiting');
  await tray.choose(1, 2);
  await expect.poll(async () => (await signals.notified()).slice(1)).toEqual(['Morning patrol: Files to review: 2']);
  expect([await signals.icon(), file('state'), app.windows()]).toEqual(['idle', 'bad\n', []]);

  const [reopened] = await Promise.all([app.waitForEvent('window'), signals.clickLatest()]);
  await expect(reopened.getByText('The stale build is gone.')).toBeVisible();
  await expect(reopened.getByText('ok', { exact: true })).toBeVisible();
  await expectAccessible(reopened);
  await reopened.getByRole('button', { name: 'Open the run and its proof' }).click();
  await expect(reopened.getByRole('complementary')).toContainText(/exit 1.*exit 0/);
  await reopened.getByRole('button', { name: 'Review', exact: true }).click();
  await reopened.getByRole('button', { name: 'Apply' }).click();
  await expect(reopened.getByText('Files applied: 2')).toBeVisible();
  expect([file('state'), file('build/old.js')]).toEqual(['ok\n', undefined]);

  await Promise.all([reopened.waitForEvent('close'), tray.xdotool('key', 'alt+F4')]);
  writeFiles(home, { 'settings.jsonc': '{ "tray": { "shortcut": "Ctrl+Alt+J" } }' });
  await expect.poll(() => app.evaluate(({ globalShortcut }) => globalShortcut.isRegistered('Ctrl+Alt+J'))).toBe(true);
  const [box] = await Promise.all([app.waitForEvent('window'), tray.xdotool('key', 'ctrl+alt+j')]);
  await expect(box.getByRole('textbox', { name: 'Quick prompt' })).toBeFocused();
  await expect.poll(() => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isFocused())).toBe(true);
  await tray.xdotool('type', 'Hello');
  await Promise.all([box.waitForEvent('close'), tray.xdotool('key', 'Return')]);
  await expect.poll(async () => (await signals.notified()).at(-1)).toBe('Hello: Hello &lt;b&gt;there&lt;/b&gt;.');
});

test(
  'with no tray, closing the window never hides work under way, and quitting asks first',
  { tag: '@long' },
  async ({ launch }) => {
    const { app, page, send, chat, command, env } = await launch(() => ({ text: 'Thinking', end: 'hang' }));
    await send('Work');
    await expect(chat).toContainText('Thinking');
    await command('Settings');
    await expect(page.getByText('This desktop shows no tray icons')).toBeVisible();
    const entry = join(env.HOME, '.config/autostart/cadre.desktop');
    await page.getByRole('checkbox', { name: 'Start at login' }).click();
    await expect(page.getByRole('checkbox', { name: 'Start at login' })).toBeChecked();
    expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=.*"--hidden"$/m);
    await page.getByRole('checkbox', { name: 'Start at login' }).click();
    await expect.poll(() => existsSync(entry)).toBe(false);

    await app.evaluate(({ dialog }) => {
      Object.assign(globalThis, { asked: [], response: 1 });
      dialog.showMessageBox = async (_window, { message }) =>
        globalThis.asked.push(message) && { response: globalThis.response };
    });
    const quit = () => app.evaluate(({ Menu }) => Menu.getApplicationMenu().items[0].submenu.items.at(-1).click());
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await expect
      .poll(() => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].isMinimized()))
      .toBe(true);
    await quit();
    await expect
      .poll(() => app.evaluate(() => globalThis.asked))
      .toEqual([expect.stringContaining('no tray'), expect.stringContaining('Quit anyway?')]);
    await app.evaluate(() => (globalThis.response = 0));
    await Promise.all([app.waitForEvent('close'), quit()]);
  },
);
