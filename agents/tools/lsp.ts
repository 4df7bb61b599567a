import { z } from 'zod';
import { realPath } from '../files/real-path.ts';
import { defineTool } from '../harness/tool.ts';
import { findProgram, rootOf, survey } from '../lsp/survey.ts';
import type { Terms } from '../orchestrator/plan.ts';

const input = z.object({
  action: z.enum(['definition', 'references', 'symbols', 'hover', 'diagnostics', 'rename']),
  symbol: z.string().optional(),
  path: z.string().optional(),
  line: z.int().positive().optional(),
  to: z.string().optional(),
});
export type LspInput = z.infer<typeof input>;

/** A turn may make many agents. */
const served = new WeakSet<Terms>();

export const lspTool = defineTool({
  name: 'lsp',
  input,
  isOffered({ plan, workspace }) {
    const hasServer = (): boolean =>
      survey(workspace, plan.settings.lsp).some(({ kind, file }) =>
        findProgram(kind, rootOf(kind, file, workspace).root, plan.env),
      );
    return served.has(plan) || (hasServer() && served.add(plan).has(plan));
  },
  // Any file of the project may bear on the answer, so it waits for the reply's earlier edits.
  access: ({ path }, { cwd, workspace }) => [
    { kind: 'read', path: realPath(cwd, path || '.') },
    { kind: 'read', path: workspace },
  ],
  writesAnywhere: ({ action }) => action === 'rename',
  run: async (request, context) => (await import('../lsp/actions.ts')).runLsp(request, context),
});
