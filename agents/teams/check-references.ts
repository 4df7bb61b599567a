import type { Problem } from '../../shared/problems.ts';
import { parseCondition, REFERENCE, referencesIn, referencesTo } from '../../shared/teams/references.ts';
import type { Step, Team } from '../../shared/teams/schema.ts';
import { referencesAsCode } from './command-text.ts';
import type { Path } from './files/yaml.ts';

import { commandInputIn } from './inputs.ts';

export interface Fault {
  path: Path;
  problem: Problem;
  isWarning?: true;
}

const FILLED_FIELDS = [
  'prompt',
  'run',
  'approve',
  'forEach',
  'env',
  'workingDir',
  'writes',
  'devices',
  'with',
] as const;
const LOOKS_MEANT = /\{\{\s*([a-z]+(?:\.[\w-]+)+|in\w{2,4})\s*\}\}/gi;

const textsOf = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : typeof value === 'object' && value ? Object.values(value).flatMap(textsOf) : [];

/** `before` holds the steps that have ended by the time that it is read. */
function faultIn(
  reference: string,
  team: Team,
  where: string,
  before: Set<string>,
  hasItem: boolean,
): Problem | undefined {
  const [root, name = '', ...rest] = reference.split('.');
  const params = { where, reference };
  if (root === 'item') return hasItem ? undefined : { code: 'teamItemOutsideList', params };
  if (root === 'input' || root === 'agents')
    return name ? { code: 'teamBadReference', params: { ...params, choices: root } } : undefined;
  const target = root === 'steps' ? team.steps.find(({ id }) => id === name) : undefined;
  if (target && !before.has(name)) return { code: 'teamLaterStep', params: { ...params, step: name } };
  const known =
    root === 'inputs'
      ? Object.keys(team.inputs).map((input) => `inputs.${input}`)
      : target
        ? referencesTo(target)
        : [...before].slice(0, 10).map((id) => `steps.${id}.output`);
  // What lies inside a `json` output or a list is known only when it runs.
  const isOpen = (each: string): boolean =>
    rest.length > 2 && reference.startsWith(`${each}.`) && !known.some((other) => other.startsWith(`${each}.`));
  if (known.some((each) => each === reference || isOpen(each))) return undefined;
  return { code: 'teamBadReference', params: { ...params, choices: known.join(', ') || '-' } };
}

export function checkTeamReferences(team: Team): Fault[] {
  return Object.entries(team.env).flatMap(([name, value]) =>
    referencesIn(value).flatMap((reference) => {
      const problem = faultIn(reference, team, team.name, new Set(), false);
      return problem ? { path: ['env', name], problem } : [];
    }),
  );
}

export function checkStepReferences(team: Team, step: Step, before: Set<string>): Fault[] {
  const where = step.id;
  const faults: Fault[] = [];
  const look = (field: string, reference: string): void => {
    const problem = faultIn(reference, team, where, before, step.forEach !== undefined && field !== 'forEach');
    if (problem) faults.push({ path: [field], problem });
  };
  for (const field of FILLED_FIELDS) {
    for (const text of textsOf(step[field])) {
      for (const reference of new Set(referencesIn(text))) look(field, reference);
      for (const [, reference = ''] of text.replace(REFERENCE, '').matchAll(LOOKS_MEANT))
        faults.push({
          path: [field],
          isWarning: true,
          problem: { code: 'teamNotAReference', params: { where, reference } },
        });
    }
  }
  if (step.if !== undefined) {
    const condition = parseCondition(step.if);
    if (condition) look('if', condition.reference);
    else faults.push({ path: ['if'], problem: { code: 'teamBadCondition', params: { where } } });
    const isStatus = /^steps\.[^.]+\.status$/.test(condition?.reference ?? '');
    if (isStatus && !/^(passed|failed|skipped)$/.test(condition?.value ?? ''))
      faults.push({ path: ['if'], problem: { code: 'teamBadStatus', params: { where } } });
  }
  if (
    typeof step.forEach === 'string' &&
    (step.forEach.replace(REFERENCE, '') !== '' || referencesIn(step.forEach).length !== 1)
  )
    faults.push({ path: ['forEach'], problem: { code: 'teamBadList', params: { where } } });
  for (const reference of commandInputIn(team, step.run) ? [] : referencesAsCode(step.run ?? ''))
    faults.push({ path: ['run'], problem: { code: 'teamValueAsCode', params: { where, reference } } });
  return faults;
}
