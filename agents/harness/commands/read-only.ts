import { parseCommand, type Part } from './parse.ts';

const wordsIn = (list: string): Set<string> => new Set(list.split(' '));

const WHATEVER_THEIR_ARGUMENTS = wordsIn(
  'basename cat cd cmp cut diff dirname du echo false grep head ls nl pwd realpath seq sleep stat tail tr true wc which',
);
const GIT_VERBS = wordsIn(
  'blame describe diff log ls-files ls-tree merge-base rev-list rev-parse shortlog show status',
);

const GIT_LISTINGS = /^(branch( (--show-current|-a|-r|-vv?|--list))*|remote( -v)?|stash list|tag( -l)?)$/;

function gitOnlyLooks([verb = '', ...rest]: string[]): boolean {
  if (verb === '--no-pager') return gitOnlyLooks(rest);
  if (GIT_LISTINGS.test([verb, ...rest].join(' '))) return true;
  // Git takes any unambiguous start of an option's name.
  return GIT_VERBS.has(verb) && !rest.some((arg) => /^--(ou|ext|textc|show-sig|help)/.test(arg));
}

/** Programs that only look unless told otherwise. */
const IF_ARGUMENTS_ARE = new Map<string, (args: string[]) => boolean>([
  ['git', gitOnlyLooks],
  ['find', (args) => !args.some((arg) => /^-(exec|ok|delete|fprint|fls)/.test(arg))],
  ['printf', ([format = '']) => !format.startsWith('-')],
  ['rg', (args) => !args.some((arg) => /^--(pre|hostname-bin)/.test(arg))],
  [
    'sed',
    ([quiet, script = '', ...files]) =>
      quiet === '-n' && /^[\d,$]+p$/.test(script) && !files.some((file) => file.startsWith('-')),
  ],
]);

export function onlyLooks({ program, byPath, args }: Part): boolean {
  if (byPath) return false;
  if (WHATEVER_THEIR_ARGUMENTS.has(program)) return true;
  return (
    args.every(({ literal }) => literal) && (IF_ARGUMENTS_ARE.get(program)?.(args.map(({ text }) => text)) ?? false)
  );
}

/** True only for a command that plainly just looks. Whatever this does not know counts as changing things. */
export function isReadOnlyCommand(command: string): boolean {
  const { parts, assignments, redirectsToFile } = parseCommand(command);
  return parts.length > 0 && assignments.length === 0 && !redirectsToFile && parts.every(onlyLooks);
}
