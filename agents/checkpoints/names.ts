import { isUtf8 } from 'node:buffer';
import { sep } from 'node:path';
import { paced } from './pace.ts';

// A name that is not UTF-8, as from an archive made under GBK, keeps each high byte as a lone surrogate.
const ESCAPES = 0xdc00;

function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPES + byte)));
}

function bytesOf(name: string): Buffer {
  if (name.isWellFormed()) return Buffer.from(name);
  return Buffer.concat(Array.from(name, (part) => Buffer.from(part.isWellFormed() ? part : [part.charCodeAt(0)])));
}

/** For `node:fs`. */
export function onDisk(folder: string, path: string): string | Buffer {
  const whole = `${folder}${sep}${path}`;
  return whole.isWellFormed() ? whole : bytesOf(whole);
}

/** The fields of git's `-z` output. */
export function* fieldsOf(output: Buffer): Generator<string> {
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start))
    yield nameOf(output.subarray(start, end));
}

/** Input for git's `-z`. */
export async function asFields(fields: string[]): Promise<Buffer> {
  const parts: Buffer[] = [];
  await paced(fields, (field) => void parts.push(bytesOf(`${field}\0`)));
  return Buffer.concat(parts);
}

/** The folders above a relative path, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf('/', path.length - 2); end > 0; end = path.lastIndexOf('/', end - 1))
    folders.push(path.slice(0, end));
  return folders;
}
