import { closeSync, fstatSync, ftruncateSync, mkdirSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';

/** Leaves no half-written file behind. */
export function createFile(path: string, bytes: Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'wx');
  try {
    writeFileSync(file, bytes);
  } catch (error) {
    rmSync(path);
    throw error;
  } finally {
    closeSync(file);
  }
}

/**
 * Writes in place, which keeps the file's mode, owner and hard links. The part that needs new space goes first,
 * so on a full disk the old content is still whole.
 */
export function overwriteFile(path: string, bytes: Buffer): void {
  const file = openSync(path, 'r+');
  try {
    const { size } = fstatSync(file);
    try {
      writeRange(file, bytes, size, bytes.length);
    } catch (error) {
      ftruncateSync(file, size);
      throw error;
    }
    writeRange(file, bytes, 0, Math.min(size, bytes.length));
    if (bytes.length < size) ftruncateSync(file, bytes.length);
  } finally {
    closeSync(file);
  }
}

function writeRange(file: number, bytes: Buffer, start: number, end: number): void {
  for (let at = start; at < end;) at += writeSync(file, bytes, at, end - at, at);
}
