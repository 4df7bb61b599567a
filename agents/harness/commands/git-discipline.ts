import { asGitCall, type GitCall } from './git-call.ts';
import { hasOption } from './options.ts';
import { type Script, within, type Word } from './parse.ts';

export interface Breach {
  cause: string;
  advice: string;
}

export interface GitFacts {
  /** What is at a path, given relative to where the command starts. */
  kindOf(path: string): 'file' | 'folder' | undefined;
  mayAmend: boolean;
}

const BREACHES = {
  sweepingAdd: {
    cause: "Staging everything, a folder or a pattern could take in other people's work.",
    advice: 'Name each file that you changed: git add FILE…',
  },
  sweepingCommit: {
    cause: "Committing every changed file could take in other people's work.",
    advice: 'Name your own files: git commit -m … -- FILE…',
  },
  hardReset: {
    cause: "git reset --hard destroys uncommitted work, other people's too.",
    advice: 'Use git restore FILE on your own files, git reset --keep, or git revert.',
  },
  sweepingCheckout: {
    cause: "This discards uncommitted work wholesale, other people's too.",
    advice: 'Use git restore FILE on your own files, or git switch BRANCH.',
  },
  clean: {
    cause: "git clean deletes untracked files, other people's too.",
    advice: 'See them with git clean -n, and rm those that you made.',
  },
  forcePush: {
    cause: "A forced push can destroy other people's commits.",
    advice: 'Pull, resolve, and push as usual; or ask the user to force it.',
  },
  skippedHooks: {
    cause: "The project's git hooks may not be skipped.",
    advice: 'Fix what the hook reports, then try again.',
  },
  amend: { cause: 'The user has not asked for a commit to be amended.', advice: 'Make a new commit.' },
  unreadable: {
    cause: 'Cadre cannot tell what this git command would do.',
    advice: 'Spell it out, with no variables, substitutions or aliases.',
  },
} satisfies Record<string, Breach>;

type Name = keyof typeof BREACHES;

const HOOK_SWITCHES = /^(HUSKY|LEFTHOOK)=["']?(0|false)|^(SKIP|HUSKY_SKIP_HOOKS)=|^GIT_CONFIG_\w+=.*core\.hookspath/i;

/** The first rule of git discipline that a command breaks. These hold for every agent, at every level. */
export function gitBreach({ parts, assignments }: Script, facts: GitFacts): Breach | undefined {
  const madeFolders = parts
    .filter(({ program }) => program === 'mkdir')
    .flatMap(({ args, folder }) => args.map(({ text }) => `${within(folder, text)}/`));
  const kindOf: GitFacts['kindOf'] = (path) =>
    facts.kindOf(path) ?? (madeFolders.some((made) => made.startsWith(`${path}/`)) ? 'folder' : undefined);
  for (const call of parts.flatMap((part) => asGitCall(part) ?? [])) {
    const switchesHooksOff =
      /^(commit|push|merge)$/.test(call.verb) && assignments.some((text) => HOOK_SWITCHES.test(text));
    const name = switchesHooksOff ? 'skippedHooks' : breachIn(call, { ...facts, kindOf });
    if (name) return BREACHES[name];
  }
  return undefined;
}

function breachIn(call: GitCall, facts: GitFacts): Name | false {
  const { verb, operands, config } = call;
  const has = (...names: string[]): boolean => hasOption(call, ...names);
  const hidden = operands.some(({ literal }) => !literal);
  const sweeps = has('--pathspec-from-file') || operands.some((word) => namesMany(word, call.folder, facts));

  if (verb === '' || config.some((setting) => /^alias\./i.test(setting))) return 'unreadable';
  if (has('--no-verify') || config.some((setting) => /^core\.hookspath/i.test(setting))) return 'skippedHooks';
  switch (verb) {
    case 'add':
    case 'stage':
      return (
        (sweeps || has('-A', '--all', '--no-ignore-removal') || (operands.length === 0 && has('-u', '--update'))) &&
        !has('-n', '--dry-run') &&
        'sweepingAdd'
      );
    case 'commit':
      if (has('-n')) return 'skippedHooks';
      if (has('--amend') && !facts.mayAmend) return 'amend';
      return (sweeps || has('-a', '--all')) && 'sweepingCommit';
    case 'reset':
      return has('--hard') ? 'hardReset' : hidden && 'unreadable';
    case 'checkout':
      return hidden ? 'unreadable' : (sweeps || has('-f', '--force')) && 'sweepingCheckout';
    case 'switch':
      return has('-f', '--force', '--discard-changes') && 'sweepingCheckout';
    case 'restore':
      return sweeps && (has('-W', '--worktree') || !has('-S', '--staged')) && 'sweepingCheckout';
    case 'checkout-index':
      return has('-a', '--all') && has('-f', '--force') && 'sweepingCheckout';
    case 'read-tree':
      return has('--reset') && has('-u') && 'hardReset';
    case 'clean':
      return !has('-n', '--dry-run') && 'clean';
    case 'push':
      if (
        has('-f', '--force-with-lease', '--force-if-includes', '--mirror') ||
        operands.some(({ text }) => text.startsWith('+'))
      )
        return 'forcePush';
      return hidden && 'unreadable';
    default:
      return false;
  }
}

/** Whether git would take the word for more than one file. */
function namesMany({ text, literal }: Word, folder: string, facts: GitFacts): boolean {
  const kind = facts.kindOf(within(folder, text).replace(/(?<=.)\/+$/, ''));
  // A real file may have brackets in its name, as `[id].tsx` does.
  if (kind === 'file' && !/[*?]/.test(text)) return false;
  return kind === 'folder' || !literal || /^:|[*?[]|\/$/.test(text);
}

/** Whether a user's message asks for a commit to be amended, rather than warning against it. */
export function asksToAmend(message: string): boolean {
  return message
    .split(/[.;,!?\n。；，！？]/)
    .some(
      (clause) =>
        /amend|修补.*提交|(修改|修正|并入|追加到|合并到)(上|最近|刚才).*提交/i.test(clause) &&
        !/\b(not|no|never|without|avoid)\b|n['’]t|不|别|勿|禁止/i.test(clause),
    );
}
