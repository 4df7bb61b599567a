import type { Stats } from 'node:fs';
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asFields, fieldsOf } from './names.ts';
import { paced } from './pace.ts';
import type { Repository } from './repository.ts';

// Git keeps no permission but the executable bit, and a deleted key must not come back readable by everyone.

const listOf = ({ path }: Repository): string => join(path, 'private-files');

export const isPrivate = (stats: Stats): boolean => stats.isFile() && (stats.mode & 0o077) === 0;

export async function rememberPrivate(repository: Repository, paths: string[]): Promise<void> {
  if (paths.length > 0) await appendFile(listOf(repository), await asFields(paths));
}

export async function privateFiles(repository: Repository): Promise<Set<string>> {
  const paths = new Set<string>();
  await paced(
    fieldsOf(await readFile(listOf(repository)).catch(() => Buffer.alloc(0))),
    (path) => void paths.add(path),
  );
  return paths;
}
