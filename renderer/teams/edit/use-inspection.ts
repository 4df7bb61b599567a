import { useEffect, useRef, useState } from 'react';
import { problemOf } from '../../../shared/problems.ts';
import type { TeamInspection } from '../../../shared/teams/api.ts';
import { useDefinitionsRevision } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useRights } from '../../state/rights.ts';

const PAUSE_MS = 120;

/** Never rejects: a failure to inspect is a finding too. */
const inspect = (workspace: string, file: string, text: string): Promise<TeamInspection> =>
  call('inspectTeam', workspace, { file, text }).catch((error: unknown) => ({
    findings: [{ file, line: 1, column: 1, path: [], severity: 'error', problem: problemOf(error) }],
  }));

export const canRun = ({ team, findings }: TeamInspection): boolean =>
  team !== undefined && findings.every(({ severity }) => severity !== 'error');

/** The latest answer, which stays while the next is on its way. */
export function useInspection(workspace: string, file: string, text: string): TeamInspection | undefined {
  const revision = useDefinitionsRevision();
  const [inspection, setInspection] = useState<TeamInspection>();
  const trusted = useRights(({ trust }) => trust?.trusted);
  const answered = useRef(false);
  useEffect(() => {
    let wanted = true;
    async function ask(): Promise<void> {
      const found = await inspect(workspace, file, text);
      answered.current = true;
      if (wanted) setInspection(found);
    }
    const timer = setTimeout(() => void ask(), answered.current ? PAUSE_MS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [workspace, file, text, revision, trusted]);
  return inspection;
}
