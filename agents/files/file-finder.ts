import { listFiles } from './ripgrep.ts';

const MATCHES = 30;
// Long enough to serve the key presses of one mention, short enough to show a new file.
const LISTING_LIFE_MS = 3000;

/** Completes `@file` mentions. */
export class FileFinder {
  #listing?: { workspace: string; files: Promise<string[]> };

  async find(workspace: string, query: string): Promise<string[]> {
    if (this.#listing?.workspace !== workspace) {
      this.#listing = { workspace, files: listFiles(workspace).then(({ lines }) => lines) };
      setTimeout(() => (this.#listing = undefined), LISTING_LIFE_MS).unref();
    }
    const wanted = query.toLowerCase();
    return (await this.#listing.files)
      .map((path) => ({ path, rank: rank(path.toLowerCase(), wanted) }))
      .filter((match) => match.rank < Infinity)
      .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length || (a.path < b.path ? -1 : 1))
      .slice(0, MATCHES)
      .map(({ path }) => path);
  }
}

function rank(path: string, query: string): number {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (name.startsWith(query)) return 0;
  if (name.includes(query)) return 1;
  if (path.includes(query)) return 2;
  let position = -1;
  for (const letter of query) {
    position = path.indexOf(letter, position + 1);
    if (position < 0) return Infinity;
  }
  return 3;
}
