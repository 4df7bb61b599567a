import { statSync } from 'node:fs';
import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol/node';
import type { ToolResult } from '../../shared/results.ts';
import { diffView } from '../files/diff-view.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { saveChange } from '../files/save-change.ts';
import { readText, writeText } from '../files/workspace-file.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { pathOf } from './connection.ts';

const MOST_NAMED = 30;

function editsByFile({ changes = {}, documentChanges = [] }: WorkspaceEdit): Map<string, TextEdit[]> {
  const listed = documentChanges.map((change): [string, TextEdit[]] => {
    if (!('textDocument' in change))
      throw new ToolError('This rename would also move files.', 'Do it with commands and edits.');
    return [change.textDocument.uri, change.edits.filter((edit) => 'newText' in edit)];
  });
  const all = listed.length > 0 ? listed : Object.entries(changes);
  const grouped = Map.groupBy(all, ([uri]) => realPath('/', pathOf(uri)));
  return new Map([...grouped].map(([path, entries]) => [path, entries.flatMap(([, edits]) => edits)]));
}

/** Nothing if an edit's place does not hold `name`, as when the server's index is older than the file. */
function applied(text: string, edits: TextEdit[], name: string): string | undefined {
  const starts = [0, ...[...text.matchAll(/\r\n|\r|\n/g)].map(({ index, 0: end }) => index + end.length)];
  const offset = ({ line, character }: TextEdit['range']['start']): number => (starts[line] ?? text.length) + character;
  const spans = edits.map(({ range, newText }) => ({ from: offset(range.start), to: offset(range.end), newText }));
  // Two paths may lead to one file, and some servers tell of a place twice.
  const distinct = [...new Map(spans.map((span) => [JSON.stringify(span), span])).values()];
  if (distinct.some(({ from, to }) => to > from && !text.slice(from, to).includes(name))) return undefined;
  return distinct
    .toSorted((a, b) => a.from - b.from)
    .reduceRight((result, { from, to, newText }) => result.slice(0, from) + newText + result.slice(to), text);
}

/** Makes all of a rename's edits, or none. `askedAt` is when the server was last level with the disk. */
export function applyRename(
  context: ToolContext,
  edit: WorkspaceEdit,
  name: string,
  askedAt: number,
): Promise<ToolResult> {
  const files = editsByFile(edit);
  if (files.size === 0) throw new ToolError('The server found nothing to rename there.', 'Use edit.');
  return context.writing([...files.keys()], async () => {
    const changes = [];
    for (const [path, edits] of [...files].toSorted(([a], [b]) => a.localeCompare(b))) {
      const short = shortPath(context.workspace, path);
      if (statSync(path).ctimeMs > askedAt + 1)
        throw new ToolError(`${short} changed meanwhile, so nothing was renamed.`, 'Make the call again.');
      const previous = await readText(path);
      // The server reads most files itself, as UTF-8, and may count a byte-order mark as a column.
      const isShifted = edits.some(({ range }) => range.start.line === 0) && previous.encode('')?.length !== 0;
      if (previous.encoding !== 'UTF-8' || isShifted)
        throw new ToolError(`${short} is not in plain UTF-8, so nothing was renamed.`, 'Use edit.');
      const text = applied(previous.text, edits, name);
      if (text === undefined)
        throw new ToolError(`The server would change other text in ${short}, so nothing was renamed.`, 'Use edit.');
      changes.push({ path, short, previous, text, count: edits.length });
    }
    const written = [];
    try {
      for (const change of changes) {
        saveChange(context, change.path, change.text, change.previous);
        written.push(change);
      }
    } catch (error) {
      for (const { path, previous } of written) writeText(path, previous.text, previous);
      throw error;
    }
    const named = changes.slice(0, MOST_NAMED).map(({ short, count }) => `${short} (${count})`);
    const [first, ...others] = changes.map(({ short, previous, text }) => diffView(short, previous.text, text));
    return {
      text: `Renamed in ${changes.length === 1 ? 'one file' : `${changes.length} files`}: ${named.join(', ')}${changes.length > MOST_NAMED ? ', …' : '.'}`,
      view: first && { ...first, others },
    };
  });
}
