import { z } from 'zod';
import { AGENT_EDITOR_CALLS, type AgentEditorApi, agentTextSchema } from './agent-editor.ts';
import type { AgentCatalog } from './agent.ts';
import type { CheckApi, SavedCheck } from './checks.ts';
import type { Command } from './commands.ts';
import { DOCTOR_CALLS, type DoctorApi } from './doctor.ts';
import { DOCUMENT_CALLS, type DocumentApi } from './documents.ts';
import { draftSchema, type RunSummary, type Trust } from './engine-api.ts';
import type { AnyEvent } from './events.ts';
import type { ServerStatus } from './language-servers.ts';
import { KNOWLEDGE_CALLS, type KnowledgeApi } from './knowledge.ts';
import type { BrowserStatus, Login } from './logins.ts';
import { MEMORY_CALLS, type MemoryApi } from './memory.ts';
import { MCP_CALLS, type ServerList } from './mcp.ts';
import { MODEL_CALLS, type ModelApi } from './models.ts';
import { pageInputSchema, type PageNews } from './pages.ts';
import type { Problem } from './problems.ts';
import { PROFILE_CALLS, type ProfileApi } from './profiles/api.ts';
import type { TurnProof } from './proof.ts';
import { RECORD_CALLS, type RecordCalls } from './records.ts';
import { answerSchema, type Grant } from './requests.ts';
import { SEARCH_CALLS, type SearchStatus } from './search.ts';
import { autonomySchema, type Language, type Settings, settingsSchema } from './settings.ts';
import { TASK_CALLS, type TaskDesk } from './tasks/api.ts';
import { TEAM_CALLS, type TeamApi, teamChoiceSchema } from './teams/api.ts';
import type { UndoApi } from './undo.ts';

/** The only settings that the window may write directly. None of them widens a right or starts a program. */
const preferencesPatchSchema = z.strictObject({
  language: settingsSchema.shape.language.unwrap().optional(),
  theme: settingsSchema.shape.theme.unwrap().optional(),
  shortcut: z.string().optional(),
});
export type PreferencesPatch = z.infer<typeof preferencesPatchSchema>;

export interface Preferences extends Pick<Settings, 'language' | 'theme' | 'autonomy' | 'singleAgent'> {
  /** `language`, with `system` resolved. */
  spoken: Language;
  /** Why a settings file could not be read. The other fields then come from what could. */
  problem?: Problem;
}

/** What the window was opened, or brought forward, to show. */
export type Arrival =
  | { kind: 'folder'; folder: string }
  | { kind: 'run'; folder: string; runId: string }
  | { kind: 'result'; runId: string }
  | { kind: 'task'; taskId?: number };

export interface TrayStatus {
  /** Whether this desktop shows the icon. */
  isShown: boolean;
  startsAtLogin: boolean;
  shortcut: string;
  /** Why the shortcut does not work. */
  problem?: Problem;
}

const id = z.string();
const path = z.string();
const turnChoices = z.strictObject({
  autonomy: autonomySchema,
  model: z.string().optional(),
  check: z.string().optional(),
  subagents: z.boolean().optional(),
  team: teamChoiceSchema.optional(),
  trial: agentTextSchema.optional(),
});
const scope = z.strictObject({ turn: z.int().optional(), agentId: id.optional() });
const undoTarget = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('turn'), turn: z.int(), what: z.enum(['files', 'conversation', 'both']) }),
  z.strictObject({ kind: z.literal('file'), path, turn: z.int().optional() }),
  z.strictObject({ kind: z.literal('steps'), teamId: id, from: id }),
  z.strictObject({ kind: z.literal('redo') }),
]);

