import { mkdirSync } from 'node:fs';
import type { AgentCreated } from '../../shared/events.ts';
import { definitionPaths } from '../definitions/guarded.ts';
import { joinRules } from '../definitions/settings.ts';
import type { Supervisor } from '../harness/harness.ts';
import { decide } from '../harness/policy.ts';
import type { Resources } from '../harness/resources.ts';
import type { Situation } from '../harness/situation.ts';
import type { Caller } from '../harness/tool.ts';
import type { Terms } from './plan.ts';
import type { Run } from './run.ts';
import { placesOf } from './stage.ts';

/** What differs between an agent of a recorded turn and one outside Cadre. */
interface Surroundings
  extends
    Pick<Caller, 'saveImage' | 'record' | 'recorded' | 'show' | 'isGuest' | 'stopTurn'>,
    Pick<Situation, 'ownerOf' | 'allowDesktop'> {
  job: Resources;
  autonomy(): Situation['autonomy'];
}

/** Where an agent works, and what it may do there. */
export function standingOf(
  run: Run,
  { settings, options, protectedPaths, env }: Terms,
  agent: Pick<AgentCreated, 'agentId' | 'parentId' | 'definition' | 'copy'>,
  surroundings: Surroundings,
): Pick<Supervisor, 'caller' | 'situation'> {
  const { store, secrets, resources, home } = run.services;
  const { agentId, parentId, definition } = agent;
  const { workspace, cwd, scratch } = placesOf(run, agent);
  const rules = joinRules(settings.permissions, definition.permissions);
  const allowedHosts = [...settings.allowedHosts, ...(definition.allowedHosts ?? [])];
  // Worked out at the agent's first call, since many make none.
  let guarded: string[] | undefined;

  const situation: Supervisor['situation'] = () => ({
    autonomy: surroundings.autonomy(),
    agent: definition,
    workspace,
    cwd,
    home,
    rules,
    scratch: run.scratch,
    allowedHosts,
    allowUnsandboxed: options.allowUnsandboxed ?? false,
    allowDesktop: surroundings.allowDesktop,
    protectedPaths: (guarded ??= [...protectedPaths, ...definitionPaths(run.services, run.workspace)]),
    isGranted: (access) => store.rights.isGranted(run.workspace, access),
    ownerOf: (path) => surroundings.ownerOf(path),
  });

  const caller: Caller = {
    agentId,
    parentId,
    definition,
    workspace,
    cwd,
    home,
    settings,
    secrets,
    env,
    isGuest: surroundings.isGuest,
    shells: run.shells,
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
    show: (event) => surroundings.show(event),
  };
  return { caller, situation };
}
