import { z } from 'zod';
import type { Ability } from './abilities.ts';
import type { Step } from './teams/schema.ts';

/** What a tool call will touch. Tools declare it; the harness decides. Paths are real and absolute. */
export type Access =
  | { kind: 'read'; path: string }
  /** With `check`, Cadre itself composes the file, from a browser session. */
  | { kind: 'write'; path: string; check?: true }
  /** With `unsandboxed`, it asks to run outside the sandbox. With `server`, it starts that MCP or language server. */
  | { kind: 'command'; command: string; unsandboxed?: boolean; server?: string }
  /** From inside the sandbox: a host on the network, a port on this machine's loopback, a device. */
  | { kind: 'host'; host: string }
  | { kind: 'port'; port: number }
  | { kind: 'device'; path: string }
  /** Calls that name the same lock take turns, in all runs on one workspace. */
  | { kind: 'lock'; name: string }
  /** Looking at a web page, or acting on it as `detail` describes. */
  | { kind: 'page'; host: string; level: BrowserLevel; detail?: string; script?: true }
  /** Filling a site's password field, or running a script beside one. `detail` never holds the password. */
  | { kind: 'password'; host: string; detail?: string }
  /** All that a local page loads from, so that it takes one question. */
  | { kind: 'hosts'; hosts: string[] }
  /** The user's own mouse and keyboard: within one page or, with `whole`, anywhere on the screen. */
  | { kind: 'desktop'; whole?: true }
  /** Reading a page without a browser. */
  | { kind: 'fetch'; host: string; url: string }
  /** A call to an MCP server, with its arguments in `detail`. A grant with no `tool` is for all of the server's. */
  | { kind: 'mcp'; server: string; tool?: string; detail?: string }
  | { kind: 'delegate' };

export const BROWSER_LEVELS = ['observe', 'click', 'type'] as const;
export type BrowserLevel = (typeof BROWSER_LEVELS)[number];

/** What can be granted on a site ahead of time, for a run that has nobody to ask. */
export const SITE_RIGHTS = ['click', 'type', 'password'] as const;
export type SiteRight = (typeof SITE_RIGHTS)[number];

export type ApprovalReason =
  // For a command.
  | 'risky'
  | 'rule'
  | 'noSandbox'
  | 'unsandboxed'
  | 'serverStart'
  | 'repository'
  | 'foreignFiles'
  // For a path.
  | 'outside'
  | 'protected'
  | 'host'
  | 'port'
  | 'device'
  | 'pageHosts'
  | 'mcp'
  | 'remoteClick'
  | 'remoteType'
  | 'password'
  | 'desktop'
  | 'wholeDesktop';

export interface ApprovalRequest {
  kind: 'approval';
  access: Access;
  reason: ApprovalReason;
  /** The rule that matched, or the files that are not the run's. */
  detail?: string;
  /** Whether the answer `always` is on offer. */
  canRemember: boolean;
}

export interface QuestionRequest {
  kind: 'question';
  question: string;
  options: string[];
}

/** The turn has used `amount` US dollars or minutes. Allowing it grants as much again. */
export interface LimitRequest {
  kind: 'limit';
  limit: 'dollars' | 'minutes';
  amount: number;
}

export interface NewAgent {
  name: string;
  description: string;
  /** The whole of its file, which is written only if it has a `file`. */
  text: string;
  file?: string;
  abilities: Ability[];
}

/** Agents, and perhaps a team, that a model has designed. With `job`, allowing it also runs the team on that. */
export interface CreationRequest {
  kind: 'creation';
  agents: NewAgent[];
  team?: { name: string; file: string; text: string; steps: Step[]; job?: string };
}

/** What the user has allowed for good in one workspace: exactly this command, path, host, port or device, or a site's level. */
export interface Grant {
  id: number;
  access: Access;
}

/** Something that an agent is waiting on a person for. */
export type Request = ApprovalRequest | QuestionRequest | LimitRequest | CreationRequest;

export const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('allow'), scope: z.enum(['once', 'always']) }),
  z.object({ kind: z.literal('refuse'), advice: z.string().optional() }),
  z.object({ kind: z.literal('reply'), text: z.string() }),
]);
export type Answer = z.infer<typeof answerSchema>;

/** The command, path, host or port itself. */
export function subjectOf(access: Access): string {
  switch (access.kind) {
    case 'command':
      return access.command;
    case 'read':
    case 'write':
    case 'device':
      return access.path;
    case 'host':
      return access.host;
    case 'hosts':
      return access.hosts.join('\n');
    case 'page':
    case 'password':
      return `${access.host} ${access.detail ?? ''}`.trim();
    case 'fetch':
      return access.url;
    case 'mcp':
      return `${access.server}/${access.tool ?? '*'} ${access.detail ?? ''}`.trim();
    case 'port':
      return String(access.port);
    case 'lock':
    case 'desktop':
    case 'delegate':
      return '';
  }
}
