import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../shared/engine-api.ts';
import type { AnyEvent } from '../shared/events.ts';
import type { Job } from '../shared/tasks/api.ts';
import { createTasks } from './background/api.ts';
import { createLogins } from './browser/login-api.ts';
import { createPagesApi } from './browser/live.ts';
import { createUndo } from './checkpoints/undo.ts';
import { createChecks } from './checks/api.ts';
import { loadAgents } from './definitions/agents.ts';
import { homeFolder, workspaceFolder } from './definitions/home.ts';
import { loadLayers, loadSettings, settingsFile, type Workspace } from './definitions/settings.ts';
import { createEditor } from './editing/editor.ts';
import { FileFinder } from './files/file-finder.ts';
import { type OpenBanner, Presence } from './harness/presence.ts';
import { Resources } from './harness/resources.ts';
import { sandboxProblem } from './harness/sandbox/status.ts';
import { Secrets } from './harness/secrets.ts';
import { Servers } from './lsp/servers.ts';
import { createMemory } from './memory/api.ts';
import { createKnowledge } from './knowledge/api.ts';
import { loadKnowledge } from './knowledge/load.ts';
import { createMcpApi } from './mcp/api.ts';
import { digestOf, loadServers } from './mcp/config.ts';
import { Pool } from './mcp/pool.ts';
import { createModelApi, type ModelDesk } from './models/api.ts';
import type { KeySources } from './models/endpoint.ts';
import { titleOf } from './orchestrator/drafts.ts';
import { admitGuest } from './orchestrator/guest.ts';
import { Orchestrator } from './orchestrator/orchestrator.ts';
import { workspaceAt } from './orchestrator/plan.ts';
import { createProfiles } from './profiles/api.ts';
import { createProofApi } from './proof/proof.ts';
import { createRecords } from './records/api.ts';
import { Store } from './store/store.ts';

import { createTeams } from './teams/api.ts';
import { createSearchApi } from './web/api.ts';

export interface EngineOptions extends KeySources, Pick<ModelDesk, 'storeKey' | 'forgetKey'> {
  /** Whether somebody answers requests. If not, a call that needs approval is refused. */
  interactive: boolean;
  /** For while an agent has the user's own desktop. */
  openBanner?: OpenBanner;
  /** For a host that saves keys: whether the system can protect them. */
  canKeepKeys?: () => Promise<boolean>;
}

