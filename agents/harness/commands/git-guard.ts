import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { realPath, shortPath } from '../../files/real-path.ts';
import { ALLOW, type Decision, deny } from '../decision.ts';
import { runCommand } from '../shell/run-command.ts';
import type { Caller } from '../tool.ts';
import { asGitCall, type GitCall } from './git-call.ts';
import { asksToAmend, gitBreach, type GitFacts } from './git-discipline.ts';
import { parseCommand, type Script } from './parse.ts';
import { onlyLooks } from './read-only.ts';

export interface GitWitness {
  caller: Caller;
  signal: AbortSignal;
  /** What the user wrote in this turn. */
  userMessages(): string[];
  /** The files that the run has changed, relative to the workspace. */
  ownFiles(): Promise<string[]>;
}

const MOST_NAMED = 10;
const DEEPEST_ALIAS = 5;
// Git never lets an alias hide one of its own commands, so these need no look-up.
const COMMON_VERBS =
  /^(add|am|apply|branch|checkout|clean|commit|config|fetch|init|merge|mv|pull|push|rebase|remote|reset|restore|revert|rm|stash|switch|tag)$/;

const quote = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const gitCallsIn = ({ parts }: Script): GitCall[] =>
  parts.filter((part) => !onlyLooks(part)).flatMap((part) => asGitCall(part) ?? []);

/** Git discipline. Unlike the rest of the policy it has to look at the repository, which it does from inside the sandbox. */
export async function guardGit(command: string, witness: GitWitness): Promise<Decision> {
  const written = parseCommand(command);
  if (gitCallsIn(written).length === 0) return ALLOW;
  const script = await withAliases(written, witness);
  const facts: GitFacts = {
    kindOf: (path) => kindOf(witness.caller.cwd, path),
    mayAmend: witness.userMessages().some(asksToAmend),
  };
  const breach = gitBreach(script, facts);
  if (breach) return deny(breach.cause, breach.advice);
  const calls = gitCallsIn(script);
  const commit = calls.find(({ verb }) => verb === 'commit');
  return commit ? guardCommit(commit, calls, witness) : ALLOW;
}

function kindOf(cwd: string, path: string): ReturnType<GitFacts['kindOf']> {
  try {
    return statSync(realPath(cwd, path)).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

async function git(folder: string, args: string[], { caller, signal }: GitWitness): Promise<string> {
  const words = [
    'git',
    '-C',
    realPath(caller.cwd, folder),
    '-c',
    'core.fsmonitor=false',
    '--no-optional-locks',
    '--literal-pathspecs',
    ...args,
  ];
  const { exitCode, output } = await runCommand(`${words.map(quote).join(' ')} 2>/dev/null`, caller, { signal });
  return exitCode === 0 ? output : '';
}

/** With the parts that the user's own aliases, such as `git co`, stand for. */
async function withAliases(script: Script, witness: GitWitness, depth = 0): Promise<Script> {
  const parts = [...script.parts];
  for (const { verb, args, folder } of gitCallsIn(script)) {
    if (!verb || COMMON_VERBS.test(verb) || depth > DEEPEST_ALIAS) continue;
    const alias = await git(folder, ['config', '--get', `alias.${verb}`], witness);
    if (!alias) continue;
    const rest = args.map(({ text, literal }) => (literal ? quote(text) : '$unknown')).join(' ');
    const source = `cd ${quote(folder)}; ${alias.startsWith('!') ? alias.slice(1) : `git ${alias}`} ${rest}`;
    parts.push(...(await withAliases(parseCommand(source), witness, depth + 1)).parts);
  }
  return { ...script, parts };
}

/** A commit holds only the run's own files. One that names another's changes needs the user's word. */
async function guardCommit(commit: GitCall, calls: GitCall[], witness: GitWitness): Promise<Decision> {
  const { cwd, workspace } = witness.caller;
  const top = await git(commit.folder, ['rev-parse', '--show-toplevel'], witness);
  if (!top) return ALLOW;
  const own = new Set(await witness.ownFiles());
  const foreignIn = (listing: string, skip: number): string[] =>
    listing
      .split('\0')
      .filter(Boolean)
      .map((entry) => shortPath(workspace, join(top, entry.slice(skip))))
      .filter((path) => !own.has(path));
  const listed = (paths: string[]): string =>
    paths.slice(0, MOST_NAMED).join(', ') + (paths.length > MOST_NAMED ? ', …' : '');

  const choosing =
    commit.operands.length > 0 && !commit.names.some((name) => name === '-i' || name.startsWith('--inc'));
  const named = (choosing ? [commit] : calls.filter(({ verb }) => /^(add|stage|commit)$/.test(verb))).flatMap(
    ({ operands, folder }) => operands.map(({ text }) => resolve(realPath(cwd, folder), text)),
  );
  const namedForeign =
    named.length > 0
      ? foreignIn(await git(top, ['status', '--porcelain', '-z', '--no-renames', '-uall', '--', ...named], witness), 3)
      : [];
  // What a merge has staged is the point of the commit that ends it.
  const takesIndex = !choosing && !(await git(top, ['rev-parse', '-q', '--verify', 'MERGE_HEAD'], witness));
  const staged = takesIndex
    ? foreignIn(await git(top, ['diff', '--cached', '--name-only', '-z', '--no-renames'], witness), 0)
    : [];
  const strays = staged.filter((path) => !namedForeign.includes(path));
  if (strays.length > 0)
    return deny(
      `This commit would take in staged files that this run did not change: ${listed(strays)}.`,
      'Name the files to commit: git commit -m … -- FILE…',
    );
  return namedForeign.length > 0
    ? { verdict: 'ask', reason: 'foreignFiles', canRemember: false, detail: listed(namedForeign) }
    : ALLOW;
}
