import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { PLAIN_NAME } from '../../shared/logins.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { errorCode, isInside } from '../files/real-path.ts';

/** What a switch moves. Those of the profile in use are in the home itself; the others' are parked in their folders. */
export const PARTS = ['settings.jsonc', 'agents', 'teams'];

const FIRST_PROFILE = 'default';
const MOST_LINKS = 40;

export const profilesFolder = (home: string): string => join(home, 'profiles');
export const historyFolder = (home: string): string => join(home, 'history');
export const folderOf = (home: string, profile: string): string => join(profilesFolder(home), profile);
export const stateFile = (home: string): string => join(profilesFolder(home), '.state.json');

/** Some file systems ignore case. */
export const isInProfiles = (home: string, path: string): boolean =>
  [profilesFolder(home), historyFolder(home)].some((folder) => isInside(folder.toLowerCase(), path.toLowerCase()));

const plainName = z.string().regex(PLAIN_NAME);
const stateSchema = z.object({
  inUse: plainName,
  /** Tells a reader that there was a switch, even there and back. */
  switches: z.int(),
  /** Work on the profile in use that has begun, and that whoever comes next must finish. */
  pending: z.object({ step: z.enum(['park', 'bring', 'rename']), to: plainName }).optional(),
});
export type State = z.infer<typeof stateSchema>;

export const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export function readState(home: string): State {
  const file = stateFile(home);
  try {
    if (isThere(file)) return stateSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (error) {
    if (errorCode(error) !== 'ENOTDIR')
      throw new ProblemError('profileStateBroken', { file, detail: errorCode(error) ?? 'JSON' });
  }
  return { inUse: FIRST_PROFILE, switches: 0 };
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(errorCode(error) ?? '')) return [];
    throw new ProblemError('fileUnreadable', { file: folder, detail: errorCode(error) ?? messageOf(error) });
  }
}

export function profileNames(home: string): string[] {
  const folders = namesIn(profilesFolder(home)).filter(
    (name) => PLAIN_NAME.test(name) && !lstatSync(folderOf(home, name)).isFile(),
  );
  return [...new Set([readState(home).inUse, ...folders])].sort();
}

/** Some file systems ignore case, so names do too. */
export const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** The profile's name as it is spelt on disk. With none given, that of the one in use. */
export function findProfile(home: string, name = readState(home).inUse): string {
  const names = profileNames(home);
  const found = names.find((each) => each === name) ?? names.find((each) => sameName(each, name));
  if (!found) throw new ProblemError('profileMissing', { name, names: names.join(', ') });
  return found;
}

export const isOfProfile = (home: string, path: string): boolean =>
  PARTS.some((part) => isInside(join(home, part), path));

/** Finds a profile's files by the paths that they have while it is in use. Any other path stands for itself. */
export class Shelf {
  readonly #home: string;
  readonly #root: string;

  constructor(home: string, profile?: string) {
    this.#home = home;
    this.#root = profile === undefined || profile === readState(home).inUse ? home : folderOf(home, profile);
  }

  /** Where the entry is, which may be a link. */
  entry(path: string): string {
    return this.#stored(join(this.#follow(dirname(path), MOST_LINKS), basename(path)));
  }

  /** Where its content is. A parked link is relative to the place that it came from. */
  content(path: string): string {
    return this.#stored(this.#follow(path, MOST_LINKS));
  }

  #stored(path: string): string {
    return isOfProfile(this.#home, path) ? join(this.#root, relative(this.#home, path)) : path;
  }

  #follow(path: string, linksLeft: number): string {
    if (dirname(path) === path) return path;
    const folder = this.#follow(dirname(path), linksLeft);
    const here = join(folder, basename(path));
    const link = linkAt(this.#stored(here));
    return link === undefined || linksLeft === 0 ? here : this.#follow(resolve(folder, link), linksLeft - 1);
  }
}

export function linkAt(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    // A file is in the way.
    return undefined;
  }
}
