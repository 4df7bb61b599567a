import { z } from 'zod';
import { AGENT_EDITOR_CALLS, type AgentEditorApi } from './agent-editor.ts';
import type { AgentCatalog } from './agent.ts';
import type { CheckApi, SavedCheck } from './checks.ts';
import { DOCTOR_CALLS, type DoctorApi } from './doctor.ts';
import { DOCUMENT_CALLS, type DocumentApi } from './documents.ts';
import type { RunSummary, Trust } from './engine-api.ts';
import type { ServerStatus } from './language-servers.ts';
import { KNOWLEDGE_CALLS, type KnowledgeApi } from './knowledge.ts';
import type { BrowserStatus, Login } from './logins.ts';
import { MEMORY_CALLS, type MemoryApi } from './memory.ts';
import { MCP_CALLS, type ServerList } from './mcp.ts';
import { MODEL_CALLS, type ModelApi } from './models.ts';
import type { Problem } from './problems.ts';
import { PROFILE_CALLS, type ProfileApi } from './profiles/api.ts';
import type { TurnProof } from './proof.ts';
import { RECORD_CALLS, type RecordCalls } from './records.ts';
import type { Grant } from './requests.ts';
import { RUN_CALLS } from './run-calls.ts';
import { SEARCH_CALLS, type SearchStatus } from './search.ts';
import { settingsSchema } from './settings.ts';
import { TASK_CALLS, type TaskDesk } from './tasks/api.ts';
import { TEAM_CALLS, type TeamApi } from './teams/api.ts';
import type { UndoApi } from './undo.ts';
import type { Arrival, Preferences, TrayStatus } from './window-api.ts';

/** The only settings that the window may write directly. None of them widens a right or starts a program. */
const preferencesPatchSchema = z.strictObject({
  language: settingsSchema.shape.language.unwrap().optional(),
  theme: settingsSchema.shape.theme.unwrap().optional(),
  shortcut: z.string().optional(),
});
export type PreferencesPatch = z.infer<typeof preferencesPatchSchema>;

const path = z.string();
/** Every call that the window can make, with its arguments. */
export const CALL_ARGUMENTS = {
  ...RUN_CALLS,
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
