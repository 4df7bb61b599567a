import type { Orchestrator } from '../orchestrator/orchestrator.ts';
import type { Services } from '../orchestrator/run.ts';
import type { Bell } from './bell.ts';

/** What all the parts that keep tasks share. */
export interface Office extends Services {
  orchestrator: Orchestrator;
  bell: Bell;
  applyRetention(): Promise<unknown>;
}
