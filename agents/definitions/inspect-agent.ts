import type { AgentDefinition } from '../../shared/agent.ts';
import type { Finding } from '../../shared/findings.ts';
import { problemOf } from '../../shared/problems.ts';
import { isInside } from '../files/real-path.ts';
import { parseAgentFile } from './agent-file.ts';
import type { Workspace } from './settings.ts';
import { splitAgent } from './trust.ts';

export interface Inspection {
  /** As a run would get it, less what waits for trust. Absent when there is an error. */
  definition?: AgentDefinition;
  findings: Finding[];
}

/** What `file` would give if it held `text`. */
export async function inspectAgent(
  _services: { env: NodeJS.ProcessEnv; home: string },
  workspace: Workspace,
  { file, text }: { file: string; text: string },
): Promise<Inspection> {
  const place = { file, line: 1, column: 1, path: [] };
  try {
    const read = parseAgentFile(file, text, isInside(workspace.path, file) ? 'workspace' : 'home');
    const definition = workspace.isTrusted() ? read : splitAgent(read).narrowed;
    return { definition, findings: definition.warnings.map((problem) => ({ ...place, severity: 'warning', problem })) };
  } catch (error) {
    return { findings: [{ ...place, severity: 'error', problem: problemOf(error) }] };
  }
}
