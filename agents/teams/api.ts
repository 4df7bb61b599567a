import type { TeamApi } from '../../shared/teams/api.ts';
import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';

export function createTeams(_services: Services, _orchestrator: Orchestrator): TeamApi {
  return {} as TeamApi;
}
