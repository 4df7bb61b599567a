import { join, resolve } from 'node:path';
import { type Ability, VERDICTS } from '../../shared/abilities.ts';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { TurnOptions } from '../../shared/engine-api.ts';
import { creationRefusal } from '../generating/refusal.ts';
import { decide } from '../harness/policy.ts';
import { sandboxProblem } from '../harness/sandbox/status.ts';
import type { Situation } from '../harness/situation.ts';
import { loadTerms } from '../orchestrator/plan.ts';
import type { Services } from '../orchestrator/run.ts';
import { situationOf } from '../orchestrator/standing.ts';
import { commandProbes } from './probes/commands.ts';
import { readProbes, writeProbes } from './probes/files.ts';
import type { Way } from './probes/probe.ts';
import { mcpProbes } from './probes/mcp.ts';
import { reachProbes } from './probes/reach.ts';

/** What an agent could do in this workspace now. Each answer is the policy's own, to typical calls. */
export async function abilitiesOf(
  services: Services,
  workspace: string,
  definition: AgentDefinition,
  options: TurnOptions = {},
): Promise<Ability[]> {
  const terms = await loadTerms(services, workspace, options);
  const { settings } = terms;
  const situation: Situation = {
    ...situationOf(services, workspace, terms, definition, {
      autonomy: settings.autonomy,
      workspace,
      cwd: resolve(workspace, definition.workingDir ?? '.'),
      scratch: join(services.home, 'scratch'),
      ownerOf: () => undefined,
    }),
    sandboxed: (await sandboxProblem(services.env, settings)) === undefined,
  };
  const mayDelegate = settings.limits.depth > 0;
  const tools = definition.tools.filter((tool) => tool !== 'task' || mayDelegate);
  const verdictOn = (way: Way): Ability['verdict'] =>
    way.tools.some((tool) => tools.includes(tool)) ? decide(way.access, situation).verdict : 'deny';
  const probed = [readProbes, writeProbes, commandProbes, reachProbes]
    .flatMap((probesOf) => probesOf(definition, situation))
    .concat(mcpProbes(definition, terms.mcp))
    .map(({ what, detail, ways }): Ability => {
      const verdicts = ways.map(verdictOn);
      return { what, detail, verdict: VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? 'deny' };
    });

  const creating = (['agent', 'team'] as const)
    .filter((kind) => mayDelegate && tools.includes(`generate_${kind}`))
    .filter((kind) => !creationRefusal(definition, kind === 'team'))
    .map((kind): Ability => ({ what: kind === 'team' ? 'createTeams' : 'createAgents', verdict: 'ask' }));
  const variables = Object.keys(definition.env ?? {}).join(', ');
  const searches = terms.search && (tools.includes('websearch') || tools.includes('codesearch'));
  const remembers = settings.memory.enabled && tools.includes('memory');
  return [
    ...probed,
    ...(remembers ? [{ what: definition.readOnly ? 'searchMemory' : 'memory', verdict: 'allow' } as const] : []),
    ...(searches ? [{ what: 'search', verdict: 'allow' } as const] : []),
    ...(creating.length > 0 ? creating : [{ what: 'create', verdict: 'deny' } as const]),
    ...(variables ? [{ what: 'env', detail: variables, verdict: 'allow' } as const] : []),
  ];
}
