import { MAX_ATTACHMENT_BYTES } from '../../shared/limits.ts';
import { ProblemError } from '../../shared/problems.ts';

// The tightest limits among the providers: 2,000 pixels a side, and 5 MB once in base64.
const MAX_SIDE = 2000;
const MAX_BYTES = 3_500_000;

export interface Picture {
  mediaType: string;
  bytes: Uint8Array;
}

export const isImagePath = (path: string): boolean => /\.(png|jpe?g|gif|webp|bmp)$/i.test(path);

/** The image in a size and format that every vision model takes. */
export async function fitImage(source: Uint8Array): Promise<Picture> {
  if (source.length > MAX_ATTACHMENT_BYTES) {
    throw new ProblemError('attachmentTooLarge', { megabytes: MAX_ATTACHMENT_BYTES / 1e6 });
  }
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const image = await loadImage(Buffer.from(source)).catch(() => undefined);
  if (!image?.width) throw new ProblemError('badImage');

  const scale = Math.min(1, MAX_SIDE / Math.max(image.width, image.height));
  const canvas = createCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const pen = canvas.getContext('2d');
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await canvas.encode('png');
  if (png.length <= MAX_BYTES) return { mediaType: 'image/png', bytes: png };
  return { mediaType: 'image/jpeg', bytes: await canvas.encode('jpeg', 85) };
}