/** Cheap to call: nothing is opened or loaded before its first use. */
export function createEngine(options: EngineOptions): Engine {
  const { env } = options;
  const home = homeFolder(env);
  const listeners = new Set<(event: AnyEvent) => void>();
  const emit = (event: AnyEvent): void => listeners.forEach((listener) => listener(event));
  const store = new Store(join(home, 'cadre.db'));
  const resources = new Resources();
  resources.get(Presence).openBanner = options.openBanner;
  const finder = new FileFinder();
  const services = { ...options, home, store, resources, emit, secrets: new Secrets(env) };
  const orchestrator = new Orchestrator(services);
  const subscribe: Engine['subscribe'] = (listener) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const records = createRecords(services, orchestrator);
  listeners.add(records.hear);
  const office = { ...services, orchestrator, applyRetention: () => records.api.applyRetention() };
  const { [Symbol.asyncDispose]: closeTasks, ...tasks } = createTasks(office, subscribe);

  const shownServers = new Map<string, string[]>();
  const at = (folder: string): Workspace => workspaceAt(services, workspaceFolder(folder));

  /** The job of a task's run that has not ended, though this process has no turn under way in it. */
  function jobElsewhere(runId: string): Job | undefined {
    const job = orchestrator.atWork.has(runId) ? undefined : store.jobs.ofRun(runId);
    return job?.endedAt === undefined ? job : undefined;
  }

  const engine: Engine = {
    examine: async (...args) => (await import('./doctor.ts')).examine({ ...services, engine }, ...args),
    ...createUndo(services, orchestrator),
    ...createChecks(services),
    ...records.api,
    ...createMemory(services, () => records.api.finishWiping()),
    ...createTeams(services, orchestrator),
    ...tasks,
    ...createEditor(services),
    ...createKnowledge(services),
    ...createLogins(services),
    ...createMcpApi(services),
    ...createModelApi(services),
    ...createSearchApi(services),
    ...createProfiles({ ...services, createEngine }, (runId) => orchestrator.read(runId)),
    ...createPagesApi((runId) => orchestrator.run(runId)),
    ...createProofApi(
      (runId) => orchestrator.read(runId),
      (id) => store.readImage(id),
    ),

    subscribe,

    openWorkspace(folder) {
      const workspace = workspaceFolder(folder);
      store.touchWorkspace(workspace);
      return workspace;
    },
    recentWorkspaces: () => store.recentWorkspaces().filter((path) => existsSync(path)),
    findFiles: async (workspace, query) => finder.find(workspaceFolder(workspace), query),
    listAgents: async (workspace) => {
      const { agents, inactive, broken, problems } = await loadAgents(services, at(workspace));
      return { agents, inactive, broken, problems };
    },

    async readTrust(workspace) {
      const place = at(workspace);
      const [servers, ...layers] = await Promise.all([
        loadServers(services, place),
        loadLayers(env, home, place),
        loadAgents(services, place),
        loadKnowledge(services, place).then(({ sources }) => sources),
      ]);
      shownServers.set(place.path, servers.waiting.map(digestOf));
      const trusted = place.isTrusted();
      return {
        trusted,
        waiting: [...layers, servers].flatMap(({ waiting }) => waiting),
        unseen: servers.waiting.filter((entry) => trusted && !place.trustsServer?.(digestOf(entry))),
      };
    },
    setTrust(workspace, trusted) {
      const { path } = at(workspace);
      store.rights.setTrusted(path, trusted, shownServers.get(path));
      if (!trusted)
        void resources.peek(Pool)?.stop((server) => server.source === 'workspace' && server.workspace === path);
    },
    listGrants: (workspace) => store.rights.list(at(workspace).path),
    grantSite: (workspace, host, right) =>
      store.rights.grant(
        at(workspace).path,
        right === 'password' ? { kind: right, host } : { kind: 'page', host, level: right },
      ),
    revokeGrant: (workspace, id) => store.rights.revoke(at(workspace).path, id),

    readSettings: async (workspace) => loadSettings(env, home, workspace === undefined ? undefined : at(workspace)),
    async updateSettings(patch) {
      const { patchSettings } = await import('./definitions/settings-file.ts');
      await patchSettings(home, settingsFile(home), patch);
    },
    sandboxProblem: async () => sandboxProblem(env, await loadSettings(env, home)),
    async languageServers(folder) {
      const project = at(folder);
      const settings = await loadSettings(env, home, project);
      return resources.get(Servers).statuses({ settings, env, home, project, workspace: project.path });
    },

    listRuns: (workspace) => store.listRuns(workspace),
    listChats: (workspace, shown) => store.listChats(workspace, shown),
    readRun: (runId) => orchestrator.read(runId),
    readImage: (id) => store.readImage(id),
    renameRun: (runId, title) => store.renameRun(runId, titleOf(title)),

    start: (workspace, draft, turnOptions) => orchestrator.start(workspace, draft, turnOptions),
    send: (runId, draft, turnOptions) => orchestrator.send(runId, draft, turnOptions),
    resume: (runId, turnOptions) => orchestrator.send(runId, undefined, turnOptions),
    steer: (runId, agentId, draft) => orchestrator.steer(runId, agentId, draft),
    stop(runId, agentId) {
      const job = agentId ? undefined : jobElsewhere(runId);
      if (job) void tasks.stopTask(job.taskId);
      else orchestrator.stop(runId, agentId);
    },
    stopProcess: (runId, processId) => orchestrator.stopProcess(runId, processId),
    forwardPort: async (runId, port) => orchestrator.run(runId).shells.forwardPort(port),
    setAutonomy: (runId, autonomy) => orchestrator.setAutonomy(runId, autonomy),
    applyProposal: (runId, agentId, key) => orchestrator.applyProposal(runId, { agentId, key }),
    answer: (runId, requestId, answer) =>
      jobElsewhere(runId)?.state === 'running'
        ? tasks.answerTask(runId, requestId, answer)
        : orchestrator.answer(runId, requestId, answer),

    admitGuest: async (workspace, guestOptions) => admitGuest(services, workspaceFolder(workspace), guestOptions),

    async close() {
      try {
        await closeTasks();
        await orchestrator.close();
        await records.close();
        await resources[Symbol.asyncDispose]();
      } finally {
        store.close();
      }
    },
  };
  return engine;
}
