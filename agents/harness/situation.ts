import type { AgentDefinition } from '../../shared/agent.ts';
import type { Access, ApprovalReason } from '../../shared/requests.ts';
import type { Autonomy, CommandRules } from '../../shared/settings.ts';
import { ALLOW, type Decision, deny } from './decision.ts';

/** All that a decision depends on. Paths are real. */
export interface Situation {
  autonomy: Autonomy;
  agent: Pick<
    AgentDefinition,
    'readOnly' | 'writes' | 'workingDir' | 'browser' | 'login' | 'rules' | 'neverAsks' | 'mcpServers' | 'mcpTools'
  >;
  workspace: string;
  /** The user's folder, if `workspace` is a copy of it. */
  original?: string;
  cwd: string;
  home: string;
  /** The folder that holds the scratch folders of this run's agents. */
  scratch: string;
  /** Where git's files and those that define agents really are, since any of them may be a link. */
  protectedPaths: readonly string[];
  /** They may be read, though they lie outside the workspace. */
  skillFolders?: readonly string[];
  allowedHosts: readonly string[];
  /** The agent's own, and those in the settings. */
  rules: CommandRules;
  /** Whether commands will be confined. */
  sandboxed: boolean;
  /** Whether `auto` may run commands unconfined. */
  allowUnsandboxed: boolean;
  /** Whether the user has agreed beforehand to desktop control of a page on their own desktop. */
  allowDesktop?: boolean;
  /** Whether the user has said "always" to this in this workspace. */
  isGranted(access: Access): boolean;
  /** Another agent, at work now, that owns this path of the workspace. */
  ownerOf(path: string): string | undefined;
}

/** Asks at every level, unless the user has granted it for good. */
export function ask(access: Access, reason: ApprovalReason, situation: Situation, detail?: string): Decision {
  return situation.isGranted(access) ? ALLOW : { verdict: 'ask', reason, canRemember: true, detail };
}

/** Past the workspace only `ask` has a user to turn to. `auto` gets what was granted beforehand, and `suggest` nothing. */
export function beyond({ autonomy }: Situation, question: Decision, what: string): Decision {
  if (autonomy === 'ask' || (autonomy === 'auto' && question.verdict === 'allow')) return question;
  return deny(
    `${what} is not allowed at the autonomy level ${autonomy}.`,
    'Do without it, or tell the user what you need and why.',
  );
}
