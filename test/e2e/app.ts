// The real, built app on a display of its own. Only the model is scripted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, _electron as electron, expect } from '@playwright/test';
import { startXvfb } from '../../agents/desktop/xvfb.ts';
import { cleanEnv, makeFolders, writeFiles } from '../support/folders.ts';
import { startModel } from '../support/model.ts';
import { launchPackaged } from './packaged.ts';

export { expect };

export const PROJECT = join(import.meta.dirname, '../..');
// `npm run test:installs` names a packaged app, to run in the checkout's place.
const { PACKAGED_APP } = process.env;
export const EXECUTABLE = PACKAGED_APP ?? createRequire(import.meta.url)('electron');
// Chromium's sandbox refuses to start as root, and Xvfb has no GPU.
export const SWITCHES = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), '--disable-gpu'];
// Nothing of the developer's own desktop, least of all its keyring, is in reach.
const NO_DESKTOP = { WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11', DBUS_SESSION_BUS_ADDRESS: 'disabled:' };

export const test = base.extend({
  /** The environment of an X display with a window manager. Other systems use their own desktop. */
  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      if (process.platform !== 'linux') return provide({});
      const xvfb = await startXvfb('Xvfb', process.env);
      if (!xvfb) throw new Error('Xvfb did not start. Install the packages xvfb and openbox.');
      // It ends with the display.
      const openbox = spawn('openbox', ['--sm-disable', '--startup', 'echo ready'], {
        env: { ...process.env, ...xvfb.env },
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      await Promise.all([once(openbox, 'spawn'), once(openbox.stdout, 'data')]);
      await provide({ ...NO_DESKTOP, ...xvfb.env });
      await xvfb[Symbol.asyncDispose]();
    },
    { scope: 'worker' },
  ],

  /**
   * `launch(script, options)` opens the app on a throwaway workspace, with `script` as its model.
   * Options: `files`, `homeFiles`, `settings`, `env` (`undefined` removes a variable), `key` (which the model
   * then demands), `switches`, and `folder` (given the folders, the path to open, or nothing for none).
   * The test fails if the page throws or breaks its content policy.
   */
  async launch({ display }, provide, testInfo) {
    const stack = new AsyncDisposableStack();
    const pageErrors = [];

    await provide(async (script, options = {}) => {
      const { files, homeFiles = {}, settings, env, key, switches = [], folder = (made) => made.workspace } = options;
      const folders = makeFolders(files);
      stack.defer(folders.remove);
      writeFiles(folders.home, settings ? { ...homeFiles, 'settings.jsonc': JSON.stringify(settings) } : homeFiles);
      const model = await startModel(script, { key });
      stack.defer(() => model.close());
      const fullEnv = {
        ...cleanEnv(),
        LANG: 'en_US.UTF-8',
        ...display,
        ...model.env,
        CADRE_HOME: folders.home,
        ...env,
      };
      const argumentsFor = (path) => [...SWITCHES, ...switches, !PACKAGED_APP && PROJECT, path].filter(Boolean);

      async function open(path) {
        const app = await (PACKAGED_APP ? { launch: launchPackaged } : electron).launch({
          executablePath: EXECUTABLE,
          args: argumentsFor(path),
          env: Object.fromEntries(Object.entries(fullEnv).filter(([, value]) => value !== undefined)),
          // Playwright would otherwise force the light scheme and turn the sandbox off.
          colorScheme: null,
          chromiumSandbox: true,
        });
        let isRunning = true;
        app.on('close', () => (isRunning = false));
        const page = await app.firstWindow();
        app.context().on('weberror', (thrown) => pageErrors.push(thrown.error().message));
        page.on('console', (entry) => /Content.Security.Policy/.test(entry.text()) && pageErrors.push(entry.text()));
        stack.defer(async () => {
          if (!isRunning) return;
          if (testInfo.errors.length > 0 && !page.isClosed())
            await page.screenshot({ path: testInfo.outputPath('failure.png') });
          await app.close();
        });
        // The window opens before the engine has loaded.
        await page.locator('#root > *').first().waitFor({ state: 'attached' });
        const composer = page.getByRole('textbox', { name: /^(Message|消息)$/ });
        return {
          ...folders,
          app,
          page,
          model,
          composer,
          env: fullEnv,
          pageErrors,
          chat: page.getByRole('region', { name: /^(Conversation|对话内容)$/ }),
          panel: page.getByRole('complementary'),
          async send(text) {
            await composer.fill(text);
            await composer.press('Enter');
          },
          /** Chooses an entry of the palette. */
          async command(name) {
            await page.getByRole('navigation').first().waitFor();
            await page.keyboard.press('ControlOrMeta+k');
            await page.getByRole('combobox', { name: 'Search and commands' }).fill(name);
            await expect(page.getByRole('option', { name, selected: true })).toBeVisible();
            await page.keyboard.press('Enter');
          },
          /** A file of the workspace, or nothing if it does not exist. */
          file(name) {
            const file = join(folders.workspace, name);
            return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
          },
          /** Quits, unless it has already, and opens the app again with no folder named. */
          async restart() {
            if (isRunning) await app.close();
            return open();
          },
          /** Runs `electron . FOLDER` while this one is open, and waits for it to end. */
          launchAgain: (other) =>
            once(spawn(EXECUTABLE, argumentsFor(other), { env: fullEnv, stdio: 'ignore' }), 'exit'),
        };
      }
      return open(folder(folders));
    });

    await stack.disposeAsync();
    expect(pageErrors).toEqual([]);
  },
});

export async function expectAccessible(page) {
  // Electron cannot open the blank page that the newer mode needs.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => ({ id, html, failureSummary }))),
  ).toEqual([]);
}