/** Every call that the window can make, with its arguments. */
export const CALL_ARGUMENTS = {
  ...TEAM_CALLS,
  ...KNOWLEDGE_CALLS,
  ...MCP_CALLS,
  ...MODEL_CALLS,
  ...SEARCH_CALLS,
  ...RECORD_CALLS,
  ...DOCTOR_CALLS,
  ...MEMORY_CALLS,
  exportMemory: z.tuple([path]),
  ...DOCUMENT_CALLS,
  ...AGENT_EDITOR_CALLS,
  ...TASK_CALLS,
  ...PROFILE_CALLS,
  takeArrival: z.tuple([]),
  readTray: z.tuple([]),
  setStartAtLogin: z.tuple([z.boolean()]),
  chooseFolder: z.tuple([]),
  chooseModelFile: z.tuple([]),
  openWorkspace: z.tuple([path]),
  recentWorkspaces: z.tuple([]),
  findFiles: z.tuple([path, z.string()]),
  listAgents: z.tuple([path]),

  readPreferences: z.tuple([path.optional()]),
  savePreferences: z.tuple([preferencesPatchSchema]),
  canKeepKeys: z.tuple([]),

  sandboxProblem: z.tuple([]),
  languageServers: z.tuple([path]),
  readTrust: z.tuple([path]),
  setTrust: z.tuple([path, z.boolean()]),
  listGrants: z.tuple([path]),
  revokeGrant: z.tuple([path, z.int()]),

  browserStatus: z.tuple([]),
  listLogins: z.tuple([]),
  signIn: z.tuple([z.string(), z.string()]),
  finishSignIn: z.tuple([]),
  removeLogin: z.tuple([z.string()]),
  saveCheck: z.tuple([id, z.string()]),

  listChats: z.tuple([path, id.optional()]),
  watchRun: z.tuple([id.optional()]),
  renameRun: z.tuple([id, z.string().trim().min(1).max(200)]),
  deleteRun: z.tuple([id]),
  start: z.tuple([path, draftSchema, turnChoices]),
  send: z.tuple([id, draftSchema, turnChoices]),
  resume: z.tuple([id, turnChoices.pick({ autonomy: true, model: true })]),
  steer: z.tuple([id, id, draftSchema]),
  stop: z.tuple([id, id.optional()]),
  stopProcess: z.tuple([id, z.int()]),
  forwardPort: z.tuple([id, z.int().min(1).max(65_535)]),
  answer: z.tuple([id, id, answerSchema]),
  setAutonomy: z.tuple([id, autonomySchema]),
  applyProposals: z.tuple([id, z.array(z.strictObject({ agentId: id, key: id }))]),

  watchPage: z.tuple([z.strictObject({ runId: id, agentId: id }).optional()]),
  holdPage: z.tuple([id, id, z.boolean()]),
  sendToPage: z.tuple([id, id, pageInputSchema]),
  readProof: z.tuple([id]),
  exportProof: z.tuple([id, settingsSchema.shape.language.unwrap().exclude(['system'])]),

  listTurns: z.tuple([id]),
  listChanges: z.tuple([id, scope]),
  readChange: z.tuple([id, path, scope]),
  previewUndo: z.tuple([id, undoTarget]),
  previewUndoFile: z.tuple([id, undoTarget, path]),
  undo: z.tuple([id, undoTarget, z.strictObject({ paths: z.array(path), overwrite: z.array(path) })]),
};
export type CallName = keyof typeof CALL_ARGUMENTS;
export type CallArguments<Name extends CallName> = z.infer<(typeof CALL_ARGUMENTS)[Name]>;

type ResultsOf<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: never[]) => infer Result ? Awaited<Result> : never;
};

interface Results extends ResultsOf<
  UndoApi &
    ProfileApi &
    TaskDesk &
    DoctorApi &
    MemoryApi &
    ModelApi &
    KnowledgeApi &
    RecordCalls &
    DocumentApi &
    AgentEditorApi &
    Omit<TeamApi, 'continueTeam'> &
    Pick<CheckApi, 'listChecks'>
> {
  /** Once for each time that the window was asked for. */
  takeArrival: Arrival | undefined;
  readTray: TrayStatus;
  chooseFolder: string | undefined;
  chooseModelFile: string | undefined;
  openWorkspace: string;
  recentWorkspaces: string[];
  findFiles: string[];
  listAgents: AgentCatalog;
  readPreferences: Preferences;
  canKeepKeys: boolean;
  sandboxProblem: Problem | undefined;
  languageServers: ServerStatus[];
  exportMemory: string | undefined;
  readTrust: Trust;
  listGrants: Grant[];
  browserStatus: BrowserStatus;
  listLogins: Login[];
  listServers: ServerList;
  searchStatus: SearchStatus;
  saveCheck: SavedCheck;
  listChats: RunSummary[];
  forwardPort: number;
  readProof: TurnProof[];
  /** Where it was saved, unless the user thought better of it. */
  exportProof: string | undefined;
  /** The new run's id. */
  start: string;
}
export type CallResult<Name extends CallName> = Name extends keyof Results ? Results[Name] : void;

/** A failure travels as data, because an error loses its class and fields on the way. */
export type Reply<Value> = { value: Value } | { problem: Problem };

/** What the main process tells the window. Nothing is answered. */
export interface WindowApi {
  /** The watched run as it stands. Every later `runAdvanced` follows on from it, with no gap and no overlap.
   * Its events are in JSON, since a text crosses to the page several times faster than thousands of objects. */
  runLoaded(runId: string, events: string): void;
  runAdvanced(runId: string, events: AnyEvent[]): void;
  /** Some run began, ended, or started or stopped waiting on the user. */
  runsChanged(): void;
  /** An agent or team file of the open workspace changed on disk. */
  definitionsChanged(): void;
  pageChanged(agentId: string, news: PageNews): void;
  runCommand(command: Command): void;
  /** There is an arrival to take. */
  arrived(): void;
  tasksChanged(): void;
  showProblem(problem: Problem): void;
}

/** All that the preload script gives the page. */
export interface Bridge {
  platform: string;
  /** Empty for a file that is not on disk, such as an image dragged from a page. */
  pathOf(file: File): string;
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}
