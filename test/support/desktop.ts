// An X server that stands for the user's own desktop, and the person who sits at it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { findOnPath } from '../../agents/browser/executable.ts';
import { startXvfb } from '../../agents/desktop/xvfb.ts';
import { browser, computer } from '../fixtures/pages/site.ts';
import { findColour } from './colour.ts';
import { makeFolders } from './folders.ts';

/** Colours on `game.html` and `board.html`. */
export const START = [0, 192, 0];
export const PIECE = [0, 0, 255];
export const GOAL = [255, 224, 0];

/** Matches a point to within two pixels. */
export const near = ({ x, y }) => ({ x: expect.closeTo(x, -0.7), y: expect.closeTo(y, -0.7) });

/** Fails three times, quickly, and returns the request that holds the third result. */
export function* failThrice(goal = 'Press Start') {
  yield browser('click', { ref: 'e901' });
  yield browser('click', { ref: 'e902' });
  return yield browser('click', { ref: 'e903', goal });
}

export const openAndFail = (site, page = 'game.html') =>
  function* () {
    yield browser('open', { url: site.url(page) });
    yield* failThrice();
  };

export async function* pressStart({ images }) {
  yield computer('click', await findColour(images[0], START));
  return 'I pressed Start.';
}

/** A folder with one shell script in it. Gives the script's path. */
export function writeScript(name, line) {
  const { root, remove } = makeFolders();
  onTestFinished(remove);
  mkdirSync(join(root, 'bin'));
  writeFileSync(join(root, 'bin', name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  return join(root, 'bin', name);
}

/** An environment in which Xvfb does not start, as if it were not installed. */
export function withoutXvfb(env) {
  const folder = join(writeScript('Xvfb', 'exit 1'), '..');
  return { PATH: `${folder}:${process.env.PATH}`, DISPLAY: '', WAYLAND_DISPLAY: '', ...env };
}

export async function startDesktop({ size = '1280x768', managed = false } = {}) {
  const xvfb = await startXvfb(findOnPath('Xvfb', process.env), process.env, ['-screen', '0', `${size}x24`]);
  const { root, remove } = makeFolders();
  onTestFinished(async () => {
    await xvfb[Symbol.asyncDispose]();
    remove();
  });
  const env = { PATH: process.env.PATH, HOME: root, LANG: 'C.UTF-8', ...xvfb.env };
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout;
  /** It ends with the display. */
  const start = (program, ...args) => spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
  if (managed) await once(start('openbox', '--sm-disable', '--startup', 'echo ready').stdout, 'data');
  return {
    ...xvfb,
    root,
    run,
    start,
    pointer: async () => /x:\d+ y:\d+/.exec(await run('xdotool', 'getmouselocation'))[0],
  };
}
