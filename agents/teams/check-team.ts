import { isAbsolute, normalize } from 'node:path';
import type { AgentDefinition } from '../../shared/agent.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Problem, ProblemCode } from '../../shared/problems.ts';
import { stepsBefore } from '../../shared/teams/graph.ts';
import { referencesIn } from '../../shared/teams/references.ts';
import { FIELDS_OF, kindOf, STEP_KINDS, type Step, type Team } from '../../shared/teams/schema.ts';
import { listChecks } from '../checks/place.ts';
import { isError } from '../definitions/reading.ts';
import type { Workspace } from '../definitions/settings.ts';
import { KNOWN_TOOLS } from '../definitions/tool-names.ts';
import { mayOverlap } from '../harness/owned-paths.ts';
import { checkStepReferences, checkTeamReferences, type Fault } from './check-references.ts';
import type { Library, Volume } from './files/library.ts';
import { commandInputIn, convertInput, expectedOf } from './inputs.ts';
import { agentOfStep } from './members.ts';

/** What a team is checked against. */
export interface Surroundings {
  agents: AgentDefinition[];
  library: Library;
  workspace: Workspace;
}

const DEEPEST_NESTING = 5;

const isGate = (step: Step): boolean => (kindOf(step) === 'agent' ? step.gate === true : step.serve === undefined);

/** Every fault of a team. `above` holds the files of the teams that it is a step of. */
export async function checkTeam(volume: Volume, around: Surroundings, above: string[] = []): Promise<Finding[]> {
  const { team, file, findings } = volume;
  if (!team) return findings;
  const before = new Map(team.steps.map((step) => [step, stepsBefore(team.steps, step.id)]));
  const faults = [...checkWhole(team, around), ...checkTeamReferences(team)];
  for (const [index, step] of team.steps.entries()) {
    const earlier = before.get(step) ?? new Set();
    const own = [
      ...checkForm(step),
      ...checkOrder(team, step, earlier),
      ...checkOwnership(step, team.steps.slice(0, index), before),
      ...checkStepReferences(team, step, earlier),
      ...checkWorker(team, step, earlier, around),
      ...(await checkInnerTeam(team, step, around, [...above, file])),
    ];
    faults.push(...own.map((fault) => ({ ...fault, path: ['steps', index, ...fault.path] })));
  }
  const placed = faults.map(({ path, problem, isWarning }): Finding => ({
    file,
    ...volume.placeOf(path),
    path,
    severity: isWarning ? 'warning' : 'error',
    problem,
  }));
  return [...findings, ...placed];
}

function faultAt(field: string, code: ProblemCode, { id }: Step, params?: Problem['params']): Fault {
  return { path: [field], problem: { code, params: { where: id, ...params } } };
}

function checkWhole(team: Team, { workspace }: Surroundings): Fault[] {
  const faults = Object.entries(team.inputs).flatMap(([name, input]): Fault[] => {
    if (input.default === undefined || convertInput(input, input.default) !== undefined) return [];
    const params = { name, value: String(input.default), expected: expectedOf(input) };
    return [{ path: ['inputs', name, 'default'], problem: { code: 'teamBadInput', params } }];
  });
  for (const [name, { tools }] of Object.entries(team.agents)) {
    for (const tool of tools.filter((each) => !KNOWN_TOOLS.includes(each.toLowerCase())))
      faults.push({
        path: ['agents', name, 'tools'],
        problem: { code: 'teamUnknownTool', params: { where: name, tool } },
      });
  }
  if (!team.steps.some(isGate) && team.source !== 'builtin')
    faults.push({ path: ['steps'], isWarning: true, problem: { code: 'teamNoGate' } });
  // A variable such as `BASH_ENV` runs code that no approval shows.
  const withEnv = [team, ...team.steps].findIndex(({ env = {} }) => Object.keys(env).length > 0);
  if (withEnv >= 0 && team.source === 'workspace' && !workspace.isTrusted())
    faults.push({ path: withEnv === 0 ? ['env'] : ['steps', withEnv - 1, 'env'], problem: { code: 'teamNeedsTrust' } });
  return faults;
}

function checkForm(step: Step): Fault[] {
  const kinds = STEP_KINDS.filter((kind) => step[kind] !== undefined);
  if (kinds.length !== 1) return [faultAt(kinds[1] ?? 'id', 'teamStepKind', step)];
  const kind = kindOf(step);
  const faults = Object.keys(step)
    .filter((field) => !FIELDS_OF[kind].some((allowed) => allowed === field))
    .map((field) => faultAt(field, 'teamFieldNotForKind', step, { field, kind }));
  if (step.serve && step.forEach)
    faults.push(faultAt('forEach', 'teamFieldNotForKind', step, { field: 'forEach', kind: 'serve' }));
  if (step.workingDir && (isAbsolute(step.workingDir) || /^(~|\.\.([/\\]|$))/.test(normalize(step.workingDir))))
    faults.push(faultAt('workingDir', 'teamFolderOutside', step, { path: step.workingDir }));
  return faults;
}

