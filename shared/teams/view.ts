import type { Problem } from '../problems.ts';
import type { InputValue, Team } from './schema.ts';

export interface StepResult {
  status: 'passed' | 'failed' | 'skipped' | 'stopped';
  /** An agent's report, or the end of a command's output. For a failure, the evidence. */
  output: string;
  outputs?: Record<string, unknown>;
  /** What it changed. */
  files?: string[];
  /** Where the user's own browser reaches a server. */
  url?: string;
  problem?: Problem;
}

export type TeamStatus = 'passed' | 'failed' | 'stopped';

export interface SendBack {
  from: string;
  to: string[];
  evidence: string;
}

export type TeamEvent =
  /** `agentId` is who waits for it, by the call `callId` if a model started it. A team inside another has `within`. */
  | {
      type: 'team.started';
      teamId: string;
      agentId: string;
      callId?: string;
      within?: { teamId: string; stepId: string };
      team: Team;
      input: string;
      inputs: Record<string, InputValue>;
    }
  /** It goes on after a pause, a stop, a failure or a crash. */
  | { type: 'team.resumed'; teamId: string }
  | { type: 'team.paused'; teamId: string }
  /** The user has made it the work of a new turn, so the run's own agent now waits for it. */
  | { type: 'team.takenUp'; teamId: string }
  /** `name`, `ms` and `cost` are for estimates. */
  | { type: 'team.ended'; teamId: string; status: TeamStatus; name: string; ms: number; cost?: number }
  | { type: 'step.started'; teamId: string; stepId: string }
  /** Who does a step, or one entry of its list. Commands, checks and approvals have an agent too, with no model. */
  | { type: 'step.staffed'; teamId: string; stepId: string; entry: number; agentId?: string; innerTeamId?: string }
  | { type: 'step.entryEnded'; teamId: string; stepId: string; entry: number; key: string; result: StepResult }
  | { type: 'step.ended'; teamId: string; stepId: string; result: StepResult }
  /** These steps will run again. With `afresh`, new agents do them. */
  | { type: 'step.reset'; teamId: string; stepIds: string[]; sendBacks?: SendBack[]; afresh?: true };

export const isTeamEvent = (event: { type: string }): event is TeamEvent => /^(team|step)\./.test(event.type);

/** Under which a step asks whether it may run again, before it has an agent to ask for it. */
export const callOfStep = (teamId: string, stepId: string): string => `${teamId}/${stepId}`;

export interface StepEntry {
  agentId?: string;
  innerTeamId?: string;
  /** When it was last given its job. */
  seq: number;
  /** The step goes on after its failure, so what this had finished stays done. */
  isKept?: true;
  /** `key` stands for the item of the list that the result is for. */
  ended?: { key: string; result: StepResult };
}

export interface StepView {
  status: 'pending' | 'running' | StepResult['status'];
  /** How many times it has begun from its start. */
  attempt: number;
  /** The `seq` at which the current attempt began. */
  attemptSeq: number;
  startedAt?: number;
  endedAt?: number;
  result?: StepResult;
  /** One, or one for each item of its list. */
  entries: StepEntry[];
  /** Every agent that has worked on it, in any attempt. */
  agentIds: string[];
  /** Whether anyone has ever been given its job. */
  wasStaffed: boolean;
  /** What it has changed, in all its attempts. */
  files: string[];
  /** The failures that were sent back to it, and that it has yet to answer. */
  feedback: SendBack[];
  /** How many times its own failure has been sent back. */
  sentBack: number;
}

export interface TeamView {
  id: string;
  /** When it was started, or last taken up. */
  seq: number;
  agentId: string;
  callId?: string;
  within?: { teamId: string; stepId: string };
  team: Team;
  input: string;
  inputs: Record<string, InputValue>;
  /** While it is paused, the steps under way finish and no other starts. */
  status: 'running' | 'paused' | 'interrupted' | TeamStatus;
  startedAt: number;
  endedAt?: number;
  steps: Record<string, StepView>;
  sendBacks: SendBack[];
}
