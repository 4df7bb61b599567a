// The process in which nut-js runs. Without a usable display it crashes past any `catch`, so it gets its own.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  Button,
  type Image,
  Key,
  keyboard,
  mouse,
  providerRegistry,
  Region as Area,
  screen,
} from '@nut-tree-fork/nut-js';
import { createBirpc } from 'birpc';
import { poll } from '../browser/waiting.ts';
import type { DriverApi, Input, Region } from './driver-api.ts';
import { markedRegion, toScreenshot } from './pixels.ts';

const MARKER_MS = 3000;
const REACTION_MS = 500;
const REST_MS = 80;
/** A page that is always in motion is captured after this long. */
const RESTLESS_MS = 700;
/** About half a page. One step is a notch of the wheel on X11, a 120th of one on Windows, and a pixel on macOS. */
const SCROLL_STEPS = process.platform === 'linux' ? 3 : 360;

mouse.config.autoDelayMs = 0;
keyboard.config.autoDelayMs = 0;
providerRegistry.getKeyboard().setKeyboardDelay(0);

const grab = ({ x, y, width, height }: Region): Promise<Image> => screen.grabRegion(new Area(x, y, width, height));

async function perform(input: Input): Promise<void> {
  if (input.kind === 'keys') {
    for (const chord of input.chords) {
      const keys = chord.map((name) => Key[name]);
      for (const key of keys) await keyboard.pressKey(key);
      for (const key of keys.toReversed()) await keyboard.releaseKey(key);
    }
    return;
  }
  await mouse.setPosition(input.at);
  if (input.kind === 'click') await mouse.click(Button.LEFT);
  else if (input.direction === 'up') await mouse.scrollUp(SCROLL_STEPS);
  else await mouse.scrollDown(SCROLL_STEPS);
}

const api: DriverApi = {
  findMarker: (uncovered) =>
    poll(MARKER_MS, async () => {
      const image = await screen.grab();
      const pixels = markedRegion(image, uncovered);
      const { scaleX, scaleY } = image.pixelDensity;
      return (
        pixels && {
          x: Math.ceil(pixels.x / scaleX),
          y: Math.ceil(pixels.y / scaleY),
          width: Math.floor(pixels.width / scaleX),
          height: Math.floor(pixels.height / scaleY),
        }
      );
    }),

  async waitForMarkerToGo(region) {
    await poll(MARKER_MS, async () => {
      const image = await grab(region);
      const left = markedRegion(image, 0.5);
      return !left || left.width < image.width || left.height < image.height;
    });
  },

  async send(input, region) {
    const before = await grab(region);
    await perform(input);
    await poll(REACTION_MS, async () => !(await grab(region)).data.equals(before.data));
  },

  async capture(region) {
    let latest = await grab(region);
    await poll(RESTLESS_MS, async () => {
      const earlier = latest;
      await sleep(REST_MS);
      latest = await grab(region);
      return latest.data.equals(earlier.data);
    });
    return toScreenshot(latest);
  },
};

createBirpc(api, { post: (message) => process.send?.(message), on: (receive) => process.on('message', receive) });
// The channel closes however Cadre ends.
process.on('disconnect', () => process.exit());
