import { z } from 'zod';
import type { Ability } from './abilities.ts';
import type { AgentDefinition } from './agent.ts';
import type { Finding } from './findings.ts';
import type { Problem } from './problems.ts';
import { type Autonomy, autonomySchema } from './settings.ts';

const path = z.string();

/** `name` picks one agent of a file that holds several. */
export const agentTextSchema = z.strictObject({ file: path, text: z.string(), name: z.string().optional() });
export type AgentText = z.infer<typeof agentTextSchema>;

const draftRequestSchema = z.strictObject({
  words: z.string().trim().min(1),
  /** The file to refine. Without it, a new one is written. */
  current: z.string().optional(),
  /** What was asked before, oldest first. */
  earlier: z.array(z.string()).optional(),
});
export type DraftRequest = z.infer<typeof draftRequestSchema>;

export interface AgentDraft {
  text: string;
  /** What the model says that it did. */
  note: string;
}

export interface AgentPreview {
  /** As a run would get it. Absent when there is an error. */
  definition?: AgentDefinition;
  findings: Finding[];
  abilities: Ability[];
}

/** Sent with every request of the agent's. */
export interface PromptCost {
  prompt: number;
  tools: number;
}

export interface Renamed {
  /** Where the agent's file now is. */
  file: string;
  /** The teams and agents that followed. */
  changed: string[];
  /** One for each that could not. */
  problems: Problem[];
}

const renamingSchema = z.strictObject({ file: path, from: z.string().min(1), to: z.string().min(1) });
export type Renaming = z.infer<typeof renamingSchema>;

const switchSchema = z.strictObject({ name: z.string(), enabled: z.boolean(), where: z.enum(['home', 'workspace']) });

export const AGENT_EDITOR_CALLS = {
  previewAgent: z.tuple([path, agentTextSchema, autonomySchema.optional()]),
  priceAgent: z.tuple([path, agentTextSchema]),
  copyAgent: z.tuple([path, agentTextSchema]),
  switchAgent: z.tuple([path, switchSchema]),
  followRename: z.tuple([path, renamingSchema]),
  /** The second names the request, for `cancelDraft`. */
  draftAgent: z.tuple([path, z.string(), draftRequestSchema]),
  cancelDraft: z.tuple([z.string()]),
};

export interface AgentEditorApi {
  previewAgent(workspace: string, agent: AgentText, autonomy?: Autonomy): Promise<AgentPreview>;
  /** Nothing when the text gives no agent. */
  priceAgent(workspace: string, agent: AgentText): Promise<PromptCost | undefined>;
  /** The text of a Cadre file with the rights that an imported agent has now. */
  copyAgent(workspace: string, agent: AgentText): Promise<string>;
  switchAgent(workspace: string, choice: z.infer<typeof switchSchema>): Promise<void>;
  /** For an agent that was saved under a new name: its file, the teams and other agents' `delegates` follow. */
  followRename(workspace: string, renaming: Renaming): Promise<Renamed>;
  draftAgent(workspace: string, request: DraftRequest, signal: AbortSignal): Promise<AgentDraft>;
}
