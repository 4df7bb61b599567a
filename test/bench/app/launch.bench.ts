// Cadre beside an empty Electron window. Neither is started by Playwright, which would hold both up and flatter the ratio.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { EXECUTABLE, expect, PROJECT, SWITCHES, test } from '../../e2e/app.ts';
import { writeFiles } from '../../support/folders.ts';
import { measure } from '../process-tree.ts';
import { median, report } from './meters.ts';

const ROUNDS = 7;
const EMPTY_APP = `const { app, BrowserWindow, Menu } = require('electron');
app.setPath('userData', require('path').join(__dirname, 'data'));
Menu.setApplicationMenu(null);
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadFile('index.html'));`;

/** When the page's largest text was painted. In Cadre that is the chat, which comes with its composer. */
const paintedAt = (page) =>
  page.evaluate(
    () =>
      new Promise((resolve) =>
        new PerformanceObserver((list) => resolve(performance.timeOrigin + list.getEntries().at(-1).startTime)).observe(
          {
            type: 'largest-contentful-paint',
            buffered: true,
          },
        ),
      ),
  );

async function open(args, env, restMs) {
  const began = Date.now();
  const child = spawn(EXECUTABLE, [...SWITCHES, '--remote-debugging-port=0', ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const address = Promise.withResolvers();
  createInterface(child.stderr).on('line', (line) => /ws:\S+/.test(line) && address.resolve(/ws:\S+/.exec(line)[0]));
  await sleep(restMs);
  const { proportionalMb } = measure(child);
  const browser = await chromium.connectOverCDP(await address.promise);
  const [page] = browser.contexts()[0].pages();
  await expect(page.locator('textarea')).toBeVisible();
  const ms = (await paintedAt(page)) - began;
  await browser.close();
  child.kill();
  await once(child, 'exit');
  return { ms, proportionalMb };
}

test('launch and memory', async ({ launch }) => {
  const { app, chat, send, env, root } = await launch(() => 'Hello **there**.');
  await send('Hello');
  await expect(chat).toContainText('there');
  await app.close();
  const page = '<p>Empty</p><textarea autofocus></textarea>';
  writeFiles(root, {
    'empty/package.json': '{"main":"main.js"}',
    'empty/main.js': EMPTY_APP,
    'empty/index.html': page,
  });

  const sides = { empty: [], Cadre: [] };
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, path] of [
      ['empty', join(root, 'empty')],
      ['Cadre', PROJECT],
    ])
      sides[name].push(await open([path], env, round === ROUNDS ? 30_000 : 3000));
  }
  // The first round fills the caches.
  const [empty, cadre] = Object.entries(sides).map(([name, rounds]) => {
    const [times, memory] = [rounds.slice(1).map(({ ms }) => ms), rounds.at(-1).proportionalMb];
    report(`${name}: launch`, times);
    report(`${name}: memory after 30 s`, [memory], 'MB');
    return { ms: median(times), memory };
  });
  report('launch, Cadre / empty', [(100 * cadre.ms) / empty.ms], '%');
  report('memory, Cadre / empty', [(100 * cadre.memory) / empty.memory], '%');
});