function checkOrder({ steps }: Team, step: Step, before: Set<string>): Fault[] {
  const faults = step.needs
    .filter((need) => !steps.some(({ id }) => id === need))
    .map((need) => faultAt('needs', 'teamNoSuchStep', step, { step: need }));
  if (steps.find(({ id }) => id === step.id) !== step) faults.push(faultAt('id', 'teamIdTaken', step));
  if (before.has(step.id)) faults.push(faultAt('needs', 'teamCycle', step));
  if (typeof step.onFail !== 'object') return faults;
  const { goto } = step.onFail;
  if (goto === undefined) {
    if (!steps.some((other) => before.has(other.id) && (other.agent ?? other.team)))
      faults.push(faultAt('onFail', 'teamNoOwner', step));
  } else if (!steps.some(({ id }) => id === goto))
    faults.push(faultAt('onFail', 'teamNoSuchStep', step, { step: goto }));
  else if (goto !== step.id && !before.has(goto)) faults.push(faultAt('onFail', 'teamGotoLater', step, { step: goto }));
  return faults;
}

function checkOwnership(step: Step, others: Step[], before: Map<Step, Set<string>>): Fault[] {
  const fixedPaths = ({ writes = [], isolation }: Step): string[] =>
    isolation ? [] : writes.filter((glob) => referencesIn(glob).length === 0);
  const own = fixedPaths(step);
  if (own.length === 0) return [];
  const rival = others.find(
    (other) =>
      !before.get(step)?.has(other.id) && !before.get(other)?.has(step.id) && mayOverlap(own, fixedPaths(other)),
  );
  return rival ? [{ ...faultAt('writes', 'teamSharedPaths', step, { step: rival.id }), isWarning: true }] : [];
}

function checkWorker(team: Team, step: Step, before: Set<string>, { agents, workspace }: Surroundings): Fault[] {
  if (step.agent !== undefined) {
    const definition = agentOfStep(team, step.agent, agents);
    if (!definition) return [faultAt('agent', 'teamNoSuchAgent', step, { name: step.agent })];
    return definition.blockedBy ? [{ path: ['agent'], problem: definition.blockedBy }] : [];
  }
  if (step.check === undefined || listChecks(workspace.path).includes(step.check)) return [];
  const fault = faultAt('check', 'teamNoSuchCheck', step, { name: step.check });
  // An earlier agent may yet save it.
  return [team.steps.some(({ id, agent }) => agent && before.has(id)) ? { ...fault, isWarning: true } : fault];
}

async function checkInnerTeam(team: Team, step: Step, around: Surroundings, above: string[]): Promise<Fault[]> {
  const { team: name, with: given = {} } = step;
  if (name === undefined) return [];
  const inner = await around.library.find(name);
  if (!inner) return [faultAt('team', 'teamNoSuchTeam', step, { name })];
  if (above.includes(inner.file) || above.length >= DEEPEST_NESTING)
    return [faultAt('team', 'teamInItself', step, { name, limit: DEEPEST_NESTING })];
  const error = (await checkTeam(inner, around, above)).find(isError);
  if (error?.problem.code === 'teamInItself' || error?.problem.code === 'teamNeedsTrust')
    return [{ path: ['team'], problem: error.problem }];
  if (error) return [faultAt('team', 'teamInnerBroken', step, { file: error.file, line: error.line })];
  const inputs = inner.team?.inputs ?? {};
  const names = Object.keys(inputs);
  return [
    ...Object.entries(given)
      .filter(([key, value]) => inputs[key]?.type === 'command' && !commandInputIn(team, String(value)))
      .flatMap(([, value]) =>
        referencesIn(String(value)).map((reference) => faultAt('with', 'teamValueAsCode', step, { reference })),
      ),
    ...Object.keys(given)
      .filter((key) => !names.includes(key))
      .map((key) =>
        faultAt('with', 'teamUnknownInput', step, { team: name, name: key, names: names.join(', ') || '-' }),
      ),
    ...names
      .filter((key) => inputs[key]?.default === undefined && !Object.hasOwn(given, key))
      .map((key) => faultAt('with', 'teamInputMissing', step, { team: name, name: key })),
  ];
}
