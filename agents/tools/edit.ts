import { z } from 'zod';
import { findPassages, replacePassages } from '../files/replace.ts';
import { readText } from '../files/workspace-file.ts';
import { ToolError } from '../harness/tool.ts';
import { defineFileChange } from './file-change.ts';

const input = z.object({ path: z.string(), old: z.string().min(1), new: z.string(), all: z.boolean().optional() });

export const editTool = defineFileChange('edit', input, async ({ old, new: replacement, all }, { path, short }) => {
  const previous = await readText(path);
  if (!previous.isExact()) {
    throw new ToolError(
      `${short} has bytes that are not ${previous.encoding}, which an edit would change.`,
      'Use a command such as sed.',
    );
  }
  const passages = findPassages(previous.text, old);
  if (passages.length === 0) throw new ToolError(`The old text is not in ${short}.`, adviceForMiss(previous.text, old));
  if (passages.length > 1 && !all) {
    throw new ToolError(
      `The old text is in ${short} ${passages.length} times.`,
      'Include more of its surroundings, or set all.',
    );
  }
  const text = replacePassages(previous.text, passages, replacement);
  if (text === previous.text)
    throw new ToolError('The old and new texts are the same.', 'Give the text that you want.', 'invalid');
  return { previous, text, done: `Edited ${short}${passages.length > 1 ? ` in ${passages.length} places` : ''}.` };
});

/** Most misses are a matter of indentation, and showing the real lines saves a read. */
function adviceForMiss(text: string, old: string): string {
  const wanted = old
    .trim()
    .split('\n')
    .map((line) => line.trim());
  const lines = text.split(/\r?\n/);
  const start = lines.findIndex((_, at) => wanted.every((line, offset) => lines[at + offset]?.trim() === line));
  if (start < 0) return 'Read the file again, and copy the text exactly.';
  return `Only the spacing differs. From line ${start + 1} the file has:\n${lines.slice(start, start + wanted.length).join('\n')}`;
}
