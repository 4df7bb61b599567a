import { mkdirSync } from 'node:fs';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { AgentCreated } from '../../shared/events.ts';
import { definitionPaths } from '../definitions/guarded.ts';
import { joinRules } from '../definitions/settings.ts';
import type { Supervisor } from '../harness/harness.ts';
import { decide } from '../harness/policy.ts';
import type { Resources } from '../harness/resources.ts';
import type { Situation } from '../harness/situation.ts';
import type { Caller } from '../harness/tool.ts';
import { type Terms, workspaceAt } from './plan.ts';
import type { Run, Services } from './run.ts';
import { placesOf } from './stage.ts';

/** What differs between an agent of a recorded turn and one outside Cadre. */
interface Surroundings
  extends
    Pick<Caller, 'saveImage' | 'record' | 'recorded' | 'consultMemory' | 'show' | 'isGuest' | 'stopTurn' | 'reader'>,
    Pick<Situation, 'ownerOf' | 'allowDesktop'> {
  job: Resources;
  autonomy(): Situation['autonomy'];
}

// Following each link takes milliseconds, so it is done at a turn's first call and shared by its agents.
const guardedPaths = new WeakMap<Terms, string[]>();

/** What the policy needs to know of an agent in the folder `root`. Its `workspace` may be a copy of that. */
export function situationOf(
  services: Services,
  root: string,
  terms: Terms,
  agent: AgentDefinition,
  around: Pick<Situation, 'autonomy' | 'workspace' | 'cwd' | 'scratch' | 'ownerOf' | 'allowDesktop' | 'skillFolders'>,
): Omit<Situation, 'sandboxed'> {
  const { settings, options } = terms;
  const protectedPaths = guardedPaths.get(terms) ?? [...terms.protectedPaths, ...definitionPaths(services, root)];
  guardedPaths.set(terms, protectedPaths);
  return {
    ...around,
    agent,
    original: around.workspace === root ? undefined : root,
    protectedPaths,
    home: services.home,
    rules: joinRules(settings.permissions, agent.permissions),
    allowedHosts: [...settings.allowedHosts, ...(agent.allowedHosts ?? [])],
    allowUnsandboxed: options.allowUnsandboxed ?? false,
    isGranted: (access) => services.store.rights.isGranted(root, access),
  };
}

/** Where an agent works, and what it may do there. */
export function standingOf(
  run: Run,
  terms: Terms,
  agent: Pick<AgentCreated, 'agentId' | 'parentId' | 'definition' | 'copy'>,
  surroundings: Surroundings,
): Pick<Supervisor, 'caller' | 'situation'> {
  const { settings, env } = terms;
  const { secrets, resources, home } = run.services;
  const { agentId, parentId, definition } = agent;
  const { workspace, cwd, scratch } = placesOf(run, agent);
  const situation: Supervisor['situation'] = () =>
    situationOf(run.services, run.workspace, terms, definition, {
      autonomy: surroundings.autonomy(),
      workspace,
      cwd,
      scratch: run.scratch,
      allowDesktop: surroundings.allowDesktop,
      skillFolders: surroundings.reader?.knowledge.skillFolders,
      ownerOf: (path) => surroundings.ownerOf(path),
    });

  const caller: Caller = {
    agentId,
    parentId,
    definition,
    workspace,
    project: workspaceAt(run.services, run.workspace),
    cwd,
    home,
    settings,
    secrets,
    env,
    isGuest: surroundings.isGuest,
    shells: run.shells,
    reader: surroundings.reader,
    mcp: terms.mcp,
    search: terms.search,
    resources: { job: surroundings.job, run: run.resources, app: resources },
    isAllowed: (access) => decide(access, { ...situation(), sandboxed: false }).verdict === 'allow',
    scratch() {
      mkdirSync(scratch, { recursive: true });
      return scratch;
    },
    saveImage: (picture) => surroundings.saveImage(picture),
    stopTurn: () => surroundings.stopTurn(),
    record: (event) => surroundings.record(event),
    recorded: () => surroundings.recorded(),
    consultMemory: (request) => surroundings.consultMemory(request),
    show: (event) => surroundings.show(event),
  };
  return { caller, situation };
}
