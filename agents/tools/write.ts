import { existsSync } from 'node:fs';
import { z } from 'zod';
import { withLineEnds } from '../files/replace.ts';
import { sighting } from '../files/seen-files.ts';
import { readText } from '../files/workspace-file.ts';
import { ToolError } from '../harness/tool.ts';
import { defineFileChange } from './file-change.ts';

const input = z.object({ path: z.string(), content: z.string() });

export const writeTool = defineFileChange('write', input, async ({ content }, { path, short }, caller) => {
  const previous = existsSync(path) ? await readText(path) : undefined;
  const seen = previous?.text ? sighting(caller, path, previous.text) : 'current';
  if (seen !== 'current') {
    const cause =
      seen === 'never' ? `${short} exists, and you have not read it.` : `${short} has changed since you read it.`;
    throw new ToolError(cause, 'Read it first, so that nothing in it is lost.', 'refused');
  }
  return {
    previous,
    text: withLineEnds(content, previous?.text ?? ''),
    done: `${previous ? 'Overwrote' : 'Created'} ${short}.`,
  };
});
