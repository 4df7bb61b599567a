import type { AgentDefinition } from '../../../shared/agent.ts';
import type { AgentCreated } from '../../../shared/events.ts';
import type { Step } from '../../../shared/teams/schema.ts';
import type { StepEntry, StepView } from '../../../shared/teams/view.ts';
import type { Crew } from '../../orchestrator/crew.ts';
import { boundBy, createAgent, requireUsable } from '../../orchestrator/roster.ts';
import type { Stage } from '../../orchestrator/stage.ts';
import type { Words } from '../words.ts';
import type { Conductor } from './conductor.ts';
import { fill, type Scope } from './values.ts';

/** One step of a team that is under way. */
export interface StepWork {
  stage: Stage;
  crew: Crew;
  conductor: Conductor;
  words: Words;
  teamId: string;
  step: Step;
  signal: AbortSignal;
}

/** A step's work, or with `forEach` that for one item. `scope` and `state` are as they were when it began. */
export interface StepJob extends StepWork {
  entry: number;
  scope: Scope;
  state: StepView;
}

/** Its entry, if it was given its job in this attempt and so has only to go on. */
export function begunEntry({ state, entry }: StepJob): StepEntry | undefined {
  const own = state.entries[entry];
  return own && own.seq > state.attemptSeq ? own : undefined;
}

export function staff({ stage, teamId, step, entry }: StepJob, who: Pick<StepEntry, 'agentId' | 'innerTeamId'>): void {
  stage.journal.record({ type: 'step.staffed', teamId, stepId: step.id, entry, ...who });
}

/** A new agent for a step. The step can narrow where that agent writes, but never widen it. */
export function hire({ stage, step, scope, teamId }: StepJob, chosen: AgentDefinition): AgentCreated {
  const filled = (text: string): string => fill(text, scope);
  const env = Object.entries({ ...scope.view.team.env, ...step.env }).map(([name, value]) => [name, filled(value)]);
  const workingDir = step.workingDir === undefined ? undefined : filled(step.workingDir);
  const writes = step.writes?.flatMap((glob) => filled(glob).split('\n'));
  const wanted: AgentDefinition = {
    ...chosen,
    model: step.model ?? chosen.model,
    maxTurns: step.maxTurns ?? chosen.maxTurns,
    isolation: step.isolation ?? chosen.isolation,
    env: env.length > 0 ? { ...chosen.env, ...Object.fromEntries(env) } : chosen.env,
    workingDir: workingDir ?? chosen.workingDir,
    writes: writes ?? chosen.writes,
  };
  const isMoved = writes !== undefined || workingDir !== undefined;
  const definition =
    isMoved || step.readOnly
      ? boundBy({ ...chosen, readOnly: chosen.readOnly || step.readOnly === true }, wanted)
      : wanted;
  requireUsable(definition, stage.run.workspace);
  return createAgent(stage, definition, {
    parent: stage.journal.agents.get(scope.view.agentId),
    idFrom: step.id,
    within: { teamId, stepId: step.id },
  });
}
