import { asGitCall, type GitCall } from './git-call.ts';
import { hasOption } from './options.ts';
import type { Part } from './parse.ts';

const DELETING = new Set(['rm', 'rmdir', 'unlink', 'shred', 'truncate', 'rimraf', 'trash']);
const DRASTIC = new Set(['dd', 'sudo', 'doas', 'su']);
const PUBLISHING = new Set(['npm', 'pnpm', 'yarn', 'cargo', 'twine', 'mvn', 'gem', 'docker']);

function deletes({ program, args }: Part): boolean {
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));
  return (
    DELETING.has(program) ||
    (program === 'find' && has(/^-delete$/)) ||
    (program === 'rsync' && has(/^--(del|remove-source)/))
  );
}

/** No checkpoint holds a repository's history. A pattern such as `.*` takes it too. */
export function deletesRepository(part: Part): boolean {
  if (!deletes(part) && part.program !== 'mv') return false;
  return part.args.some(
    ({ text, literal }) =>
      /(^|\/)\.git(\/(\*|objects|refs)?\/?)?$/i.test(text) || (!literal && /(^|\/)\.(g|gi|git)?[*?[]/.test(text)),
  );
}

/** Whether it may lose or publish something. `isThrowaway` says which paths nobody would miss. */
export function isRisky(part: Part, isThrowaway: (path: string, folder: string) => boolean): boolean {
  const { program, args, folder } = part;
  if (program === '' || DRASTIC.has(program)) return true;
  if (PUBLISHING.has(program)) return args.some(({ text }) => /^(publish|unpublish|upload|deploy|push)$/.test(text));
  if (deletes(part))
    return !args.every(({ text, literal }) => literal && (text.startsWith('-') || isThrowaway(text, folder)));
  const git = asGitCall(part);
  return git !== undefined && isRiskyGit(git);
}

function isRiskyGit(call: GitCall): boolean {
  const { verb, operands, args } = call;
  switch (verb) {
    case 'restore':
      return hasOption(call, '-W', '--worktree') || !hasOption(call, '-S', '--staged');
    case 'checkout':
      return !hasOption(call, '-b') || args.some(({ text }) => text === '--');
    case 'stash':
      return !/^(list|show|apply|pop)$/.test(operands[0]?.text ?? '');
    case 'branch':
    case 'tag':
      return hasOption(call, '-d', '-D', '-M', '-f', '--delete', '--force');
    case 'switch':
      return hasOption(call, '-C', '--force-create');
    // What these delete can lie outside the workspace, or in a nested repository, where no checkpoint holds it.
    case 'worktree':
    case 'submodule':
      return /^(remove|prune|deinit)$/.test(operands[0]?.text ?? '') || hasOption(call, '-f', '--force');
    case 'reflog':
      return /^(expire|delete)$/.test(operands[0]?.text ?? '');
    default:
      return /^(rm|push|rebase|reset|gc|prune|update-ref|filter-branch|filter-repo)$/.test(verb);
  }
}
