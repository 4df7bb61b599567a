import type { Problem } from './problems.ts';
import type { BrowserLevel } from './requests.ts';

import type { CommandRules } from './settings.ts';

export const TOOL_NAMES = [
  'read',
  'write',
  'edit',
  'list',
  'glob',
  'grep',
  'bash',
  'process',
  'todo',
  'ask',
  'task',
  'browser',
  'computer',
] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

export type AgentFormat = 'cadre' | 'soloncode' | 'sub-agents' | 'claude' | 'qoder' | 'opencode' | 'copilot' | 'codex';

export interface AgentDefinition {
  name: string;
  description: string;
  instructions: string;
  /** What it does not handle. */
  notFor?: string;
  /** Absent for Cadre's own. */
  format?: AgentFormat;
  /** It runs when named, but no agent is told of it. */
  hidden?: boolean;
  /** The only agents that it may delegate to; `*` stands for any characters. */
  delegates?: string[];
  source: 'builtin' | 'home' | 'workspace';
  file: string;
  /** A model's name, or a role such as `vision`. */
  model?: string;
  /** What is left once `*`, `disallowedTools` and `readOnly` have been applied. */
  tools: ToolName[];
  readOnly: boolean;
  maxTurns?: number;
  /** At its step limit it may choose to go on. */
  autoRethink?: boolean;
  /** How many of the chat's latest messages it is given as a subagent. */
  sessionWindowSize?: number;
  /** Its history is compacted past this many messages, or tokens. */
  summaryWindowSize?: number;
  summaryWindowToken?: number;
  permissions?: CommandRules;
  workingDir?: string;
  /** Globs, relative to the workspace, outside which it cannot write. */
  writes?: string[];
  browser: BrowserLevel;
  /** The saved login that its browser starts with. */
  login?: string;
  /** Added to the environment of its commands. */
  env?: Record<string, string>;
  /** Works in a copy of the workspace, which is merged when it finishes. */
  isolation?: 'worktree';
  warnings: Problem[];
  /** A broken file that was meant to replace it, perhaps to narrow it. It is not used until that is mended. */
  blockedBy?: Problem;
}

export interface AgentCatalog {
  agents: AgentDefinition[];
  /** One for each file that could not be read. */
  problems: Problem[];
}
