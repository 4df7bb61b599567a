// Draws the tray's icons from the app's own. Each state has a shape as well as a colour.
import { readFileSync, writeFileSync } from 'node:fs';
import { createCanvas, loadImage } from '@napi-rs/canvas';
import { resourcePath } from '../agents/paths.ts';

const badge = (colour: string, mark: string): string =>
  `<circle cx="360" cy="360" r="140" fill="${colour}" stroke="#fff" stroke-width="24"/>
   <path d="${mark}" fill="none" stroke="#fff" stroke-width="44" stroke-linecap="round" stroke-linejoin="round"/>`;

const BADGES = {
  idle: '',
  working: badge('#15803d', 'M336 312l72 48l-72 48z'),
  waiting: badge('#c77700', 'M360 286v80m0 68v1'),
  failed: badge('#d12d36', 'M312 312l96 96m0 -96l-96 96'),
};

const logo = readFileSync(resourcePath('icons', 'icon.svg'), 'utf8').replace('<svg ', '<svg width="512" height="512" ');
for (const [state, mark] of Object.entries(BADGES)) {
  const image = await loadImage(Buffer.from(logo.replace('</svg>', `${mark}</svg>`)));
  for (const scale of [1, 2]) {
    const canvas = createCanvas(22 * scale, 22 * scale);
    const context = canvas.getContext('2d');
    context.imageSmoothingQuality = 'high';
    context.drawImage(image, 0, 0, canvas.width, canvas.height);
    writeFileSync(
      resourcePath('icons', `tray-${state}${scale > 1 ? `@${scale}x` : ''}.png`),
      canvas.toBuffer('image/png'),
    );
  }
}
