import { z } from 'zod';
import { type AgentEditorApi, agentTextSchema } from './agent-editor.ts';
import type { AgentCatalog } from './agent.ts';
import type { CheckApi } from './checks.ts';
import type { DoctorApi } from './doctor.ts';
import type { DocumentApi } from './documents.ts';
import type { AnyEvent, EndStatus, Outcome } from './events.ts';
import type { ServerStatus } from './language-servers.ts';
import type { KnowledgeApi } from './knowledge.ts';
import type { LoginApi } from './logins.ts';
import type { MemoryApi } from './memory.ts';
import type { McpApi } from './mcp.ts';
import type { ModelApi } from './models.ts';
import type { PagesApi } from './pages.ts';
import type { Problem } from './problems.ts';
import type { ProfileApi } from './profiles/api.ts';
import type { ProofApi } from './proof.ts';
import type { RecordsApi } from './records.ts';
import type { Answer, Grant, SiteRight } from './requests.ts';
import type { ToolResult } from './results.ts';
import type { SearchApi } from './search.ts';
import { type Autonomy, autonomySchema, type Settings, type SettingsPatch } from './settings.ts';
import type { TaskApi } from './tasks/api.ts';
import { dutySchema } from './tasks/spec.ts';
import { type TeamApi, teamChoiceSchema } from './teams/api.ts';
import type { UndoApi } from './undo.ts';

export interface RunSummary {
  id: string;
  workspace: string;
  title: string;
  /** A `trial` is a test chat of the agent editor. */
  kind: 'chat' | 'task' | 'trial';
  updatedAt: number;
  /** `waiting` means that it needs the user. */
  status: 'working' | 'waiting' | EndStatus;
}

/** For one turn. What is absent comes from the settings. */
const turnOptionsSchema = z.object({
  autonomy: autonomySchema.optional(),
  /** The agent that a new run talks to. A run keeps its agent. */
  agent: z.string().optional(),
  /** Takes the place of the main model, unless empty. */
  model: z.string().optional(),
  maxSteps: z.int().positive().optional(),
  parallel: z.int().positive().optional(),
  subagents: z.boolean().optional(),
  allowedHosts: z.array(z.string()).optional(),
  /** Lets `auto` run commands that no sandbox confines. */
  allowUnsandboxed: z.boolean().optional(),
  /** A command that must succeed before the turn counts as done. */
  check: z.string().optional(),
  /** The team that answers the message, instead of the run's agent. */
  team: teamChoiceSchema.optional(),
  /** An agent file that is not saved, which a new run talks to. */
  trial: agentTextSchema.optional(),
  /** Set by the scheduler, for a turn that carries out a task. */
  task: dutySchema.optional(),
});
export type TurnOptions = z.infer<typeof turnOptionsSchema>;

/** What a person typed and pasted. `@path` or `@"a path"` in the text attaches that file of the workspace. */
export const draftSchema = z.object({ text: z.string(), images: z.array(z.instanceof(Uint8Array)).optional() });
export type Draft = z.infer<typeof draftSchema>;

export interface Trust {
  trusted: boolean;
  /** What in the workspace's own files runs a command or widens a right, and so applies only with trust. */
  waiting: { file: string; field: string; value: string }[];
  /** The MCP servers of a trusted workspace that are new or changed since, and so wait all the same. */
  unseen: Trust['waiting'];
}

export interface Turn {
  runId: string;
  /** Never rejects. */
  ended: Promise<Outcome>;
}

export interface GuestOptions extends Pick<TurnOptions, 'autonomy' | 'allowedHosts' | 'allowUnsandboxed'> {
  /** Consent to desktop control of a page on the user's own desktop, since there is nobody to ask later. */
  allowDesktop?: boolean;
}

export interface GuestResult extends Pick<ToolResult, 'text' | 'failure' | 'problem'> {
  images: { mediaType: string; bytes: Uint8Array }[];
}

/** An agent outside Cadre, to which `browser` and `computer` are lent. Disposing of it closes its pages. */
export interface Guest extends AsyncDisposable {
  /** `parameters` is a JSON Schema. */
  tools: { name: string; description: string; parameters: Record<string, unknown> }[];
  call(name: string, input: unknown, signal: AbortSignal): Promise<GuestResult>;
}

