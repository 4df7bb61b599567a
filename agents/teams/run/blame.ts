import { stepsBefore } from '../../../shared/teams/graph.ts';
import type { Step } from '../../../shared/teams/schema.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import { owns } from '../../harness/owned-paths.ts';

const PATH = /(?<![\p{L}\p{N}_@./-])[\p{L}\p{N}_@./-]+\.[A-Za-z]\w*/gu;
const MOST_PATHS = 100;

function pathsIn(evidence: string, workspace: string): string[] {
  const relative = evidence
    .replaceAll(`file://${workspace}/`, '')
    .replaceAll(`${workspace}/`, '')
    .replace(/\bhttps?:\/\/[^/\s]+\//g, '');
  const paths = (relative.match(PATH) ?? []).map((path) => path.replace(/^(\.\.?\/)+/, ''));
  return [...new Set(paths)].filter((path) => !path.includes('node_modules/')).slice(0, MOST_PATHS);
}

/** The steps before a gate that own or wrote the files which its evidence names; failing that, the last ones that wrote any. */
export function ownersOfFailure(view: TeamView, gateId: string, evidence: string, workspace: string): string[] {
  const { steps } = view.team;
  const before = stepsBefore(steps, gateId);
  const workers = steps.filter(
    ({ id, agent, team }) => before.has(id) && (agent ?? team) && view.steps[id]?.status !== 'skipped',
  );
  const filesOf = ({ id }: Step): string[] => view.steps[id]?.files ?? [];
  const latest = (among: Step[]): Step[] =>
    among.filter(({ id }) => !among.some((other) => stepsBefore(steps, other.id).has(id)));

  const named = pathsIn(evidence, workspace).flatMap((path) => {
    // A tool that runs in a subfolder names its files from there.
    const writers = workers.filter((step) => filesOf(step).some((file) => file === path || file.endsWith(`/${path}`)));
    return latest(writers.length > 0 ? writers : workers.filter(({ writes }) => writes && owns(writes, path)));
  });
  const writers = workers.filter((step) => filesOf(step).length > 0);
  const blamed = named.length > 0 ? named : latest(writers.length > 0 ? writers : workers);
  return [...new Set(blamed.map(({ id }) => id))];
}
