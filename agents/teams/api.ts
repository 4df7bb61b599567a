import type { TeamApi } from '../../shared/teams/api.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';
import { estimateFrom } from './estimate.ts';
import type { TeamFiles } from './team-files.ts';

export function createTeams(services: Services, orchestrator: Orchestrator): TeamApi {
  const { store } = services;
  // Most launches never read a team.
  async function filesOf(workspace: string): Promise<TeamFiles> {
    const { TeamFiles } = await import('./team-files.ts');
    return new TeamFiles(services, workspaceFolder(workspace));
  }
  return {
    listTeams: async (workspace) => (await filesOf(workspace)).list(),
    inspectTeam: async (workspace, document) => (await filesOf(workspace)).inspect(document),
    teamAsMarkdown: async (workspace, document) => (await filesOf(workspace)).asMarkdown(document),
    estimateTeam: async (workspace, name) => estimateFrom(store.teams.passes(workspaceFolder(workspace), name)),
    listTeamRuns: async (workspace, name) => store.teams.starts(workspaceFolder(workspace), name),
    pauseTeam: (runId, teamId, paused) => orchestrator.pauseTeam(runId, teamId, paused),
    continueTeam: (runId, target, options) => orchestrator.continueTeam(runId, target, options),
  };
}
