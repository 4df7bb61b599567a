import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, statfs } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Progress } from '../../../shared/embedded.ts';
import { ProblemError } from '../../../shared/problems.ts';
import { errorCode } from '../../files/real-path.ts';
import { gigabytes } from './files.ts';
import type { HubFile } from './hub.ts';

const STALL_MS = 60_000;
const SPARE_BYTES = 500e6;

const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

/** The unfinished downloads of a file. */
export const partsOf = async (to: string): Promise<string[]> =>
  (await readdir(dirname(to)).catch(() => []))
    .filter((entry) => entry.startsWith(`${basename(to)}.`) && entry.endsWith('.part'))
    .map((entry) => join(dirname(to), entry));

/** Goes on from what an earlier try left. The file gets its name only once its checksum is the hub's. */
export async function download(
  source: HubFile,
  to: string,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<void> {
  const folder = dirname(to);
  const { sha256, bytes: total } = await source
    .record(AbortSignal.any([signal, AbortSignal.timeout(STALL_MS)]))
    .catch((error: unknown) => Promise.reject(source.failure(error)));
  // The publisher may have replaced the file since.
  const part = `${to}.${sha256.slice(0, 12)}.part`;
  await mkdir(folder, { recursive: true });
  for (const other of await partsOf(to)) if (other !== part) await rm(other);

  let have = await sizeOf(part);
  const { bavail, bsize } = await statfs(folder);
  const needed = total - have + SPARE_BYTES;
  const full = new ProblemError('diskTooFull', { folder, needed: gigabytes(needed), free: gigabytes(bavail * bsize) });
  if (have < total && bavail * bsize < needed) throw full;

  while (have < total) {
    const before = have;
    const error = await fetchRest(source, part, { stage: 'downloading', bytes: have, total }, signal, report).then(
      () => new Error('ECONNRESET'),
      (thrown: unknown) => thrown,
    );
    signal.throwIfAborted();
    if (errorCode(error) === 'ENOSPC') throw full;
    have = await sizeOf(part);
    // A connection that breaks is made again, for as long as that gets further.
    if (have <= before) throw source.failure(error);
  }

  const hash = createHash('sha256');
  let bytes = 0;
  for await (const piece of createReadStream(part, { signal, highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    hash.update(piece);
    report({ stage: 'checking', bytes: (bytes += piece.length), total });
  }
  if (hash.digest('hex') === sha256) return rename(part, to);
  await rm(part);
  throw new ProblemError('checksumWrong', { file: basename(to) });
}

async function fetchRest(
  source: HubFile,
  part: string,
  from: Progress,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<void> {
  const stalled = new AbortController();
  using timer = setTimeout(() => stalled.abort(new Error('ETIMEDOUT')), STALL_MS);
  report(from);
  const { status, body, headers } = await source.read(from.bytes, AbortSignal.any([signal, stalled.signal]));
  // A network's sign-in page would overwrite the start of what has arrived.
  if (headers.get('content-type')?.startsWith('text/html')) {
    await body?.cancel();
    throw new Error('text/html');
  }
  // Each piece goes to its own place, so that another process that fetches the same file does no harm.
  await using file = await open(part, constants.O_WRONLY | constants.O_CREAT);
  let bytes = status === 206 ? from.bytes : 0;
  for await (const piece of body ?? []) {
    timer.refresh();
    await file.write(piece, 0, piece.length, bytes);
    report({ ...from, bytes: (bytes += piece.length) });
    if (bytes > from.total) return;
  }
}
