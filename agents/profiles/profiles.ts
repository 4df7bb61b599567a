import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PLAIN_NAME } from '../../shared/logins.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { FileDifference, Profile } from '../../shared/profiles/api.ts';
import { bytesAt, copyProfile, differences, filesOf } from './files.ts';
import { Versions } from './history/versions.ts';
import {
  findProfile,
  folderOf,
  isThere,
  namesIn,
  profileNames,
  profilesFolder,
  readState,
  sameName,
  Shelf,
} from './layout.ts';
import { moveProfile, renameInUse, SET_ASIDE, switchTo } from './switching.ts';
import { TEST_FOLDERS, testNames } from './tests/library.ts';

export function requirePlainName(name: string): void {
  if (!PLAIN_NAME.test(name) || /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name))
    throw new ProblemError('profileBadName', { name });
}

function requireFreeName(home: string, name: string, own?: string): void {
  requirePlainName(name);
  const taken = [...profileNames(home), ...namesIn(profilesFolder(home))].filter((other) => other !== own);
  if (taken.some((other) => sameName(other, name))) throw new ProblemError('profileExists', { name });
}

export function listProfiles(home: string): Profile[] {
  const { inUse } = readState(home);
  return profileNames(home).map((name) => {
    const folder = folderOf(home, name);
    const count = (part: string, pattern: RegExp): number =>
      namesIn(new Shelf(home, name).content(join(home, part))).filter((file) => pattern.test(file)).length;
    return {
      name,
      folder,
      inUse: name === inUse,
      agents: count('agents', /^(?!\.|readme\.md$).*\.md$/i),
      teams: count('teams', /^[^.].*(\.ya?ml|-team\.md)$/i),
      tests: testNames(folder).length,
      setAside: namesIn(folder).flatMap((entry) => (entry.startsWith(SET_ASIDE) ? join(folder, entry) : [])),
    };
  });
}

/** A copy has the tests and baselines too, so it is measured against the original. */
export function createProfile(home: string, name: string, { from, empty }: { from?: string; empty?: boolean }): void {
  requireFreeName(home, name);
  const source = findProfile(home, from);
  const draft = join(profilesFolder(home), '.new');
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  if (!empty) {
    copyProfile(home, source, draft);
    for (const part of TEST_FOLDERS.filter((each) => isThere(join(folderOf(home, source), each))))
      cpSync(join(folderOf(home, source), part), join(draft, part), { recursive: true, dereference: true });
  }
  renameSync(draft, folderOf(home, name));
}

export const switchProfile = (home: string, name: string): void => switchTo(home, findProfile(home, name));

export function renameProfile(home: string, name: string, to: string): void {
  const from = findProfile(home, name);
  requireFreeName(home, to, from);
  if (from === readState(home).inUse) renameInUse(home, to);
  else moveProfile(home, from, to);
}

export function removeProfile(home: string, given: string): string {
  const name = findProfile(home, given);
  if (name === readState(home).inUse) throw new ProblemError('profileInUse', { name });
  mkdirSync(join(home, 'deleted'), { recursive: true });
  const kept = join(mkdtempSync(join(home, 'deleted', 'profile-')), name);
  renameSync(folderOf(home, name), kept);
  // They would otherwise apply to the next profile of that name.
  new Versions(home).reassign(name, undefined);
  return kept;
}

export function compareProfiles(home: string, one: string, other: string): Promise<FileDifference[]> {
  const [before, after] = [filesOf(home, findProfile(home, one)), filesOf(home, findProfile(home, other))];
  const read = (file?: string): Buffer | undefined => (file === undefined ? undefined : bytesAt(file));
  const paths = [...new Set([...before.keys(), ...after.keys()])].sort();
  return differences(paths.map((path) => ({ path, before: read(before.get(path)), after: read(after.get(path)) })));
}
