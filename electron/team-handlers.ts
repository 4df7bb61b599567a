import type { Engine } from '../shared/engine-api.ts';
import type { TEAM_CALLS } from '../shared/teams/api.ts';
import type { Handlers } from './ipc.ts';

export function teamHandlers(engine: Engine): Pick<Handlers, keyof typeof TEAM_CALLS> {
  return {
    listTeams: (workspace) => engine.listTeams(workspace),
    inspectTeam: (workspace, document) => engine.inspectTeam(workspace, document),
    teamAsMarkdown: (workspace, document) => engine.teamAsMarkdown(workspace, document),
    estimateTeam: (workspace, name) => engine.estimateTeam(workspace, name),
    listTeamRuns: (workspace, name) => engine.listTeamRuns(workspace, name),
    listChecks: (workspace) => engine.listChecks(workspace),
    pauseTeam: (runId, teamId, paused) => engine.pauseTeam(runId, teamId, paused),
    async continueTeam(runId, target, options) {
      await engine.continueTeam(runId, target, options);
    },
  };
}
