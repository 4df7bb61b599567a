// The file of keys by address. Only the app can decrypt them, but anyone can drop one.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';

const fileSchema = z.record(z.string(), z.base64());

export const keyFile = (home: string): string => join(home, 'keys.json');

export async function readSealed(file: string): Promise<Record<string, string>> {
  try {
    return fileSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch {
    // Missing or damaged: either way the remedy is to enter the key, which writes the file anew.
    return {};
  }
}

/** With no `sealed`, the address's key is removed. */
export async function writeSealed(file: string, baseUrl: string, sealed?: string): Promise<void> {
  const all = await readSealed(file);
  if (all[baseUrl] === sealed) return;
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, JSON.stringify({ ...all, [baseUrl]: sealed }, undefined, 2), { mode: 0o600 });
}
