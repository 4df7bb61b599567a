import { argumentsOf } from '../../shared/calls.ts';
import type { Outcome } from '../../shared/events.ts';
import type { RunView, ToolItem } from '../../shared/run-view.ts';
import { parseCommand, type Part } from '../harness/commands/parse.ts';
import { isReadOnlyCommand, onlyLooks } from '../harness/commands/read-only.ts';

// How the common test runners say that they ran none, and that they ran some.
const NO_TESTS =
  /\bno tests? (ran|found|were found|to run|files found|executed)|\[no test files\]|\b(ran|running) 0 tests|\btests(:| run:)? 0\b|\b0 (passing|examples|tests? (passed|ran|run|from))|collected 0 items/i;
const SOME_TESTS =
  /\b[1-9]\d* (passed|passing)|\b(ran|running) [1-9]\d* tests?|\btests(:| run:)? [1-9]|^ok\s+\S+\s+\S+$/im;

export const ranNoTests = (output: string): boolean => NO_TESTS.test(output) && !SOME_TESTS.test(output);

const CHANGES_FILES = /^(cp|mv|rm|rmdir|mkdir|touch|ln|chmod|sed|tee|patch|tar|unzip|truncate)$/;
const PROVES_NOTHING =
  /^(git|export|set|unset|source|\.|test|\[|kill|ps|env|date|sort|uniq|awk|xargs|find|printf|rg|wait|exit|read)$/;

const installs = ({ program, args }: Part): boolean =>
  /^(npm|pnpm|yarn|pip3?|uv|cargo|go)$/.test(program) &&
  /^(i|install|ci|add|get|init|remove|uninstall)$/.test(args[0]?.text ?? '');

const exercises = (part: Part): boolean =>
  !part.wraps &&
  !onlyLooks(part) &&
  !installs(part) &&
  !CHANGES_FILES.test(part.program) &&
  !PROVES_NOTHING.test(part.program);

/** What a call shows of the work: a verdict, that there is something new to check, or nothing. */
function bearingOf({ call, result }: ToolItem): Outcome['checked'] {
  const view = result?.view;
  if (!result || !view) return undefined;
  if (view.kind === 'diff') return 'none';
  if (view.kind === 'page') return result.failure ? 'failed' : 'passed';
  if (view.kind !== 'command' || view.exitCode === null) return undefined;
  const command = String(argumentsOf(call)['command']);
  const { parts, redirectsToFile } = parseCommand(command);
  if (parts.some(exercises)) return view.exitCode !== 0 ? 'failed' : ranNoTests(result.text) ? 'none' : 'passed';
  const changes =
    !isReadOnlyCommand(command) && (redirectsToFile || parts.some((part) => CHANGES_FILES.test(part.program)));
  return changes ? 'none' : undefined;
}

/** How the latest turn's work was last checked. It goes by what was run, never by what a model says. */
export function evidenceOf({ agents, turn }: RunView): NonNullable<Outcome['checked']> {
  const items = Object.values(agents)
    .flatMap((agent) => agent.items)
    .filter(({ key }) => Number.parseInt(key) > (turn?.seq ?? 0));
  const check = items.findLast((item) => item.kind === 'check');
  const latest = items
    .filter((item) => item.kind === 'tool')
    .toSorted((a, b) => (a.endedSeq ?? 0) - (b.endedSeq ?? 0))
    .findLast(bearingOf);
  if (check && Number(check.key) > (latest?.endedSeq ?? 0)) return check.passed ? 'passed' : 'failed';
  return (latest && bearingOf(latest)) ?? 'none';
}
