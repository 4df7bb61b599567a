// The process in which nut-js runs. Without a usable display it crashes past any `catch`, so it gets its own.
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Image, Region as Area, screen } from '@nut-tree-fork/nut-js';
import { createBirpc } from 'birpc';
import { poll } from '../browser/waiting.ts';
import type { DriverApi, Region } from './driver-api.ts';
import { CutShort, Hands } from './hands.ts';
import { markedRegion, toScreenshot, WHOLLY_UNCOVERED } from './pixels.ts';

const MARKER_MS = 3000;
const REACTION_MS = 500;
const REST_MS = 80;
/** A screen that is always in motion is captured after this long. */
const RESTLESS_MS = 700;

const hands = new Hands();
let sending: Promise<unknown> = Promise.resolve();

const grab = ({ x, y, width, height }: Region): Promise<Image> => screen.grabRegion(new Area(x, y, width, height));

const api: DriverApi = {
  async missingPermission() {
    if (process.platform !== 'darwin') return undefined;
    // Without them nut-js only logs a warning, and goes on to click blindly on a picture of the wallpaper.
    const system: {
      getAuthStatus(kind: string): string;
      askForAccessibilityAccess(): void;
      askForScreenCaptureAccess(): void;
    } = createRequire(import.meta.url)('@nut-tree-fork/node-mac-permissions');
    const missing = (['accessibility', 'screen'] as const).find((kind) => system.getAuthStatus(kind) !== 'authorized');
    if (missing === 'accessibility') system.askForAccessibilityAccess();
    if (missing === 'screen') system.askForScreenCaptureAccess();
    return missing && (missing === 'screen' ? 'macScreenRecording' : 'macAccessibility');
  },

  wholeScreen: async () => ({ x: 0, y: 0, width: await screen.width(), height: await screen.height() }),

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

  isMarkerWhole: async () => markedRegion(await screen.grab(), WHOLLY_UNCOVERED) !== undefined,

  async waitForMarkerToGo(region) {
    await poll(MARKER_MS, async () => {
      const image = await grab(region);
      const left = markedRegion(image, 0.5);
      return !left || left.width < image.width || left.height < image.height;
    });
  },

  async send(input, region) {
    const before = await grab(region);
    try {
      await (sending = hands.perform(input));
    } catch (error) {
      if (error instanceof CutShort) return false;
      throw error;
    }
    await poll(REACTION_MS, async () => !(await grab(region)).data.equals(before.data));
    return true;
  },

  async cancel() {
    hands.cancel();
    await sending.catch(() => {});
  },

  async capture(region, { restMs = REST_MS, enlarge = false } = {}) {
    let latest = await grab(region);
    await poll(RESTLESS_MS, async () => {
      const earlier = latest;
      await sleep(restMs);
      latest = await grab(region);
      return latest.data.equals(earlier.data);
    });
    return toScreenshot(latest, enlarge);
  },

  pointerWasMoved: () => hands.pointerWasMoved(),

  focusWindow: async () => (await import('./x11/windows.ts')).focusWindow(),
  waitForProgram: async () => (await import('./x11/windows.ts')).waitForProgram(),
  showBanner: async (text, colour) => (await import('./x11/banner.ts')).showBanner(text, colour),
  waitForStopKey: async () => (await import('./x11/banner.ts')).waitForStopKey(),
};

createBirpc(api, { post: (message) => process.send?.(message), on: (receive) => process.on('message', receive) });
// The channel closes however Cadre ends. A key that was left down would stay so.
process.on('disconnect', () => void api.cancel().finally(() => process.exit()));
// Ctrl+C in a terminal reaches this process too.
process.on('SIGINT', () => hands.cancel());
