import { descriptionOf } from '../../../shared/agent-description.ts';
import { useApp } from '../../state/app.ts';
import { useDefinitionsRevision } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { useTeams } from '../list/use-teams.ts';
import { asMap, asText, type Sketch } from '../sketch.ts';

/** What a step can name. */
export type Names = Record<'agent' | 'check' | 'team', { name: string; description?: string }[]>;

export function useNames(workspace: string, file: string, { fields }: Sketch): Names {
  const revision = useDefinitionsRevision();
  const agents = useApp((app) => app.catalog.agents);
  const language = useApp((app) => app.preferences.spoken);
  const { teams = [] } = useTeams(workspace);
  const checks = useLoaded(workspace, () => call('listChecks', workspace), revision).loaded?.value ?? [];
  const members = Object.entries(asMap(fields.agents))
    .filter(([name]) => !agents.some((agent) => agent.name === name))
    .map(([name, member]) => ({ name, description: asText(asMap(member).description) }));
  return {
    agent: [
      ...members,
      ...agents
        .filter(({ hidden }) => !hidden)
        .map((agent) => ({ name: agent.name, description: descriptionOf(agent, language) })),
    ],
    check: checks.map((name) => ({ name })),
    team: teams.filter((team) => team.file !== file),
  };
}
