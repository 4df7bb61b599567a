import { z } from 'zod';
import { ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { fitImage, isImagePath } from '../files/images.ts';
import { realPath, shortPath } from '../files/real-path.ts';
import { markSeen } from '../files/seen-files.ts';
import { readBytes, readText } from '../files/workspace-file.ts';
import { roomFor } from '../harness/bounded-output.ts';
import { defineTool, type ToolContext, ToolError } from '../harness/tool.ts';

export const readTool = defineTool({
  name: 'read',
  repeatable: true,
  input: z.object({ path: z.string(), offset: z.int().nonnegative().optional(), limit: z.int().positive().optional() }),
  access: ({ path }, { cwd }) => [{ kind: 'read', path: realPath(cwd, path) }],
  async run({ path, offset, limit = Infinity }, context) {
    const file = realPath(context.cwd, path);
    if (isImagePath(file)) return readImage(file, context);

    const { text, encoding } = await readText(file);
    markSeen(context, file, text);
    const lines = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
    const total = lines.length;
    const from = offset || 1;
    if (from > Math.max(total, 1)) throw new ToolError(`The file has only ${total} lines.`, 'Use a smaller offset.');

    const shown = fitting(lines.slice(from - 1, from - 1 + limit), roomFor(context));
    const to = from - 1 + shown.length;
    const rest = to < total ? ` Read on with offset ${to + 1}.` : '';
    const note = shown.length < total ? `\n[Lines ${from}-${to} of ${total}.${rest}]` : '';
    const guess = encoding.startsWith('UTF') ? '' : `\n[Not UTF-8; read as ${encoding}, which is a guess.]`;
    return {
      text: total === 0 ? '[The file is empty.]' : shown.join('\n') + note + guess,
      view: { kind: 'file', path: shortPath(context.workspace, file), from, to, total },
    };
  },
});

/** As many whole lines as fit, and at least one. */
function fitting(lines: string[], room: number): string[] {
  let left = room;
  const over = lines.findIndex((line) => (left -= Buffer.byteLength(line) + 1) < 0);
  return over < 0 ? lines : lines.slice(0, Math.max(over, 1));
}

async function readImage(file: string, context: ToolContext): Promise<ToolResult> {
  const picture = await fitImage(readBytes(file)).catch((error: unknown) => {
    throw error instanceof ProblemError
      ? new ToolError(`${file} is not a valid image.`, 'Check how it was made.')
      : error;
  });
  return { text: `The image ${shortPath(context.workspace, file)}.`, images: [context.saveImage(picture)] };
}
