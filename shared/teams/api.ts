import { z } from 'zod';
import type { Turn, TurnOptions } from '../engine-api.ts';
import type { Finding } from '../findings.ts';
import { autonomySchema } from '../settings.ts';
import type { Team } from './schema.ts';

export const teamChoiceSchema = z.strictObject({
  /** A team's name, or the path of its file. */
  name: z.string(),
  /** A text is converted to the input's type. */
  inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])).optional(),
});
export type TeamChoice = z.infer<typeof teamChoiceSchema>;

export interface TeamEntry extends Pick<Team, 'name' | 'description' | 'file' | 'source' | 'inputs'> {
  format: 'yaml' | 'markdown';
  steps: number;
  /** Whether a step refers to the message. */
  usesTask: boolean;
  /** Whether it cannot be read. Its other problems are found by inspecting it. */
  broken: boolean;
}

export interface TeamInspection {
  /** Absent when the file's form is wrong. With an error among the findings it can be drawn, but not run. */
  team?: Team;
  /** For a Markdown file: the same team in YAML, which the findings' paths refer to. */
  yaml?: string;
  findings: Finding[];
}

/** From the latest runs of a team of that name in the workspace that passed. Dollars are absent if a price was unknown. */
export interface TeamEstimate {
  runs: number;
  medianMs: number;
  dollars?: { least: number; median: number; most: number };
}

const id = z.string();
const path = z.string();
const document = z.strictObject({ file: path, text: z.string() });

export const TEAM_CALLS = {
  listTeams: z.tuple([path]),
  inspectTeam: z.tuple([path, document]),
  teamAsMarkdown: z.tuple([path, document]),
  estimateTeam: z.tuple([path, z.string()]),
  listTeamRuns: z.tuple([path, z.string()]),
  listChecks: z.tuple([path]),
  pauseTeam: z.tuple([id, id, z.boolean()]),
  continueTeam: z.tuple([
    id,
    z.strictObject({ teamId: id, from: id.optional() }),
    z.strictObject({ autonomy: autonomySchema }),
  ]),
};

/** A team is started like any turn, with the option `team`. The message is its `{{input}}`. */
export interface TeamApi {
  listTeams(workspace: string): Promise<TeamEntry[]>;
  /** What `file` would give if it held `text`. */
  inspectTeam(workspace: string, document: { file: string; text: string }): Promise<TeamInspection>;
  /** The team in the Markdown form, which holds agents and their order only. `dropped` names the steps left out. */
  teamAsMarkdown(
    workspace: string,
    document: { file: string; text: string },
  ): Promise<{ text: string; dropped: string[] }>;
  estimateTeam(workspace: string, name: string): Promise<TeamEstimate | undefined>;
  /** The runs in which a team of that name was started, latest first. */
  listTeamRuns(workspace: string, name: string): Promise<{ runId: string; teamId: string; at: number }[]>;
  pauseTeam(runId: string, teamId: string, paused: boolean): void;
  /**
   * A new turn that does the steps that have not passed. With `from`, that step and all that depend on it run again;
   * undo the target `{ kind: 'steps' }` first to start them from the files that they first found.
   */
  continueTeam(runId: string, target: { teamId: string; from?: string }, options?: TurnOptions): Promise<Turn>;
}
