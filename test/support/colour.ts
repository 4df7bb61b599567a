import { createCanvas, loadImage } from '@napi-rs/canvas';

/** The middle of the pixels of one colour in a screenshot, as a vision model would find a button. */
export async function findColour(dataUrl, [red, green, blue]) {
  const image = await loadImage(dataUrl);
  const pen = createCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, image.width, image.height);
  const sum = { x: 0, y: 0, count: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] !== red || data[at + 1] !== green || data[at + 2] !== blue) continue;
    sum.x += (at / 4) % image.width;
    sum.y += Math.floor(at / 4 / image.width);
    sum.count++;
  }
  if (sum.count === 0) throw new Error(`The screenshot has no rgb(${red}, ${green}, ${blue}).`);
  return { x: Math.round(sum.x / sum.count), y: Math.round(sum.y / sum.count) };
}
