import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import writeAtomically from 'write-file-atomic';
import { ProblemError } from '../../../shared/problems.ts';
import type { FileDifference, Version } from '../../../shared/profiles/api.ts';
import { bytesAt, differences } from '../files.ts';
import { findProfile, isThere, Shelf } from '../layout.ts';
import { asOneVersion, hashAt } from './keeper.ts';
import { type Change, type VersionRecord, Versions } from './versions.ts';

export function listVersions(home: string): Version[] {
  return new Versions(home).all().map(({ changes, ...rest }) => ({ ...rest, paths: changes.map(({ path }) => path) }));
}

function open(home: string, id: number): { versions: Versions; record: VersionRecord; shelf: Shelf } {
  const versions = new Versions(home);
  const record = versions.find(id);
  if (!record) throw new ProblemError('versionMissing', { id });
  return { versions, record, shelf: new Shelf(home, record.profile && findProfile(home, record.profile)) };
}

export function compareVersion(home: string, id: number): Promise<FileDifference[]> {
  const { versions, record, shelf } = open(home, id);
  return differences(
    record.changes.map((change) => ({
      path: change.path,
      before: versions.contentBefore(change),
      after: bytesAt(shelf.content(resolve(home, change.path))),
    })),
  );
}

/** Whether the later versions fail to explain how the file got from this change to `today`. */
function wasEditedByHand(all: VersionRecord[], record: VersionRecord, change: Change, today?: string): boolean {
  if (today === change.after || today === change.before) return false;
  const later = all
    .filter(({ id, profile }) => id > record.id && (isAbsolute(change.path) || profile === record.profile))
    .flatMap(({ changes }) => changes.filter(({ path }) => path === change.path))
    .reverse();
  const found = [...later.map(({ before }) => before), today];
  return [change, ...later].some(({ after }, index) => after !== found[index]);
}

export function rollBack(home: string, id: number, overwrite: boolean): Promise<void> {
  return asOneVersion(home, (keeper) => {
    const { versions, record, shelf } = open(home, id);
    const all = versions.all();
    const known = record.changes.flatMap(({ before, after }) => [before, after].filter(Boolean));
    const steps = record.changes.map((change) => {
      const file = resolve(home, change.path);
      const target = shelf.content(file);
      // A repository could since have put a link there, to any file of the user's.
      if (change.folder !== undefined && dirname(target) !== change.folder)
        throw new ProblemError('documentLinked', { file, target });
      const isEdited = wasEditedByHand(all, record, change, hashAt(target));
      return { file, link: change.link, bytes: versions.contentBefore(change), isEdited };
    });
    const edited = steps.filter(({ isEdited }) => isEdited).map(({ file }) => shelf.entry(file));
    if (edited.length > 0 && !overwrite) throw new ProblemError('versionEditedSince', { files: edited.join(', ') });

    keeper.asRollBackIn(record.profile);
    for (const { file } of steps) keeper.keep(file);
    for (const { file, link, bytes } of steps) {
      const entry = shelf.entry(file);
      if (!bytes) {
        rmSync(entry, { force: true });
        continue;
      }
      mkdirSync(dirname(entry), { recursive: true });
      // A link comes back as a link, unless what it led to has changed since.
      const linked = link && hashAt(shelf.content(resolve(dirname(shelf.content(file)), link)));
      if (link && !isThere(entry) && known.includes(linked)) symlinkSync(link, entry);
      writeAtomically.sync(shelf.content(file), bytes);
    }
  });
}
