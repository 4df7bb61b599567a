import { basename, dirname, join } from 'node:path';
import type { Problem } from '../../shared/problems.ts';
import { nameKey } from '../definitions/catalog.ts';
import { isInside } from '../files/real-path.ts';
import type { Guide } from './guide.ts';
import { INSTRUCTION_FILES } from './places.ts';
import { isFile, type Sources } from './sources.ts';

// A dependency's instructions are not the user's. A tool's own folder has been read already.
const NOT_THE_PROJECT = /(^|\/)(node_modules|\.git)(\/|$)|^\.(cadre|claude|codex|opencode|qoder|soloncode)(\/|$)/;

/** The guides of a workspace, as they were when a turn began. */
export class Knowledge {
  /** With those that are overridden. */
  readonly all: Guide[];
  readonly guides: Guide[];
  /** Why there is no guide of this name, or why the one that there is was not meant. */
  readonly broken: ReadonlyMap<string, Problem>;
  readonly sources: Sources;
  /** Where skills keep files that agents may read and run, wherever that is. */
  readonly skillFolders: string[];
  /** What a sandbox has to show for that. A folder of skills stands for all in it, since each mount costs time. */
  readonly skillMounts: string[];
  readonly barsTools: boolean;
  readonly #byPath: Guide[];
  readonly #nested = new Map<string, Promise<Guide[]>>();

  constructor(all: Guide[], broken: ReadonlyMap<string, Problem>, sources: Sources) {
    this.all = all;
    this.guides = all.filter(({ overriddenBy }) => !overriddenBy);
    this.broken = broken;
    this.sources = sources;
    this.skillFolders = this.guides.flatMap(({ folder, source }) =>
      folder && source !== 'builtin' && !isInside(folder, sources.homes.home) ? [folder] : [],
    );
    const shelf = join(sources.homes.home, 'skills');
    const outside = this.skillFolders.filter(
      (folder) => isInside(shelf, folder) || !isInside(sources.workspace.path, folder),
    );
    const shelfOf = (folder: string): string => (basename(dirname(folder)) === 'skills' ? dirname(folder) : folder);
    this.skillMounts = [...new Set(outside.map((folder) => (isInside(shelf, folder) ? shelf : shelfOf(folder))))];
    this.barsTools = this.guides.some(({ barred }) => barred);
    this.#byPath = this.guides.filter(({ covers }) => covers);
  }

  find(name: string): Guide | undefined {
    const key = nameKey(name);
    return this.guides.find((guide) => guide.kind !== 'instructions' && nameKey(guide.name) === key);
  }

  /** What applies to a file or folder, given relative to the workspace: the instructions on the way to it, then rules. */
  async forPath(path: string): Promise<Guide[]> {
    const folders: string[] = [];
    for (let folder = path; folder !== '.'; folder = dirname(folder)) folders.unshift(folder);
    const nested = await Promise.all(folders.map((folder) => this.instructionsIn(folder)));
    return [...nested.flat(), ...this.#byPath.filter(({ covers }) => covers?.(path))];
  }

  instructionsIn(folder: string): Promise<Guide[]> {
    const guides = this.#nested.get(folder) ?? this.#readInstructionsIn(folder);
    this.#nested.set(folder, guides);
    return guides;
  }

  async #readInstructionsIn(folder: string): Promise<Guide[]> {
    const { sources } = this;
    const path = join(sources.workspace.path, folder);
    // Looking into a file throws, which is slow.
    if (NOT_THE_PROJECT.test(folder) || isFile(path)) return [];
    const guides: Guide[] = [];
    for (const file of INSTRUCTION_FILES.map((name) => join(path, name)).filter(isFile)) {
      const origin = { file, source: 'workspace' } as const;
      const guide = sources.mayUse(origin, 'link', file) && (await sources.instructions(origin));
      if (guide) guides.push({ ...guide, apply: 'globs', globs: [`${folder}/**`] });
    }
    return guides;
  }
}
