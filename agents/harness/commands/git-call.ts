import { type Options, readOptions, valuesOf } from './options.ts';
import { type Part, within, type Word } from './parse.ts';

export interface GitCall extends Options {
  /** Empty when it is known only once the command runs. */
  verb: string;
  /** All that follows the verb. */
  args: Word[];
  /** Each `name=value` given with `-c`. */
  config: string[];
  folder: string;
}

const BEFORE_THE_VERB = '-C -c --git-dir --work-tree --namespace --config-env'.split(' ');
const VALUED = new Map(
  Object.entries({
    commit:
      '-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date --fixup --squash --trailer',
    checkout: '-b -B --orphan',
    switch: '-c --create -C --force-create --orphan',
    restore: '-s --source',
    push: '-o --push-option --repo',
    clean: '-e --exclude',
    merge: '-m -F -s -X',
  }),
);

/** The part as a call of git, if it is one or, its program being unknown, may be one. */
export function asGitCall({ program, args, folder }: Part): GitCall | undefined {
  const dashed = /^git-(.+)/.exec(program)?.[1];
  if (program !== 'git' && program !== '' && !dashed) return undefined;
  const global = readOptions(dashed ? [{ text: dashed, literal: true }, ...args] : args, BEFORE_THE_VERB, true);
  const [word, ...rest] = global.operands;
  if (!word || (program === '' && !word.literal)) return undefined;
  const verb = word.literal ? word.text : '';
  return {
    ...readOptions(rest, VALUED.get(verb)?.split(' ') ?? []),
    verb,
    args: rest,
    config: valuesOf(global, '-c', '--config-env').map(({ text }) => text),
    folder: valuesOf(global, '-C').reduce((from, { text }) => within(from, text), folder),
  };
}
