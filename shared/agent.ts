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
  'lsp',
  'bash',
  'process',
  'webfetch',
  'websearch',
  'codesearch',
  'mcp',
  'todo',
  'memory',
  'ask',
  'task',
  'skill',
  'generate_agent',
  'generate_team',
  'browser',
  'computer',
] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

/** `*` in a list of tools does not give these. */
export const BY_NAME_ONLY: readonly string[] = ['browser', 'computer', 'generate_agent', 'generate_team'];

export const DEFAULT_AGENT = 'default';
/** These two lead a chat, and are nobody's subagent. */
export const takesJobs = (name: string): boolean => ![DEFAULT_AGENT, 'orchestrator'].includes(name.toLowerCase());

export type AgentFormat = 'cadre' | 'soloncode' | 'sub-agents' | 'claude' | 'qoder' | 'opencode' | 'copilot' | 'codex';

/** From the most rights to the fewest. */
export const RULE_ACTIONS = ['allow', 'ask', 'deny'] as const;
export type RuleAction = (typeof RULE_ACTIONS)[number];
/** `unsandboxed` is a command that nothing confines, `outside` a path beyond the workspace, and `fetch` a host or URL. */
export const RULE_SUBJECTS = ['command', 'unsandboxed', 'read', 'write', 'outside', 'fetch', 'mcp'] as const;

/** The last pattern that matches decides. It can only narrow: `allow` leaves the matter to Cadre's own checks. */
export interface RuleList {
  on: (typeof RULE_SUBJECTS)[number];
  patterns: { match: string; action: RuleAction }[];
}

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
  /** An import's model as its file has it. `model` is then the configured one that this names, if any. */
  writtenModel?: string;
  modelOptions?: Record<string, unknown>;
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
  /** Of several lists, the strictest decides. */
  rules?: RuleList[];
  /** They bind every agent below it: what an import's own tool holds all of its agents to. */
  delegateRules?: RuleList[];
  /** What would need approval is refused instead. */
  neverAsks?: boolean;
  /** Hosts that it may reach, besides those in the settings. */
  allowedHosts?: string[];
  skills?: string[];
  /** With either, it has these MCP servers and tools alone. */
  mcpServers?: string[];
  mcpTools?: string[];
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
  /** The definition of the same name that it replaces. */
  overrides?: AgentOrigin;
  /** Another tool's file that narrows this built-in agent. */
  adjustedBy?: string;
  warnings: Problem[];
  /** A broken file that was meant to replace it, perhaps to narrow it. It is not used until that is mended. */
  blockedBy?: Problem;
}

export type AgentOrigin = Pick<AgentDefinition, 'file' | 'source' | 'format'>;

/** A definition that was read, and is not in use. */
export interface InactiveAgent {
  definition: AgentDefinition;
  /** An import may not have a `reserved` name. */
  reason: 'off' | 'overridden' | 'reserved';
  /** For `off`: whether its own file says so, or the home's or the workspace's `disabledAgents`. */
  offIn?: 'file' | 'home' | 'workspace';
  overriddenBy?: AgentOrigin;
}

/** A file in an agents folder that gives no agent. */
interface BrokenAgentFile extends AgentOrigin {
  /** The name that it seems to define. */
  name: string;
  problem: Problem;
}

export interface AgentCatalog {
  /** Those in use: one for each name. */
  agents: AgentDefinition[];
  inactive: InactiveAgent[];
  broken: BrokenAgentFile[];
  /** One for each file or folder that could not be read. */
  problems: Problem[];
}
