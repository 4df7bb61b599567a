import { useEffect, useState } from 'react';
import { problemOf } from '../../../shared/problems.ts';
import type { TeamInspection } from '../../../shared/teams/api.ts';
import { useDefinitionsRevision } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';

const PAUSE_MS = 120;

/** Never rejects: a failure to inspect is a finding too. */
export const inspect = (workspace: string, file: string, text: string): Promise<TeamInspection> =>
  call('inspectTeam', workspace, { file, text }).catch((error: unknown) => ({
    findings: [{ file, line: 1, column: 1, path: [], severity: 'error', problem: problemOf(error) }],
  }));

export const canRun = ({ team, findings }: TeamInspection): boolean =>
  team !== undefined && findings.every(({ severity }) => severity !== 'error');

/** The latest answer, which stays while the next is on its way. */
export function useInspection(workspace: string, file: string, text: string): TeamInspection | undefined {
  const revision = useDefinitionsRevision();
  const [inspection, setInspection] = useState<TeamInspection>();
  const isFirst = inspection === undefined;
  useEffect(() => {
    let wanted = true;
    const ask = (): void => void inspect(workspace, file, text).then((found) => wanted && setInspection(found));
    const timer = setTimeout(ask, isFirst ? 0 : PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
    // oxlint-disable-next-line react/exhaustive-deps -- The first answer is no reason to ask again.
  }, [workspace, file, text, revision]);
  return inspection;
}
