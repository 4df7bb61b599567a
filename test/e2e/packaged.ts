import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium } from '@playwright/test';

/**
 * The part of Playwright's `ElectronApplication` that needs only the window. Its own launcher attaches to the main
 * process by `--inspect`, which a fuse of the packaged app turns off.
 */
export async function launchPackaged({ executablePath, args, env }) {
  const child = spawn(executablePath, ['--remote-debugging-port=0', ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'exit');
  const address = await new Promise((resolve, reject) => {
    let said = '';
    child.stderr.on('data', (text) => {
      const found = /DevTools listening on (\S+)\s/.exec((said += text));
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(`The packaged app ended: ${said}`)), reject);
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  return {
    context: () => context,
    firstWindow: async () => context.pages()[0] ?? context.waitForEvent('page'),
    on: (event, listener) => child.on(event, listener),
    async close() {
      child.kill();
      await ended;
    },
  };
}
