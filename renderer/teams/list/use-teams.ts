import type { Problem } from '../../../shared/problems.ts';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { useDefinitionsRevision } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';

/** `teams` is absent until they have been read. They are read again when their files change. */
export function useTeams(workspace: string): { teams?: TeamEntry[]; problem?: Problem } {
  const { loaded, problem } = useLoaded(workspace, () => call('listTeams', workspace), useDefinitionsRevision());
  return { teams: loaded?.value, problem };
}
