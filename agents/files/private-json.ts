// Compressed, so that a search of a folder above it has no line of it to show.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

export const readPrivate = (file: string): unknown => JSON.parse(gunzipSync(readFileSync(file)).toString());

export function writePrivate(file: string, value: unknown): void {
  const draft = `${file}.${process.pid}.new`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(draft, gzipSync(JSON.stringify(value)), { mode: 0o600 });
  renameSync(draft, file);
}
