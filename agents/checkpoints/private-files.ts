import type { Stats } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asFields, fieldsOf } from './names.ts';
import { paced } from './pace.ts';
import type { Repository } from './repository.ts';

// Git keeps no permission but the executable bit, and a deleted key must not come back readable by everyone.

/** By path, the permissions that a file or folder denies to its group and to others. */
export type Masks = Map<string, number>;

const listOf = ({ path }: Repository): string => join(path, 'masks');

export function notePrivate(masks: Masks, path: string, stats: Stats | undefined): void {
  if (stats && (stats.mode & 0o044) !== 0o044) masks.set(path, ~stats.mode & 0o077);
}

export async function rememberPrivate(repository: Repository, masks: Masks): Promise<void> {
  const fields = Array.from(masks, ([path, mask]) => `${mask.toString(8).padStart(2, '0')}${path}`);
  if (fields.length > 0) await appendFile(listOf(repository), await asFields(fields));
}

export async function privateFiles(repository: Repository): Promise<Masks> {
  const masks: Masks = new Map();
  await paced(
    fieldsOf(await readFile(listOf(repository)).catch(() => Buffer.alloc(0))),
    (field) => void masks.set(field.slice(2), Number.parseInt(field.slice(0, 2), 8)),
  );
  return masks;
}
