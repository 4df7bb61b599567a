import { join } from 'node:path';
import type { z } from 'zod';
import type { ToolName } from '../../shared/agent.ts';
import type { DiffView } from '../../shared/results.ts';
import { CADRE_FOLDER, MCP_FILE } from '../definitions/home.ts';
import { diffView } from '../files/diff-view.ts';
import { isInside, realPath, shortPath } from '../files/real-path.ts';
import { saveChange } from '../files/save-change.ts';
import type { TextFile } from '../files/text.ts';
import type { Caller, Tool } from '../harness/tool.ts';

export interface Change {
  /** Absent for a new file. */
  previous?: TextFile;
  text: string;
  /** What the model is told once it is made. */
  done: string;
}

/** The home also holds scratch folders and copies of the workspace, which are no configuration. */
const isCadresFile = (path: string, { workspace, home }: Caller): boolean =>
  isInside(join(workspace, CADRE_FOLDER), path) ||
  path === join(workspace, MCP_FILE) ||
  (isInside(home, path) && !/^(scratch|copies)\//.test(shortPath(home, path)));

/** A tool that changes one text file. `plan` works the change out, so that it can be shown without being made. */
export function defineFileChange<Input extends { path: string }>(
  name: ToolName,
  input: z.ZodType<Input>,
  plan: (input: Input, file: { path: string; short: string }, caller: Caller) => Promise<Change>,
): Tool<Input> {
  async function planned(request: Input, caller: Caller): Promise<Change & { path: string; view: DiffView }> {
    const path = realPath(caller.cwd, request.path);
    const short = shortPath(caller.workspace, path);
    const change = await plan(request, { path, short }, caller);
    if (isCadresFile(path, caller))
      await (await import('../knowledge/vet-config.ts')).vetConfig(path, change.text, change.previous?.text, caller);
    return { ...change, path, view: diffView(short, change.previous?.text, change.text) };
  }
  return {
    name,
    input,
    access: ({ path }, { cwd }) => [{ kind: 'write', path: realPath(cwd, path) }],
    preview: async (request, caller) => (await planned(request, caller)).view,
    async run(request, context) {
      const { path, previous, text, done, view } = await planned(request, context);
      saveChange(context, path, text, previous);
      return { text: done, view };
    },
  };
}
