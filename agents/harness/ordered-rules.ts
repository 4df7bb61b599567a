import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { RULE_ACTIONS, type RuleList } from '../../shared/agent.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import { matchesWildcard } from '../files/wildcard.ts';
import { coversTool } from '../mcp/names.ts';
import { asGitCall } from './commands/git-call.ts';
import { namedFiles } from './commands/named-files.ts';
import { parseCommand, type Part, type Word } from './commands/parse.ts';
import type { Situation } from './situation.ts';

export type Rule = RuleList['patterns'][number];
type Ruled = { rules?: RuleList[] };

const strictness = (rule?: Rule): number => (rule ? RULE_ACTIONS.indexOf(rule.action) : 0);

/** Nothing unless one of them asks or denies. */
function strictest(rules: (Rule | undefined)[]): Rule | undefined {
  return rules.filter((rule) => strictness(rule) > 0).toSorted((a, b) => strictness(b) - strictness(a))[0];
}

const listsOn = ({ rules = [] }: Ruled, subjects: RuleList['on'][]): Rule[][] =>
  rules.filter(({ on }) => subjects.includes(on)).map(({ patterns }) => patterns);

/** The pattern, and the same with each `**` folder standing for none. */
function spellings(pattern: string, left = 4): string[] {
  const at = pattern.indexOf('**/');
  if (at < 0 || left === 0) return [pattern];
  const before = pattern.slice(0, at);
  return spellings(pattern.slice(at + 3), left - 1).flatMap((rest) => [`${before}*/${rest}`, before + rest]);
}

/** The rule that holds an agent back from a real path, if one does. An allowance is read narrowly, and the rest widely. */
export function ruleForPath(agent: Ruled, kind: 'read' | 'write', workspace: string, path: string): Rule | undefined {
  if (!agent.rules) return undefined;
  const short = shortPath(workspace, path).replaceAll(sep, '/');
  const whole = path.replaceAll(sep, '/');
  const matches = ({ match, action }: Rule): boolean => {
    const pattern = match.replace(/^\.\//, '').replace(/^~(?=\/|$)/, () => homedir().replaceAll(sep, '/'));
    const subject = /^(\/|\w:)/.test(pattern) ? whole : short;
    // A folder may be listed and searched if what is in it may be read.
    if (action === 'allow') return [subject, `${subject}/`].some((each) => matchesWildcard(pattern, each));
    // Some file systems ignore case.
    const names = [subject, `/${short}`, basename(path)].map((name) => name.toLowerCase());
    return spellings(pattern.toLowerCase()).some((each) => names.some((name) => matchesWildcard(each, name)));
  };
  const lists = listsOn(agent, isInside(workspace, path) ? [kind] : [kind, 'outside']);
  return strictest(lists.map((patterns) => patterns.findLast(matches)));
}

/** An allowance is about the host unless it has a scheme. A restriction holds if it fits either way. */
export function ruleForAddress(agent: Ruled, host: string, url: string): Rule | undefined {
  const matches = ({ match, action }: Rule): boolean =>
    action === 'allow'
      ? matchesWildcard(match, match.includes('://') ? url : host)
      : [host, url, url.replace(/^\w+:\/\//, '')].some((each) =>
          matchesWildcard(match.toLowerCase(), each.toLowerCase()),
        );
  return strictest(listsOn(agent, ['fetch']).map((patterns) => patterns.findLast(matches)));
}

export const ruleForMcpTool = (agent: Ruled, server: string, tool?: string): Rule | undefined =>
  strictest(
    listsOn(agent, ['mcp']).map((patterns) => patterns.findLast(({ match }) => coversTool(match, server, tool))),
  );

const lineOf = (program: string, args: Word[]): string => [program, ...args.map(({ text }) => text)].join(' ');

/** `git log *` covers `git log` too. */
const covers = (pattern: string, line: string): boolean =>
  matchesWildcard(pattern, line) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), line));

function ruleForPart(patterns: Rule[], part: Part): Rule | undefined {
  const { program, written, args } = part;
  const git = asGitCall(part);
  // Neither a path to the program nor git's own options get round a restriction.
  const forms = [lineOf(written, args), lineOf(program, args), ...(git ? [lineOf(`git ${git.verb}`, git.args)] : [])];
  const index = patterns.findLastIndex(({ match, action }) =>
    action === 'allow'
      ? match === '*' || (program !== '' && covers(match, lineOf(written, args)))
      : forms.some((line) => covers(match, line)),
  );
  const found = patterns[index];
  if (program === 'cd' && found?.match === '*') return undefined;

  // What the shell has yet to expand may turn out to be what a later rule holds back.
  const unknown = args.findIndex(({ literal }) => !literal);
  if (program !== '' && unknown < 0) return found;
  const known = program && `${lineOf(program, args.slice(0, unknown))} `;
  const doubt = patterns.slice(index + 1).find(({ match, action }) => {
    const start = match.split(/[*?]/, 1).join('');
    return action !== 'allow' && (start.startsWith(known) || known.startsWith(start));
  });
  return strictest([found, doubt && { ...doubt, action: 'ask' }]);
}

/** The rule that holds an agent back from a command, if one does. Every program and named file in it is checked. */
export function ruleForCommand(command: string, confined: boolean, situation: Situation): Rule | undefined {
  const { agent, workspace, cwd, scratch } = situation;
  if (!agent.rules) return undefined;
  const lists = listsOn(agent, confined ? ['command'] : ['command', 'unsandboxed']);
  const script = parseCommand(command);
  const { parts, assignments, redirectsToFile } = script;
  const onFiles = namedFiles(script).map(({ kind, path }) => {
    const whole = resolve(cwd, path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir));
    return isInside(scratch, whole) ? undefined : ruleForPath(agent, kind, workspace, whole);
  });
  // A variable or a redirect can turn an allowed program to any purpose.
  const isPlain = assignments.length === 0 && !redirectsToFile;
  return strictest([
    ...onFiles,
    ...lists.flatMap((patterns) => {
      const ofLine = patterns.findLast(({ match }) => /[<>|;&="'$`]/.test(match) && covers(match, command.trim()));
      const fallback = isPlain || ofLine ? undefined : patterns.findLast(({ match }) => match === '*');
      return [...parts.map((part) => ruleForPart(patterns, part)), ofLine, fallback];
    }),
  ]);
}
