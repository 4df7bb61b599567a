// A real tray on the test's display, worked with the real pointer and keys.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';

export async function startTrayHost(display) {
  const env = { ...process.env, ...display, NO_AT_BRIDGE: '1' };
  const xdotool = (...args) =>
    promisify(execFile)('xdotool', args.map(String), { env }).then(
      ({ stdout }) => stdout.trim(),
      () => '',
    );
  const look = ['--edge', 'top', '--align', 'left', '--widthtype', 'pixel', '--width', '60', '--height', '32'];
  const trayer = spawn('trayer', look, { env, stdio: 'ignore' });
  await once(trayer, 'spawn');
  await expect.poll(() => xdotool('search', '--onlyvisible', '--class', 'trayer')).not.toBe('');
  const shown = async () => (await xdotool('search', '--onlyvisible', '--name', '')).split('\n').length;

  /** Does something that opens a menu, and waits for it. */
  async function opening(...args) {
    const before = await shown();
    await xdotool(...args);
    await expect.poll(shown, { timeout: 4000 }).toBeGreaterThan(before);
  }

  return {
    xdotool,
    /** Opens the icon's menu, and chooses by position among the entries that are enabled, from 1, in each level. */
    async choose(...positions) {
      await expect(() => opening('mousemove', 16, 16, 'click', 3)).toPass();
      for (const [level, position] of positions.entries()) {
        // A submenu opens with its first entry marked.
        for (let marked = Math.min(level, 1); marked < position; marked++) await xdotool('key', 'Down');
        if (level < positions.length - 1) await opening('key', 'Right');
      }
      await xdotool('key', 'Return');
    },
    async [Symbol.asyncDispose]() {
      trayer.kill();
      await once(trayer, 'exit');
    },
  };
}
