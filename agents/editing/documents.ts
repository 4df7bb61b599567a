import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { DefinitionDocument, DocumentApi } from '../../shared/documents.ts';
import { MAX_DEFINITION_BYTES } from '../../shared/limits.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { CADRE_FOLDER, workspaceFolder } from '../definitions/home.ts';
import type { Homes } from '../definitions/places.ts';
import { createFile } from '../files/overwrite.ts';
import { errorCode, isInside, realPath } from '../files/real-path.ts';
import { decodeText } from '../files/text.ts';
import { keeping } from '../profiles/history/keeping.ts';
import { withEndsOf, withPlainEnds } from './line-ends.ts';
import { type DocumentPlace, documentPlaces, holds } from './places.ts';
import { watchPlaces } from './watch.ts';

const LONGEST_STEM = 50;

/** Letters and digits of any script, which no file system reads as a path or a device. */
export function slugOf(name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['new'];
  const stem = Array.from(words.join('-')).slice(0, LONGEST_STEM).join('');
  return /^(con|prn|aux|nul|com\d|lpt\d|readme)$/.test(stem) ? `${stem}-1` : stem;
}

function readBytes(file: string): Buffer | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('not a file');
    if (stats.size <= MAX_DEFINITION_BYTES) return readFileSync(file);
  } catch (error) {
    throw new ProblemError('fileUnreadable', { file, detail: errorCode(error) ?? messageOf(error) });
  }
  throw new ProblemError('fileTooLarge', { file, megabytes: MAX_DEFINITION_BYTES / 1e6 });
}

const versionOf = (bytes: Buffer | undefined): string | undefined => bytes && hash('sha256', bytes);

function writing(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new ProblemError('documentUnwritable', { file, detail: errorCode(error) ?? messageOf(error) });
  }
}

async function save({ file, text, version }: Parameters<DocumentApi['saveDocument']>[1]): Promise<DefinitionDocument> {
  const { default: writeAtomically } = await import('write-file-atomic');
  const old = readBytes(file);
  const form = await decodeText(old ?? Buffer.alloc(0));
  const plain = withPlainEnds(text);
  // Nothing is awaited between this look and the write.
  if (versionOf(old) !== version || versionOf(readBytes(file)) !== version) {
    throw new ProblemError('documentChanged', { file });
  }
  if (version && withPlainEnds(form.text) === plain) return { file, text: plain, version };

  const bytes = form.isExact() ? form.encode(withEndsOf(form.text, plain)) : undefined;
  if (!bytes) throw new ProblemError('documentEncoding', { file, encoding: form.encoding });
  if (bytes.length > MAX_DEFINITION_BYTES) {
    throw new ProblemError('fileTooLarge', { file, megabytes: MAX_DEFINITION_BYTES / 1e6 });
  }
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically.sync(file, bytes);
  });
  return { file, text: plain, version: hash('sha256', bytes) };
}

export function createDocuments(homes: Homes): DocumentApi {
  const { home } = homes;
  const placesOf = (workspace: string): DocumentPlace[] => documentPlaces(homes, workspaceFolder(workspace));

  function placeOf(workspace: string, file: string): DocumentPlace {
    const place = resolve(file) === file ? placesOf(workspace).find((one) => holds(one, file)) : undefined;
    if (!place) throw new ProblemError('notADocument', { file });
    return place;
  }

  /** A repository could hold a link from its agents folder to any file of the user's. */
  function checkWritable(workspace: string, file: string): void {
    const place = placeOf(workspace, file);
    if (place.source === 'builtin') throw new ProblemError('documentBuiltIn', { file });
    const [folder, target] = [realPath('/', place.folder), realPath('/', file)];
    const stays = place.source === 'home' || isInside(workspaceFolder(workspace), target);
    if (!stays || !holds({ ...place, folder }, target)) throw new ProblemError('documentLinked', { file, target });
  }

  async function changing<T>(workspace: string, file: string, change: () => T | Promise<T>): Promise<T> {
    checkWritable(workspace, file);
    return keeping(home, [file], change);
  }

  const keptCopy = (file: string): string => join(home, 'deleted', hash('sha256', file));

  return {
    async readDocument(workspace, file) {
      placeOf(workspace, file);
      const bytes = readBytes(file);
      return bytes && { file, text: withPlainEnds((await decodeText(bytes)).text), version: hash('sha256', bytes) };
    },

    async newDocumentFile(workspace, kind, place, name) {
      const folder = join(place === 'home' ? home : join(workspaceFolder(workspace), CADRE_FOLDER), kind);
      for (let count = 1; ; count++) {
        const file = join(folder, `${slugOf(name)}${count > 1 ? `-${count}` : ''}.${kind === 'teams' ? 'yaml' : 'md'}`);
        if (!lstatSync(file, { throwIfNoEntry: false })) return file;
      }
    },

    async saveDocument(workspace, document) {
      return changing(workspace, document.file, () => save(document));
    },

    deleteDocument: (workspace, file) =>
      changing(workspace, file, () => {
        if (!existsSync(file)) return;
        writing(file, () => {
          const bytes = readFileSync(file);
          rmSync(keptCopy(file), { force: true });
          createFile(keptCopy(file), bytes);
          rmSync(file);
        });
      }),

    restoreDocument: (workspace, file) =>
      changing(workspace, file, () => {
        if (existsSync(file)) throw new ProblemError('documentInTheWay', { file });
        writing(file, () => {
          createFile(file, readFileSync(keptCopy(file)));
          rmSync(keptCopy(file));
        });
      }),

    watchDocuments: (workspace, onChange) => watchPlaces(placesOf(workspace), onChange),
  };
}
