// A word in which the shell expands nothing: plain characters, or quotes with nothing active inside.
const WORD = String.raw`(?:[\p{L}\p{N}_./:=@%+,^~-]|'[^']*'|"[^"$\x60\\!]*")+`;
const TOKEN = new RegExp(String.raw`[ \t]*(?:(&&|\|\||[|;\n])|(${WORD}))`, 'guy');

const PROGRAMS = new Set(
  'basename cat cmp cut diff dirname du echo false grep head ls nl pwd realpath seq sleep stat tail tr true wc which'.split(
    ' ',
  ),
);
const GIT_VERBS = new Set(
  'blame describe diff log ls-files ls-tree merge-base rev-list rev-parse shortlog show status'.split(' '),
);
// These write a file or start another program. Git takes any unambiguous start of an option's name.
const GIT_ACTING_OPTION = /^--(ou|ext|textc|show-sig|help)/;

/** True only for a command that plainly just looks. Whatever this does not understand counts as changing things. */
export function isReadOnlyCommand(command: string): boolean {
  const text = command.trim();
  const parts: string[][] = [[]];
  let read = 0;
  for (const [token, separator, word = ''] of text.matchAll(TOKEN)) {
    read += token.length;
    if (separator) parts.push([]);
    else parts.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
  }
  return read === text.length && parts.every(onlyLooks);
}

function onlyLooks([program = '', verb = '', ...rest]: string[]): boolean {
  if (program !== 'git') return PROGRAMS.has(program);
  return GIT_VERBS.has(verb) && !rest.some((word) => GIT_ACTING_OPTION.test(word));
}
