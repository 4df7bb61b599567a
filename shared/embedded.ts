import type { SayOfModels } from './model-words.ts';
import type { Problem } from './problems.ts';

export interface Progress {
  stage: 'downloading' | 'checking';
  bytes: number;
  total: number;
}

/** A model of the catalogue, as it stands on this machine. */
export interface EmbeddedOffer {
  name: string;
  gigabytes: number;
  /** The gigabytes of memory that it wants. */
  memory: number;
  fits: boolean;
  isEmbedding?: boolean;
  /** The largest that fits. */
  isSuggested: boolean;
  isPresent: boolean;
  /** Part of it has been downloaded. */
  isBegun: boolean;
  isTesting: boolean;
  progress?: Progress;
  /** Why its last download or test failed. */
  problem?: Problem;
}

export const isModelFile = (typed: string): boolean => /[/\\]|\.gguf$/i.test(typed);

export function offerLine(offer: EmbeddedOffer, say: SayOfModels): string {
  const { gigabytes, memory, progress } = offer;
  if (offer.isTesting) return say('testing');
  if (progress) {
    const [done = '', total = ''] = [progress.bytes, progress.total].map((bytes) => (bytes / 1e9).toFixed(2));
    return say(progress.stage, { done, total });
  }
  return [
    offer.isPresent ? say('downloaded') : say('gigabytes', { gigabytes }),
    offer.isEmbedding
      ? say('embeddingHint')
      : offer.isSuggested && offer.fits
        ? say('suits')
        : say('wantsMemory', { memory }),
  ].join(' · ');
}
