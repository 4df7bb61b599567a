import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

const MAX_LINKS = 40;
// Absolute, with no empty, `.` or `..` part.
const TIDY = /^(\/(?!\.\.?(\/|$))[^/]+)+$/;

export const errorCode = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;

/** Where `path` leads from `cwd`, with `~` and every link resolved, whether or not it exists yet. */
export function realPath(cwd: string, path: string): string {
  const expanded = path.replace(/^~(?=$|[/\\])/, () => homedir());
  return follow(resolve(cwd, expanded), MAX_LINKS);
}

function follow(path: string, linksLeft: number): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(path) === path || linksLeft === 0) throw error;
  }
  const folder = follow(dirname(path), linksLeft);
  const last = join(folder, basename(path));
  // Writing to a dangling link creates its target, so the target is what counts.
  const dangling = lstatSync(last, { throwIfNoEntry: false })?.isSymbolicLink();
  return dangling ? follow(resolve(folder, readlinkSync(last)), linksLeft - 1) : last;
}

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  return routeInside(folder, path) !== undefined;
}

/** Relative, with forward slashes, when inside `folder`; otherwise as it is. */
export function shortPath(folder: string, path: string): string {
  const route = routeInside(folder, path);
  return route === undefined ? path : route.replaceAll(sep, '/') || '.';
}

function routeInside(folder: string, path: string): string | undefined {
  // A call asks this dozens of times, and `relative` first tidies both again.
  if (sep === '/' && TIDY.test(folder) && TIDY.test(path))
    return `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
  const route = relative(folder, path);
  return route === '..' || route.startsWith(`..${sep}`) || isAbsolute(route) ? undefined : route;
}
