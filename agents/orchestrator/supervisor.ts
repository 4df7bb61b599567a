import { mkdirSync } from 'node:fs';
import { type AgentCreated, ROOT_AGENT } from '../../shared/events.ts';
import { changedInCopy } from '../checkpoints/copies.ts';
import { joinRules } from '../definitions/settings.ts';
import type { Supervisor } from '../harness/harness.ts';
import { decide } from '../harness/policy.ts';
import type { Caller } from '../harness/tool.ts';
import { TOOLS } from '../tools/registry.ts';
import { placesOf, type Stage } from './stage.ts';

/** Joins one agent's harness to its run: where it works, what it may do, and whom it asks. */
export function supervisorFor(
  stage: Stage,
  agent: AgentCreated,
  signal: AbortSignal,
  delegate: Supervisor['delegate'],
): Supervisor {
  const { run, journal, plan, checkpoints, owners } = stage;
  const { store, secrets, resources, home } = run.services;
  const { agentId, parentId, definition } = agent;
  const { workspace, cwd, scratch } = placesOf(run, agent);
  const { settings, options } = plan;
  const rules = joinRules(settings.permissions, definition.permissions);

  const situation: Supervisor['situation'] = () => ({
    autonomy: journal.view.autonomy ?? settings.autonomy,
    agent: definition,
    workspace,
    cwd,
    home,
    rules,
    scratch: run.scratch,
    allowedHosts: settings.allowedHosts,
    allowUnsandboxed: options.allowUnsandboxed ?? false,
    protectedPaths: plan.protectedPaths,
    isGranted: (access) => store.rights.isGranted(run.workspace, access),
    ownerOf: (path) => owners.ownerOf(agent, path),
  });

  const caller: Caller = {
    agentId,
    parentId,
    definition,
    workspace,
    cwd,
    settings,
    secrets,
    env: plan.env,
    shells: run.shells,
    resources: { run: run.resources, app: resources },
    isAllowed: (access) => decide(access, { ...situation(), sandboxed: false }).verdict === 'allow',
    scratch() {
      mkdirSync(scratch, { recursive: true });
      return scratch;
    },
    saveImage: (picture) => store.saveImage(run.id, picture),
    record: (event) => journal.record(event),
    show: (event) => journal.show(event),
  };

  const ask: Supervisor['approve'] & Supervisor['ask'] = (callId, request, withdrawn, isNeeded?: () => boolean) =>
    run.requests.ask({ journal, agentId, callId }, request, withdrawn, isNeeded);

  return {
    caller,
    signal,
    situation,
    delegate,
    ask,
    approve: ask,
    tools: agent.tools.map((name) => TOOLS[name]),
    changing: (paths, work) => checkpoints.around({ agentId, paths, signal }, work),
    ownFiles: () =>
      agent.copy ? changedInCopy(stage, agent.copy) : checkpoints.changedBy([...journal.agents.keys()], 0),
    userMessages() {
      const items = journal.view.agents[ROOT_AGENT]?.items ?? [];
      const own = items.filter((item) => item.kind === 'message').filter(({ sender }) => sender === 'user');
      const inTurn = own.filter(({ key }) => Number(key) > (journal.view.turn?.seq ?? 0));
      return (inTurn.length > 0 ? inTurn : own.slice(-1)).map(({ message }) => message.text);
    },
  };
}
