import { join } from 'node:path';
import type { AgentDefinition } from '../../../shared/agent.ts';
import type { ProblemCode } from '../../../shared/problems.ts';
import { draftFrom, isDesign, patchesIn, type Stages, stagesOf } from '../../../shared/teams/design.ts';
import { findAgent } from '../../definitions/agents.ts';
import { CADRE_FOLDER } from '../../definitions/home.ts';
import { inspectAgent } from '../../definitions/inspect-agent.ts';
import { inEnglish } from '../../harness/failure.ts';
import { checkTeam } from '../check-team.ts';
import { isError } from '../../definitions/reading.ts';
import { readTeam } from '../files/library.ts';
import type { StepJob } from '../run/job.ts';

const MOST_FAULTS = 10;
// These cannot be judged before the steps are wired.
const OF_THE_WIRING: ProblemCode[] = ['teamLaterStep', 'teamNoOwner', 'teamGotoLater', 'teamSharedPaths'];
// A person may want these; a generated team has no excuse.
const ALSO_FAULTS: ProblemCode[] = ['teamNoGate', 'teamSharedPaths', 'teamNotAReference'];

function faultsOfForm(stages: Stages, existing: AgentDefinition[]): string[] {
  const { steps = [], agents = [] } = stages.nodes ?? {};
  const patches = patchesIn(stages);
  const isFilled = (id: string, kind: string): boolean =>
    patches.some((patch) => patch['id'] === id && patch[kind === 'agent' ? 'prompt' : kind]);
  return [
    ...agents
      .filter(({ name }) => findAgent(existing, name))
      .map(({ name }) => `The agent ${name} exists: use it as it is, or choose another name.`),
    ...agents
      .filter(({ name }, index) => agents.findIndex((other) => other.name === name) < index)
      .map(({ name }) => `${name} is defined twice.`),
    ...agents
      .filter(({ name }) => !steps.some(({ agent }) => agent === name))
      .map(({ name }) => `No step uses the agent ${name}.`),
    ...patches
      .filter((patch) => !steps.some(({ id }) => id === patch['id']))
      .map((patch) => `There is no step with the id ${JSON.stringify(patch['id'])}.`),
    ...(patches.some((patch) => patch['env']) ? ['Leave out env: set a variable in the command itself.'] : []),
    ...steps
      .filter(({ id, kind }) => stages.parameters && !isFilled(id, kind))
      .map(({ id, kind }) => `${id} has no ${kind === 'agent' ? 'prompt' : kind}.`),
  ];
}

/** What is wrong with the draft once a stage of the designing team has added these outputs to it. */
export async function faultInDesign(
  { scope, step, stage, conductor }: StepJob,
  outputs: Record<string, unknown>,
): Promise<string | undefined> {
  const stages: Stages = { ...stagesOf(scope.view), [step.id]: outputs };
  const draft = isDesign(scope.view) ? draftFrom(stages) : undefined;
  if (!draft) return undefined;
  const around = conductor.surroundings;
  const folder = join(around.workspace.path, CADRE_FOLDER);
  const inspected = await Promise.all(
    draft.agents.map(({ text }) =>
      inspectAgent(stage.run.services, around.workspace, { file: join(folder, 'agents', 'new.md'), text }),
    ),
  );
  const agents = [...around.agents, ...inspected.flatMap(({ definition }) => definition ?? [])];
  const findings = await checkTeam(
    readTeam({ file: join(folder, 'teams', 'new.yaml'), source: 'workspace' }, draft.yaml),
    { ...around, agents },
  );
  const problems = [
    ...inspected.flatMap((agent) => agent.findings),
    ...findings
      .filter((finding) => isError(finding) || (stages.parameters && ALSO_FAULTS.includes(finding.problem.code)))
      .filter(({ problem }) => stages.topology ?? !OF_THE_WIRING.includes(problem.code)),
  ];
  const isTaken = stages.canvas && (await around.library.find(stages.canvas.name));
  const faults = [
    ...faultsOfForm(stages, around.agents),
    ...(isTaken ? ['A team of that name exists: choose another.'] : []),
    ...(await Promise.all(problems.slice(0, MOST_FAULTS).map(({ problem }) => inEnglish(problem)))),
  ];
  return faults.join(' ') || undefined;
}
