import { createCanvas, ImageData } from '@napi-rs/canvas';
import type { Region, Screenshot, Size } from './driver-api.ts';

/** A capture as nut-js gives it: blue, green, red and one unused byte a pixel, in rows of `byteWidth` bytes. */
export interface Bitmap extends Size {
  data: Uint8Array;
  byteWidth: number;
}

const LARGEST_SCREENSHOT = { width: 1366, height: 768 };
/** Fewer marked pixels than this in a row or column are some icon, not a page. */
const SHORTEST_SIDE = 80;

export const WHOLLY_UNCOVERED = 0.999;
/** More than this shows a model nothing new. */
const LARGEST_ZOOM = 4;

/** The rectangle in the marker's colour, if at least the share `uncovered` of it has that colour. */
export function markedRegion({ data, width, height, byteWidth }: Bitmap, uncovered: number): Region | undefined {
  const rows = new Uint32Array(height);
  const columns = new Uint32Array(width);
  let marked = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * byteWidth; x < width; x++, at += 4) {
      // Loosely, because a monitor's colour profile shifts the values.
      if ((data[at] ?? 0) < 200 || (data[at + 1] ?? 0) > 90 || (data[at + 2] ?? 0) < 200) continue;
      rows[y] = (rows[y] ?? 0) + 1;
      columns[x] = (columns[x] ?? 0) + 1;
      marked++;
    }
  }
  const isLong = (count: number): boolean => count >= SHORTEST_SIDE;
  const x = columns.findIndex(isLong);
  const y = rows.findIndex(isLong);
  if (x < 0 || y < 0) return undefined;
  const region = { x, y, width: columns.findLastIndex(isLong) - x + 1, height: rows.findLastIndex(isLong) - y + 1 };
  return marked >= region.width * region.height * uncovered ? region : undefined;
}

export async function toScreenshot({ data, width, height, byteWidth }: Bitmap, enlarge = false): Promise<Screenshot> {
  const rgba = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = y * byteWidth; x < width; x++, from += 4, to += 4) {
      rgba[to] = data[from + 2] ?? 0;
      rgba[to + 1] = data[from + 1] ?? 0;
      rgba[to + 2] = data[from] ?? 0;
    }
  }
  const whole = createCanvas(width, height);
  whole.getContext('2d').putImageData(new ImageData(rgba, width, height), 0, 0);

  const scale = Math.min(
    enlarge ? LARGEST_ZOOM : 1,
    LARGEST_SCREENSHOT.width / width,
    LARGEST_SCREENSHOT.height / height,
  );
  const fitted = createCanvas(Math.round(width * scale), Math.round(height * scale));
  const pen = fitted.getContext('2d');
  if (scale !== 1) pen.imageSmoothingQuality = 'high';
  pen.drawImage(whole, 0, 0, fitted.width, fitted.height);
  return { png: await fitted.encode('png'), width: fitted.width, height: fitted.height };
}
