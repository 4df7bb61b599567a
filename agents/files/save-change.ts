import type { Caller } from '../harness/tool.ts';
import { noteEdit } from '../lsp/edits.ts';
import { markSeen, sighting } from './seen-files.ts';
import type { TextFile } from './text.ts';
import { writeText } from './workspace-file.ts';

/** Writes an agent's change to a text file, and tells those who keep track of such changes. */
export function saveChange(caller: Caller, path: string, text: string, previous?: TextFile): void {
  writeText(path, text, previous);
  // An edit of one passage tells the agent nothing of what others have changed elsewhere in the file.
  if (!previous?.text || sighting(caller, path, previous.text) === 'current') markSeen(caller, path, text);
  noteEdit(caller, path, previous?.text ?? '');
}
