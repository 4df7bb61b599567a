import { type Dirent, readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { messageOf, type Problem } from '../../shared/problems.ts';
import { errorCode } from '../files/real-path.ts';
import { type AgentPlace, isAgentFileName, type ScannedPlace } from './places.ts';

const DEEPEST = 6;
// File times are coarse, so a file that was changed just now could change again and look the same.
const SETTLED_MS = 50;

export interface Found<Place = AgentPlace> {
  place: Place;
  file: string;
  stamp: string;
}

export interface Scan<Place> {
  found: Found<Place>[];
  /** The links that were followed. */
  links: string[];
  problems: Problem[];
}

/** Differs whenever the file may have. Empty for one that is missing or out of reach. */
export function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return '';
    const isSettled = Date.now() - stats.ctimeMs > SETTLED_MS;
    return isSettled ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : `at ${performance.now()}`;
  } catch (error) {
    return errorCode(error) === 'ENOTDIR' ? '' : `failing ${performance.now()}`;
  }
}

/** The files in these places, in order of precedence. */
export function scanPlaces<Place extends ScannedPlace = AgentPlace>(places: Place[]): Scan<Place> {
  const scan: Scan<Place> = { found: [], links: [], problems: [] };
  for (const place of places) {
    const stamp = stampOf(place.path);
    if (stamp && place.extensions) scanFolder(place, place.path, scan, new Set(), 0);
    else if (stamp) scan.found.push({ place, file: place.path, stamp });
  }
  return scan;
}

function scanFolder<Place extends ScannedPlace>(
  place: Place,
  folder: string,
  scan: Scan<Place>,
  seen: Set<string>,
  depth: number,
): void {
  let entries: Dirent[];
  try {
    // A link may lead back to a folder above it.
    const { dev, ino } = statSync(folder, { bigint: true });
    if (seen.size === seen.add(`${dev} ${ino}`).size) return;
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const detail = errorCode(error) ?? messageOf(error);
    if (depth === 0 || !/^(ENOTDIR|ENOENT|ELOOP)$/.test(detail))
      scan.problems.push({ code: 'fileUnreadable', params: { file: folder, detail } });
    return;
  }
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const file = folder + sep + entry.name;
    const isAgent = isAgentFileName(place, entry.name);
    const mayEnter = place.recursive && depth < DEEPEST && !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name);
    if (entry.isSymbolicLink() && (isAgent || mayEnter)) scan.links.push(file);
    if (isAgent) scan.found.push({ place, file, stamp: stampOf(file) });
    else if (mayEnter) scanFolder(place, file, scan, seen, depth + 1);
  }
}
