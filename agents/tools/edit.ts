import { z } from 'zod';
import { diffView } from '../files/diff-view.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { findPassages, replacePassages } from '../files/replace.ts';
import { readText, writeText } from '../files/workspace-file.ts';
import { defineTool, ToolError } from '../harness/tool.ts';

export const editTool = defineTool({
  name: 'edit',
  input: z.object({ path: z.string(), old: z.string().min(1), new: z.string(), all: z.boolean().optional() }),
  access: ({ path }, { cwd }) => [{ kind: 'write', path: realPath(cwd, path) }],
  async run({ path, old, new: replacement, all }, { cwd, workspace }) {
    const file = realPath(cwd, path);
    const short = shortPath(workspace, file);
    const previous = await readText(file);
    if (!previous.isExact()) {
      throw new ToolError(
        `${short} has bytes that are not ${previous.encoding}, which an edit would change.`,
        'Use a command such as sed.',
      );
    }
    const passages = findPassages(previous.text, old);
    if (passages.length === 0)
      throw new ToolError(`The old text is not in ${short}.`, adviceForMiss(previous.text, old));
    if (passages.length > 1 && !all) {
      throw new ToolError(
        `The old text is in ${short} ${passages.length} times.`,
        'Include more of its surroundings, or set all.',
      );
    }
    const text = replacePassages(previous.text, passages, replacement);
    if (text === previous.text)
      throw new ToolError('The old and new texts are the same.', 'Give the text that you want.', 'invalid');
    writeText(file, text, previous);
    const places = passages.length > 1 ? ` in ${passages.length} places` : '';
    return { text: `Edited ${short}${places}.`, view: diffView(short, previous.text, text) };
  },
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
