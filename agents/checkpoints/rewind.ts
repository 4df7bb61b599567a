import { rm, writeFile } from 'node:fs/promises';
import type { Transition, Version } from '../../shared/undo.ts';
import { type Contents, isPlainFile, modeOf, UNHELD, versionOf } from './versions.ts';

/** What `version` is without the `steps` of one file, which are oldest first. Nothing means a conflict. */
export async function rewind(contents: Contents, version: Version, steps: Transition[]): Promise<Version | undefined> {
  let state: Version | undefined = version;
  for (const { before, after } of joined(steps).toReversed()) {
    if (state === undefined || state === UNHELD) return undefined;
    if (state === after) state = before;
    else if (state !== before && before !== after) state = await mergeVersions(contents, state, after, before);
  }
  return state;
}

/** Steps with nobody else's change between them, as one. */
function joined(steps: Transition[]): Transition[] {
  const runs: Transition[] = [];
  for (const step of steps) {
    const last = runs.at(-1);
    if (last?.after === step.before) last.after = step.after;
    else runs.push({ ...step });
  }
  return runs;
}

async function mergeVersions(
  contents: Contents,
  ours: Version,
  base: Version,
  theirs: Version,
): Promise<Version | undefined> {
  const sides = [ours, base, theirs];
  if (!sides.every(isPlainFile)) return undefined;
  const read = await contents.read(sides);
  const bytes = await mergeBytes(contents, read(ours), read(base), read(theirs));
  const mode = modeOf(modeOf(ours) === modeOf(base) ? theirs : ours);
  return bytes && contents.add(versionOf(mode, bytes), bytes);
}

async function mergeBytes(
  { repository }: Contents,
  ours: Buffer,
  base: Buffer,
  theirs: Buffer,
): Promise<Buffer | undefined> {
  // Git merges no binary file, not even one of which only the mode changed on a side.
  if (ours.equals(base)) return theirs;
  if (theirs.equals(base) || theirs.equals(ours)) return ours;
  await repository.create();
  const files = [ours, base, theirs].map((bytes) => ({ bytes, path: repository.temporaryPath() }));
  try {
    await Promise.all(files.map(({ path, bytes }) => writeFile(path, bytes)));
    const { ok, out } = await repository.attempt(['merge-file', '-p', '-q', ...files.map(({ path }) => path)]);
    return ok ? out : undefined;
  } finally {
    await Promise.all(files.map(({ path }) => rm(path, { force: true })));
  }
}
