import { totalmem } from 'node:os';

export interface Listed {
  name: string;
  repository: string;
  file: string;
  /** Roughly. The hub tells the size and the checksum. */
  gigabytes: number;
  /** What a machine needs for it, its context and the user's other programs. */
  memory: number;
  isEmbedding?: true;
}

const qwen = (size: string, quantisation: string): Pick<Listed, 'name' | 'repository' | 'file'> => ({
  name: `qwen3-${size.toLowerCase()}`,
  repository: `Qwen/Qwen3-${size}-GGUF`,
  file: `Qwen3-${size}-${quantisation}.gguf`,
});

/** Smallest first. All are under the Apache licence, know English and Chinese, and need no account at the hub. */
export const CATALOGUE: Listed[] = [
  { ...qwen('1.7B', 'Q8_0'), gigabytes: 1.8, memory: 4 },
  { ...qwen('4B', 'Q4_K_M'), gigabytes: 2.5, memory: 8 },
  { ...qwen('8B', 'Q4_K_M'), gigabytes: 5, memory: 16 },
  // Only 3B of it work on each token, so it is quicker than the one before.
  { ...qwen('30B-A3B', 'Q4_K_M'), gigabytes: 18.6, memory: 32 },
  { ...qwen('Embedding-0.6B', 'Q8_0'), gigabytes: 0.6, memory: 4, isEmbedding: true },
];

/** As the machine was sold: the system reports a little less. */
export const memoryGigabytes = (): number =>
  Math.floor((Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 30) * 1.08);

export const suggestedFor = (memory: number): Listed | undefined =>
  CATALOGUE.findLast((each) => !each.isEmbedding && each.memory <= memory) ?? CATALOGUE[0];
