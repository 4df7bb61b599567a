import { useEffect, useMemo, useState } from 'react';
import type { AgentPreview, AgentText, PromptCost } from '../../shared/agent-editor.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Problem } from '../../shared/problems.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useRights } from '../state/rights.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { folderName } from '../state/workspace.ts';

const TYPING_MS = 200;

export interface Preview extends Partial<AgentPreview> {
  cost?: PromptCost;
  /** Why there is none. */
  problem?: Problem;
}

/** Beside the file itself, its whole path is only in the way. */
function withShortPath(finding: Finding): Finding {
  const { code, params } = finding.problem;
  if (params?.['file'] !== finding.file) return finding;
  return { ...finding, problem: { code, params: { ...params, file: folderName(finding.file) } } };
}

/** What the engine makes of the text. The last answer stays up while the typing goes on. */
export function usePreview(workspace: string, agent: AgentText): Preview {
  const { file, text, name } = agent;
  const autonomy = useApp((app) => app.preferences.autonomy);
  const trusted = useRights(({ trust }) => trust?.trusted);
  const [settled, setSettled] = useState({ text, revision: 0 });
  useEffect(() => {
    const timer = setTimeout(() => setSettled(({ revision }) => ({ text, revision: revision + 1 })), TYPING_MS);
    return () => clearTimeout(timer);
  }, [text, file, autonomy, trusted]);

  const asked = { file, name, text: settled.text };
  const { loaded, problem } = useLoaded(name, () => call('previewAgent', workspace, asked, autonomy), settled.revision);
  const cost = useLoaded(name, () => call('priceAgent', workspace, asked), settled.revision).loaded?.value;
  const findings = useMemo(() => loaded?.value.findings.map(withShortPath), [loaded]);
  return { ...loaded?.value, findings, cost, problem };
}
