import { createHash } from 'node:crypto';
import type { Version } from '../../shared/undo.ts';
import { batches } from './pace.ts';
import type { Repository } from './repository.ts';

export const ABSENT: Version = 'absent';
export const UNHELD: Version = 'unheld';

export const MODES = { file: '100644', program: '100755', link: '120000' };

export const hasContent = (version: Version): boolean => version !== ABSENT && version !== UNHELD;
export const modeOf = (version: Version): string => version.slice(0, 6);
export const idOf = (version: Version): string => version.slice(7);
export const isPlainFile = (version: Version): boolean => hasContent(version) && modeOf(version) !== MODES.link;

/** As a line of a tree, for `Repository.treeOf`. */
export const entryOf = (version: Version): string | undefined =>
  hasContent(version) ? `${modeOf(version)} blob ${idOf(version)}` : undefined;

export function versionOf(mode: string, bytes: Buffer): Version {
  return `${mode} ${createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')}`;
}

/** The contents behind versions: those in the repository, and those seen since and not yet saved. */
export class Contents {
  readonly repository: Repository;
  readonly #unsaved = new Map<string, Buffer>();

  constructor(repository: Repository) {
    this.repository = repository;
  }

  add(version: Version, bytes: Buffer | undefined): Version {
    if (bytes) this.#unsaved.set(idOf(version), bytes);
    return version;
  }

  async save(versions: Version[]): Promise<void> {
    const blobs = [...new Set(versions.map(idOf))].flatMap((id) => this.#unsaved.get(id) ?? []);
    for (const batch of batches(blobs, 500)) {
      const input = Buffer.concat(batch.flatMap((bytes) => [Buffer.from(`blob\ndata ${bytes.length}\n`), bytes]));
      await this.repository.git(['fast-import', '--quiet'], { input });
    }
  }

  /** A version with no content reads as empty. */
  async read(versions: Version[]): Promise<(version: Version) => Buffer> {
    const ids = [...new Set(versions.filter(hasContent).map(idOf))].filter((id) => !this.#unsaved.has(id));
    const found = new Map<string, Buffer>();
    if (ids.length > 0) {
      const output = await this.repository.git(['cat-file', '--batch=%(objectsize)'], { input: `${ids.join('\n')}\n` });
      let position = 0;
      for (const id of ids) {
        const start = output.indexOf('\n', position) + 1;
        const size = Number(output.toString('latin1', position, start));
        if (Number.isNaN(size)) throw new Error(`the stored content ${id} is missing`);
        found.set(id, output.subarray(start, start + size));
        position = start + size + 1;
      }
    }
    return (version) => this.#unsaved.get(idOf(version)) ?? found.get(idOf(version)) ?? Buffer.alloc(0);
  }
}
