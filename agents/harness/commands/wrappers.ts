import { hasOption, readOptions, valuesOf } from './options.ts';
import type { Word } from './parse.ts';

interface Inner {
  /** The argument lists that it starts. */
  commands: Word[][];
  /** The shell code that it runs. */
  sources: Word[];
  assignments: string[];
  folder?: string;
  /** It does nothing of its own. */
  wraps: boolean;
}

const NOTHING: Inner = { commands: [], sources: [], assignments: [], wraps: false };
const UNKNOWN: Word = { text: '', literal: false };
const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash']);

/** Programs that start the rest of their line: their options that take a value, and how many operands are their own. */
const LAUNCHERS = new Map<string, [valued: string, own: number]>([
  ['builtin', ['', 0]],
  ['busybox', ['', 0]],
  ['command', ['', 0]],
  ['doas', ['-u -C', 0]],
  ['env', ['-u --unset -C --chdir -S --split-string', 0]],
  ['exec', ['-a', 0]],
  ['flock', ['-w --timeout -E', 1]],
  ['ionice', ['-c -n', 0]],
  ['nice', ['-n --adjustment', 0]],
  ['nohup', ['', 0]],
  ['setsid', ['', 0]],
  ['stdbuf', ['-i -o -e', 0]],
  ['sudo', ['-u --user -g --group -p -C -D', 0]],
  ['time', ['-f --format -o --output', 0]],
  ['timeout', ['-s --signal -k --kill-after', 1]],
  ['watch', ['-n --interval', 0]],
  ['xargs', ['-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter --arg-file', 0]],
]);

const joined = (words: Word[]): Word => ({
  text: words.map(({ text }) => text).join(' '),
  literal: words.every(({ literal }) => literal),
});

/** What a program goes on to run, where its arguments say. `input` is a here-document that it is fed. */
export function innerCommands(program: string, args: Word[], input?: Word): Inner {
  if (program === 'eval') return { ...NOTHING, sources: [joined(args)], wraps: true };
  if (program === 'trap') return { ...NOTHING, sources: args.slice(0, 1) };
  if (program === 'find') return { ...NOTHING, commands: actionsOfFind(args) };
  if (SHELLS.has(program)) {
    const options = readOptions(args, ['-o', '-O', '--rcfile'], true);
    const [first] = options.operands;
    if (hasOption(options, '-c')) return { ...NOTHING, sources: [first ?? UNKNOWN], wraps: true };
    const runsFile = first && first.text !== '-' && !hasOption(options, '-s');
    return runsFile || hasOption(options, '--version')
      ? NOTHING
      : { ...NOTHING, sources: [input ?? UNKNOWN], wraps: true };
  }
  const launcher = LAUNCHERS.get(program);
  return launcher ? launched(program, args, launcher[0].split(' '), launcher[1]) : NOTHING;
}

function launched(program: string, args: Word[], valued: string[], own: number): Inner {
  const options = readOptions(args, valued, true);
  if (program === 'command' && hasOption(options, '-v', '-V')) return NOTHING;
  const rest = options.operands.slice(own);
  const start = rest.findIndex(({ text }) => !/^(\w+=|-$)/.test(text));
  const words = start < 0 ? [] : rest.slice(start);
  const inner: Inner = {
    ...NOTHING,
    assignments: rest.slice(0, start < 0 ? undefined : start).map(({ text }) => text),
    folder: program === 'env' ? valuesOf(options, '-C', '--chdir')[0]?.text : undefined,
    wraps: words.length > 0 && program !== 'sudo' && program !== 'doas',
  };
  const split = program === 'env' ? valuesOf(options, '-S', '--split-string') : [];
  if (split.length > 0 || program === 'watch') return { ...inner, sources: [joined([...split, ...words])] };
  if (program === 'flock' && words[0]?.text === '-c') return { ...inner, sources: words.slice(1) };
  return words.length > 0 ? { ...inner, commands: [program === 'xargs' ? [...words, UNKNOWN] : words] } : inner;
}

function actionsOfFind(args: Word[]): Word[][] {
  return args.flatMap(({ text }, index) => {
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => word.text === ';' || word.text === '+');
    return [rest.slice(0, end < 0 ? undefined : end).map((word) => (word.text === '{}' ? UNKNOWN : word))];
  });
}
