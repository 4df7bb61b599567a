import type { Frame, Page } from 'playwright';
import type { Point } from './driver-api.ts';

async function isReached(frame: Frame, points: Point[]): Promise<boolean> {
  const element = await frame.frameElement();
  if (points.length === 0) return element.evaluate((own) => own.getRootNode().activeElement === own);
  const box = await element.boundingBox();
  return points.some(
    ({ x, y }) => box && x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height,
  );
}

/** The frames that lie at these CSS pixels or, with none, have the keyboard. One that cannot tell counts. */
export async function framesAt(page: Page, points: Point[]): Promise<Frame[]> {
  const frames = page.frames().filter((frame) => frame.parentFrame() && /^(https?|blob):/.test(frame.url()));
  const reached = await Promise.all(frames.map((frame) => isReached(frame, points).catch(() => !frame.isDetached())));
  return frames.filter((_, index) => reached[index]);
}
