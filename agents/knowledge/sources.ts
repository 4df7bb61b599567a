import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Trust } from '../../shared/engine-api.ts';
import type { Finding } from '../../shared/findings.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { readDefinitionFile } from '../definitions/definition-file.ts';
import { mayInclude, pathIn } from '../definitions/imports/references.ts';
import type { Homes } from '../definitions/places.ts';
import type { Workspace } from '../definitions/settings.ts';
import { positionAt, START } from '../definitions/syntax/parsed.ts';
import { isInside, realPath, shortPath } from '../files/real-path.ts';
import { existing } from '../harness/sandbox/mounts.ts';
import type { Guide, Passage } from './guide.ts';

const DEEPEST_IMPORT = 4;
const MOST_IMPORTS = 50;
const MOST_LINES = 200;
const LONGEST_PASSAGE = 60_000;
// Code is matched only to be passed over. After a Latin letter `@` is part of an address.
const IMPORT = /^ *(```|~~~)[^]*?(?:^ *\1|$(?![^]))|`[^`\n]*`|(?<![\w.@/\\])@((?:\\ |[^\s`，。；：、）])+)/gm;

type Origin = Pick<Guide, 'file' | 'source'>;

/** Opens the files that guides are made of, and keeps what is wrong with them and what waits for trust. */
export class Sources {
  readonly findings: Finding[] = [];
  readonly waiting: Trust['waiting'] = [];
  readonly homes: Homes;
  readonly workspace: Workspace;

  constructor(homes: Homes, workspace: Workspace) {
    this.homes = homes;
    this.workspace = workspace;
  }

  note(file: string, severity: Finding['severity'], problem: Problem, position = START): void {
    this.findings.push({ file, ...position, path: [], severity, problem });
  }

  /** Whether `from` may bring in `path`. What a workspace's file takes from beyond it could be a secret. */
  mayUse(from: Origin, field: string, path: string, position = START): boolean {
    if (from.source !== 'workspace') return true;
    const { path: root } = this.workspace;
    const { home } = this.homes;
    const value = existing(path) ?? path;
    const isPrivate = isInside(join(root, '.git'), value) || (isInside(root, home) && isInside(home, value));
    if (mayInclude(root, path) && !isPrivate) return true;
    const { file } = from;
    // Agents may edit these files, so even with trust they must be no way to a key.
    if (isFile(value) && !/\.(mdc?|markdown)$/i.test(value)) {
      this.note(file, 'warning', { code: 'guideOutOfReach', params: { file, path: value } }, position);
      return false;
    }
    this.waiting.push({ file, field, value });
    if (this.workspace.isTrusted()) return true;
    this.note(file, 'warning', { code: 'guideNeedsTrust', params: { file, path: value } }, position);
    return false;
  }

  async read(file: string): Promise<string | undefined> {
    try {
      const text = await readDefinitionFile(file);
      if (!text?.includes('\0')) return text?.replace(/\r\n?/g, '\n');
      this.note(file, 'error', { code: 'guideNotText', params: { file } });
    } catch (error) {
      this.note(file, 'error', problemOf(error));
    }
    return undefined;
  }

  /** `AGENTS.md` or one of its kind. */
  async instructions(origin: Origin): Promise<Guide | undefined> {
    const { file } = origin;
    const text = await this.read(file);
    if (text === undefined) return undefined;
    const name = shortPath(this.workspace.path, file);
    const passages = await this.withImports(origin, text, true);
    return {
      kind: 'instructions',
      name,
      description: '',
      ...origin,
      apply: 'always',
      forUser: false,
      forModel: false,
      passages,
    };
  }

  passage(file: string, written: string): Passage {
    const label = shortPath(this.workspace.path, file);
    const text = written.trim();
    if (text.length <= LONGEST_PASSAGE) return { file, label, text };
    const start = text.slice(0, LONGEST_PASSAGE).toWellFormed();
    this.note(file, 'warning', { code: 'guideCut', params: { file, characters: LONGEST_PASSAGE } });
    return { file, label, text: `${start}\n[Cut here. The rest is in the file.]` };
  }

  /** A file's text, then that of each file that it names with `@`. Nearer imports come first, so depth is by the shortest way. */
  async withImports(origin: Origin, text: string, isAlways: boolean): Promise<Passage[]> {
    const passages: Passage[] = [];
    const seen = new Set(text.includes('@') ? [existing(origin.file)] : []);
    const queue = [{ file: origin.file, text, depth: 0 }];
    for (const { file, text: own, depth } of queue) {
      const imports = this.#importsIn(file, own);
      const lines = own.trimEnd().split('\n').length;
      if (isAlways && lines > MOST_LINES)
        this.note(
          file,
          'warning',
          { code: 'instructionsLong', params: { file, lines, most: MOST_LINES } },
          { line: MOST_LINES + 1, column: 1 },
        );
      // A file that only points to others has nothing to say.
      if (imports.reduce((rest, { written }) => rest.replace(`@${written}`, ''), own).trim())
        passages.push({ ...this.passage(file, own), ...(depth > 0 && { isImport: true }) });
      for (const { written, path, offset } of imports) {
        const position = positionAt(own, offset);
        if (seen.has(existing(path))) continue;
        if (depth === DEEPEST_IMPORT || queue.length > MOST_IMPORTS) {
          const params = { path: written, deepest: DEEPEST_IMPORT, most: MOST_IMPORTS };
          this.note(file, 'warning', { code: 'importTooDeep', params }, position);
        } else if (this.mayUse({ file, source: origin.source }, `@${written}`, path, position)) {
          seen.add(existing(path));
          const imported = await this.read(path);
          if (imported) queue.push({ file: path, text: imported, depth: depth + 1 });
        }
      }
    }
    return passages;
  }

  /** What names no file, such as `@types/node`, is plain text. */
  #importsIn(file: string, text: string): { written: string; path: string; offset: number }[] {
    if (!text.includes('@')) return [];
    const folder = dirname(realPath('/', file));
    return [...text.matchAll(IMPORT).take(5000)].flatMap(({ 2: name, index: offset }) => {
      if (!name || name.length > 500) return [];
      const written = name.replace(/[.,;:!?)\]*"']+$/, '');
      const path = pathIn(folder, written.replaceAll('\\ ', ' '), this.homes.env);
      if (isFile(path)) return [{ written, path, offset }];
      if (/\.mdc?$/i.test(written))
        this.note(file, 'warning', { code: 'agentReferenceMissing', params: { path } }, positionAt(text, offset));
      return [];
    });
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // Too long for a path, or leading through a file.
    return false;
  }
}
