import { join } from 'node:path';
import { isInside } from '../files/real-path.ts';
import {
  folderOf,
  historyFolder,
  isThere,
  linkAt,
  namesIn,
  PARTS,
  profileNames,
  profilesFolder,
  Shelf,
} from './layout.ts';

/** What of the profiles and their history lies outside the home, as in a repository of dotfiles. */
export function linkedByProfiles(home: string): string[] {
  if (!isThere(profilesFolder(home))) return [];
  const paths = profileNames(home).flatMap((profile) => {
    const shelf = new Shelf(home, profile);
    const own = folderOf(home, profile);
    const parts = [...PARTS.map((part) => join(home, part)), join(own, 'tests'), join(own, 'baselines')];
    const linksIn = (part: string): string[] => {
      const folder = shelf.content(part);
      return namesIn(folder).flatMap((name) => (linkAt(join(folder, name)) === undefined ? [] : join(part, name)));
    };
    const shared = [profilesFolder(home), historyFolder(home)];
    return [...shared, own, ...parts, ...parts.flatMap(linksIn)].map((path) => shelf.content(path));
  });
  return [...new Set(paths)].filter((path) => !isInside(home, path));
}
