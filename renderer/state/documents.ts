import type { KeyboardEvent } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { DefinitionDocument } from '../../shared/documents.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { call, IS_MAC } from './main-process.ts';

const MOST_UNDONE = 200;
const PAUSE_MS = 1000;

/** An agent or team file in an editor. */
export interface OpenDocument {
  workspace: string;
  file: string;
  text: string;
  /** What `text` began as. Absent for a file that does not exist yet. */
  saved?: DefinitionDocument;
  /** The file changed under unsaved text. With no `theirs`, it was deleted. */
  conflict?: { theirs?: DefinitionDocument };
  past: string[];
  future: string[];
  /** Why it could not be read or saved. */
  problem?: Problem;
}

export const isDirty = (open: OpenDocument | undefined): boolean =>
  open !== undefined && open.text !== open.saved?.text;

/** By file. Unsaved text outlives a restart. */
export const useDocuments = create<Record<string, OpenDocument>>()(
  persist(() => ({}), {
    name: 'documents',
    storage: createJSONStorage(() => ({
      getItem: (name) => localStorage.getItem(name),
      removeItem: (name) => localStorage.removeItem(name),
      setItem(name, value) {
        try {
          localStorage.setItem(name, value);
        } catch {
          // Full storage must not stop the typing. The text is still in memory.
        }
      },
    })),
    partialize: (documents: Record<string, OpenDocument>) =>
      Object.fromEntries(
        Object.values(documents)
          .filter(isDirty)
          .map(({ workspace, file, text, saved }) => [file, { workspace, file, text, saved, past: [], future: [] }]),
      ),
  }),
);

/** Goes up whenever an agent or team file may have changed. Pass it to `useLoaded`. */
export const useDefinitionsRevision = create<number>(() => 0);

export const useDocument = (file: string | undefined): OpenDocument | undefined =>
  useDocuments((documents) => (file === undefined ? undefined : documents[file]));

const read = (file: string): OpenDocument | undefined => useDocuments.getState()[file];

function change(file: string, fields: (open: OpenDocument) => Partial<OpenDocument>): void {
  const open = read(file);
  if (open) useDocuments.setState({ [file]: { ...open, ...fields(open) } });
}

const withText = (open: OpenDocument, text: string): Partial<OpenDocument> =>
  text === open.text ? {} : { text, past: [...open.past, open.text].slice(-MOST_UNDONE), future: [] };

/** Forgets it, with any unsaved text. */
export function closeDocument(file: string): void {
  useDocuments.setState(({ [file]: _closed, ...others }) => others, true);
}

/** For a file that has been renamed on disk. Its unsaved text and its undo history go with it. */
export function moveDocument(open: OpenDocument, file: string): void {
  const now = read(open.file) ?? open;
  closeDocument(open.file);
  useDocuments.setState({ [file]: { ...now, file, saved: now.saved && { ...now.saved, file }, conflict: undefined } });
}

/** A file that is not written until it is saved. */
export function createDocument(workspace: string, file: string, text: string): void {
  useDocuments.setState({ [file]: { workspace, file, text, past: [], future: [] } });
}

let turns: Promise<unknown> = Promise.resolve();

/** One at a time, or a reading made during a save would look like somebody else's change. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = turns.then(work);
  turns = result.catch(() => undefined);
  return result;
}

async function load(workspace: string, file: string): Promise<void> {
  const theirs = await call('readDocument', workspace, file);
  const open = read(file);
  if (!open) {
    if (theirs) useDocuments.setState({ [file]: { workspace, ...theirs, saved: theirs, past: [], future: [] } });
  } else if (theirs?.version === open.saved?.version) {
    if (open.conflict) change(file, () => ({ conflict: undefined }));
  } else if (isDirty(open) && theirs?.text !== open.text) change(file, () => ({ conflict: { theirs } }));
  else if (theirs) change(file, () => ({ ...withText(open, theirs.text), saved: theirs, conflict: undefined }));
  else closeDocument(file);
}

/** Reads the file, and keeps any unsaved text that it has. One that does not exist stays absent from the store. */
export function openDocument(workspace: string, file: string): Promise<void> {
  // A file of the home may have been opened from another workspace.
  if (read(file)?.workspace !== workspace) change(file, () => ({ workspace, problem: undefined }));
  return inTurn(() => load(workspace, file));
}

/** A clean document follows its file. One with unsaved text gets a `conflict`. */
export async function refreshDocuments(): Promise<void> {
  useDefinitionsRevision.setState((revision) => revision + 1, true);
  for (const { workspace, file } of Object.values(useDocuments.getState())) {
    await inTurn(async () => read(file) && load(workspace, file)).catch((error: unknown) =>
      change(file, () => ({ problem: problemOf(error) })),
    );
  }
}

let latest: { file: string; group: string; at: number } | undefined;

/** Edits of one `group`, such as the typing in one field, are undone together until a pause. */
export function editDocument(file: string, text: string, group?: string): void {
  const goesOn = latest?.file === file && latest.group === group && Date.now() - latest.at < PAUSE_MS;
  latest = group === undefined ? undefined : { file, group, at: Date.now() };
  change(file, (open) => ({ ...(goesOn ? { text } : withText(open, text)), problem: undefined }));
}

export function undoEdit(file: string): void {
  latest = undefined;
  change(file, ({ text, past, future }) =>
    past.length > 0 ? { text: past.at(-1), past: past.slice(0, -1), future: [...future, text] } : {},
  );
}

export function redoEdit(file: string): void {
  latest = undefined;
  change(file, ({ text, past, future }) =>
    future.length > 0 ? { text: future.at(-1), past: [...past, text], future: future.slice(0, -1) } : {},
  );
}

/** Goes back to the saved text, as a step that can be undone. */
export const revertDocument = (file: string): void =>
  change(file, (open) => (open.saved ? withText(open, open.saved.text) : {}));

/** Whichever text is not chosen is one undo away. */
export function resolveConflict(file: string, keep: 'mine' | 'theirs'): void {
  const theirs = read(file)?.conflict?.theirs;
  latest = undefined;
  if (keep === 'theirs' && !theirs) return closeDocument(file);
  change(file, (open) => ({
    ...(theirs && (keep === 'theirs' ? withText(open, theirs.text) : { past: [...open.past, theirs.text] })),
    saved: theirs,
    conflict: undefined,
    problem: undefined,
  }));
}

/**
 * Resolves to whether it was saved; if not, the document has a `conflict` or a `problem`. With a `target`, which must
 * not exist, the document moves there and `file` is left as it was.
 */
export const saveDocument = (file: string, target = file): Promise<boolean> =>
  inTurn(async () => {
    const open = read(file);
    if (!open || (open.conflict && target === file)) return false;
    const version = target === file ? open.saved?.version : undefined;
    try {
      const saved = await call('saveDocument', open.workspace, { file: target, text: open.text, version });
      const now = read(file) ?? open;
      latest = undefined;
      useDocuments.setState({ [target]: { ...now, file: target, saved, conflict: undefined, problem: undefined } });
      if (target !== file) closeDocument(file);
      return true;
    } catch (error) {
      const problem = problemOf(error);
      if (problem.code === 'documentChanged' && target === file) await load(open.workspace, file);
      else change(file, () => ({ problem }));
      return false;
    }
  });

/** For `onKeyDown` of the element around a document's views, so that they share one undo history. */
export function handleDocumentKey(event: KeyboardEvent, file: string, save: () => void): void {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === 's') save();
  else if (key === 'y' || (key === 'z' && event.shiftKey)) redoEdit(file);
  else if (key === 'z') undoEdit(file);
  else return;
  event.preventDefault();
}
