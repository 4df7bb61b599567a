import { argumentsOf } from '../../shared/calls.ts';
import type { Outcome } from '../../shared/events.ts';
import type { RunView, ToolItem } from '../../shared/run-view.ts';
import { partsBehindExitCode } from '../harness/commands/exit-code.ts';
import { parseCommand, type Part } from '../harness/commands/parse.ts';
import { onlyLooks } from '../harness/commands/read-only.ts';

// How the common test runners say that they ran none, and that they ran some.
const NO_TESTS =
  /\bno tests? (ran|found|were found|to run|files found|executed)|\[no test files\]|\b(ran|running) 0 tests|\btests(:| run:)? 0\b|\b0 (passing|examples|tests? (passed|ran|run|from))|collected 0 items/i;
const SOME_TESTS =
  /\b[1-9]\d* (passed|passing)|\b(ran|running) [1-9]\d* tests?|\btests(:| run:)? [1-9]|^ok\s+\S+\s+\S+(\s+coverage: [^[\n]*)?$/im;
// How they give their verdict, for when the exit code is another program's.
const SAYS_FAILED = /\b[1-9]\d* (failed|failing|failures?|errors?)\b|\b(fail|failures:|errors:) [1-9]|^FAIL(ED)?\b/im;
const SAYS_PASSED = /\b[1-9]\d* (passed|passing)|\b(fail|failures:) 0\b|^ok\b/im;

export const ranNoTests = (output: string): boolean => NO_TESTS.test(output) && !SOME_TESTS.test(output);

const CHANGES_FILES = /^(cp|mv|rm|rmdir|mkdir|touch|ln|chmod|sed|tee|patch|tar|unzip|truncate)$/;
const PROVES_NOTHING =
  /^(git|export|set|unset|source|\.|test|\[|kill|ps|env|date|sort|uniq|awk|xargs|find|printf|rg|jq|wait|exit|read)$/;

const INSTALLS =
  /^((npm|pnpm|yarn|bun|(python[\d.]* -m |uv )?pip3?|uv|cargo|go) (i|install|ci|add|get|init|new|mod|sync|remove|uninstall)|(python[\d.]* -m|uv) venv)( |$)/;
const ASKS_ABOUT_ITSELF = /^\S+ (--version|-version|version|--help)$|^(node|npm) -v$/;

const lineOf = ({ program, args }: Part): string => [program, ...args.map(({ text }) => text)].join(' ');
const changesFiles = (part: Part): boolean =>
  !onlyLooks(part) && (CHANGES_FILES.test(part.program) || INSTALLS.test(lineOf(part)));

const exercises = (part: Part): boolean =>
  !part.wraps &&
  !onlyLooks(part) &&
  !changesFiles(part) &&
  !ASKS_ABOUT_ITSELF.test(lineOf(part)) &&
  !PROVES_NOTHING.test(part.program);

function verdictOf(command: string, exitCode: number, output: string): Outcome['checked'] {
  const passed = ranNoTests(output) ? 'none' : 'passed';
  if (partsBehindExitCode(command).some(exercises)) return exitCode === 0 ? passed : 'failed';
  if (SAYS_FAILED.test(output)) return 'failed';
  return SAYS_PASSED.test(output) ? passed : 'none';
}

/** Whether a call ran a command that puts the work to the test. */
export const triesCommand = ({ call }: ToolItem): boolean =>
  call.name === 'bash' && parseCommand(String(argumentsOf(call)['command'])).parts.some(exercises);

/** What a call shows of the work: a verdict, that there is something new to check, or nothing. */
export function bearingOf({ call, result }: ToolItem): Outcome['checked'] {
  // It may have changed files, and it casts doubt on an earlier pass.
  if (call.name === 'bash' && result?.failure === 'timeout') return 'none';
  const view = result?.view;
  if (!result || !view) return undefined;
  if (view.kind === 'diff') return 'none';
  if (view.kind === 'page') return result.failure === 'stopped' ? undefined : result.failure ? 'failed' : 'passed';
  if (call.name !== 'bash' || view.kind !== 'command' || view.exitCode === null) return undefined;
  const command = String(argumentsOf(call)['command']);
  const { parts, redirectsToFile } = parseCommand(command);
  if (parts.some(exercises)) return verdictOf(command, view.exitCode, result.text);
  return redirectsToFile || parts.some(changesFiles) ? 'none' : undefined;
}

/** How the latest turn's work was last checked. It goes by what was run, never by what a model says. */
export function evidenceOf({ agents, turn, teams }: RunView): NonNullable<Outcome['checked']> {
  // A gate that passed later, on another branch, does not make up for one that failed.
  const team = Object.values(teams).findLast(({ within, endedAt = 0 }) => !within && endedAt >= (turn?.at ?? 0));
  if (
    team?.status === 'failed' &&
    !team.callId &&
    Object.values(team.steps).some(({ result }) => result?.status === 'failed' && !result.problem)
  )
    return 'failed';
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