/** The one API behind the window and the CLI. What the user can put right is thrown as a `ProblemError`. */
export interface Engine
  extends
    UndoApi,
    PagesApi,
    ProofApi,
    CheckApi,
    DoctorApi,
    LoginApi,
    MemoryApi,
    McpApi,
    ModelApi,
    SearchApi,
    ProfileApi,
    TeamApi,
    TaskApi,
    DocumentApi,
    AgentEditorApi,
    KnowledgeApi,
    RecordsApi {
  /** Every event of every run that this process works on. Returns the way to stop listening. */
  subscribe(listener: (event: AnyEvent) => void): () => void;

  /** Checks the folder, puts it first among the recent ones, and returns the real path that identifies it. */
  openWorkspace(folder: string): string;
  /** Those that still exist, latest first. */
  recentWorkspaces(): string[];
  /** The best matches for an `@file` mention, as relative paths. */
  findFiles(workspace: string, query: string): Promise<string[]>;
  listAgents(workspace: string): Promise<AgentCatalog>;

  readTrust(workspace: string): Promise<Trust>;
  /** Of its MCP servers, this covers those that `readTrust` last gave. */
  setTrust(workspace: string, trusted: boolean): void;
  listGrants(workspace: string): Grant[];
  grantSite(workspace: string, host: string, right: SiteRight): void;
  revokeGrant(workspace: string, id: number): void;

  readSettings(workspace?: string): Promise<Settings>;
  /** Writes to the home's `settings.jsonc`, keeping its comments and all that the patch leaves out. */
  updateSettings(patch: SettingsPatch): Promise<void>;
  /** Why commands cannot be confined on this machine; nothing when they can. */
  sandboxProblem(): Promise<Problem | undefined>;
  /** For each language that the folder holds. */
  languageServers(workspace: string): Promise<ServerStatus[]>;

  /** Latest first. */
  listRuns(workspace: string): RunSummary[];
  /** Without the editor's test chats, or the runs of tasks other than `shown` and those that need the user. */
  listChats(workspace: string, shown?: string): RunSummary[];
  /** Events that fold to the run as it stands, with what is streaming at this moment. */
  readRun(runId: string): { summary: RunSummary; events: AnyEvent[] };
  readImage(id: string): { mediaType: string; bytes: Uint8Array } | undefined;
  renameRun(runId: string, title: string): void;
  /** Stops it, with its processes and pages, and removes all that was stored for it. */
  deleteRun(runId: string): Promise<void>;

  /** Starts a run. If this throws, nothing was stored, so the draft should stay where it was typed. */
  start(workspace: string, draft: Draft, options?: TurnOptions): Promise<Turn>;
  /** Starts a turn or, while one is under way, queues the message for the root agent's next step. */
  send(runId: string, draft: Draft, options?: TurnOptions): Promise<Turn>;
  /** Goes on with no new message, under the last turn's options. After a crash, every agent goes on where it was. */
  resume(runId: string, options?: TurnOptions): Promise<Turn>;
  /** Queues a message for an agent that is at work. */
  steer(runId: string, agentId: string, draft: Draft): Promise<void>;
  /** Stops one agent and those below it, or with no `agentId` the whole turn. */
  stop(runId: string, agentId?: string): void;
  stopProcess(runId: string, processId: number): void;
  /** Lets the user's own programs reach a port in the run's sandbox. Resolves to the port on this machine's loopback. */
  forwardPort(runId: string, port: number): Promise<number>;
  /** A request that was open when Cadre last ended can still be answered, which resumes its run. */
  answer(runId: string, requestId: string, answer: Answer): Promise<void>;
  /** For the turn under way, from its next decision on. */
  setAutonomy(runId: string, autonomy: Autonomy): void;
  /** Runs a call that was proposed under `suggest`, as a turn of its own. `key` is its item's. */
  applyProposal(runId: string, agentId: string, key: string): Promise<Turn>;

  /** It has the rights of the built-in `browser` agent, and needs no model. */
  admitGuest(workspace: string, options: GuestOptions): Promise<Guest>;

  /** Ends every process and page. Work under way is left as a crash would leave it, ready to be resumed. */
  close(): Promise<void>;
}
