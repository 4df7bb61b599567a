import { resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { createEngine } from '../agents/engine.ts';
import { shortPath } from '../agents/files/real-path.ts';
import type { Engine } from '../shared/engine-api.ts';
import { ProblemError, problemOf } from '../shared/problems.ts';
import type { UndoFile, UndoResult, UndoTarget } from '../shared/undo.ts';
import { EXIT_CODES, exitCodeBeforeStart } from './exit-codes.ts';
import { lastRun } from './run.ts';
import { complain, inert, loadWords, type Words } from './words.ts';

interface UndoFlags {
  last?: true;
  cwd?: string;
  list?: true;
  turn?: string;
  file?: string;
  what: 'files' | 'conversation' | 'both';
  redo?: true;
  preview?: true;
  doubtful?: true;
  overwrite?: true;
  yes?: true;
}

export function addUndoCommand(program: Command, exitWith: (code: number) => void): void {
  program
    .command('undo')
    .description("take back a turn's changes, keeping your own")
    .argument('[id]', 'the id of the chat, unless --last is given')
    .option('--last', "the folder's latest chat")
    .option('--cwd <dir>', 'the folder of the chat (default: the current one)')
    .option('--list', "list the chat's turns")
    .option('--turn <n>', 'the turn to undo, as numbered by --list (default: the last)')
    .addOption(new Option('--what <part>', 'what to undo').choices(['files', 'conversation', 'both']).default('files'))
    .addOption(new Option('--file <path>', 'only this file, relative to the folder').conflicts('what'))
    .addOption(new Option('--redo', 'take back the latest undo').conflicts(['turn', 'what', 'file']))
    .option('--preview', 'show what would change, and change nothing')
    .option('--doubtful', 'also undo files that someone else may have changed')
    .option('--overwrite', 'settle conflicts by putting the earlier version back')
    .option('-y, --yes', 'do not ask first')
    .action(async (id: string | undefined, flags: UndoFlags, command: Command) => {
      if ((id === undefined) === !flags.last) command.error('error: give either the id of a chat or --last');
      const engine = createEngine({ env: process.env, interactive: false });
      const words = await loadWords(engine);
      try {
        exitWith(await undo(engine, words, id, flags));
      } catch (error) {
        const problem = problemOf(error);
        complain(words.problem(problem));
        exitWith(problem.code === 'checkpointFailed' ? EXIT_CODES.failed : exitCodeBeforeStart(problem));
      } finally {
        await engine.close();
      }
    });
}

const print = (line: string): void => void process.stdout.write(`${inert(line).replaceAll('\n', '\\n')}\n`);

async function undo(engine: Engine, words: Words, id: string | undefined, flags: UndoFlags): Promise<number> {
  const runId = id ?? lastRun(engine, workspaceFolder(flags.cwd ?? '.'));
  const { workspace } = engine.readRun(runId).summary;
  if (flags.cwd && workspaceFolder(flags.cwd) !== workspace)
    throw new ProblemError('runElsewhere', { path: workspace });
  const { turns } = await engine.listTurns(runId);
  if (flags.list) {
    for (const [index, { text, files, undone }] of turns.entries())
      print(words.say('undo.turn', { number: index + 1, text: text.replace(/\s+/g, ' ').slice(0, 60), files, undone }));
    return EXIT_CODES.done;
  }

  const number = flags.turn ?? Math.max(turns.length, 1);
  const target = targetOf(flags, workspace, turns[Number(number) - 1]?.turn);
  if (!target) throw new ProblemError('turnMissing', { turn: number });
  const preview = await engine.previewUndo(runId, target);
  const isChosen = ({ state }: UndoFile): boolean =>
    Boolean(state === 'ready' || (state === 'doubtful' && flags.doubtful) || (state === 'conflict' && flags.overwrite));
  const files = preview.files.filter(isChosen);
  const planned = { ...preview, files, left: preview.files.filter((file) => !isChosen(file)) };
  const asks = !flags.yes && process.stdin.isTTY && process.stdout.isTTY && !isEmpty(planned);
  if (flags.preview || asks) {
    show(words, planned, flags);
    if (flags.preview || !(await confirm(words))) {
      print(words.say('undo.previewed'));
      return EXIT_CODES.done;
    }
  }

  const overwrite = files.filter(({ state }) => state === 'conflict').map(({ path }) => path);
  const result = await engine.undo(runId, target, { paths: files.map(({ path }) => path), overwrite });
  if (!asks || result.files.length !== files.length) show(words, result, flags);
  if (!isEmpty(result)) print(words.say(flags.redo ? 'undo.redone' : 'undo.done', { id: runId }));
  else if (result.left.length === 0 && !result.problem) print(words.say('undo.nothing'));
  const fellShort = result.problem ?? result.left.some(({ state }) => state === 'conflict' || state === 'blocked');
  return fellShort ? EXIT_CODES.failed : EXIT_CODES.done;
}

function targetOf(
  { redo, file, what }: UndoFlags,
  workspace: string,
  turn: number | undefined,
): UndoTarget | undefined {
  if (redo) return { kind: 'redo' };
  if (turn === undefined) return undefined;
  if (file === undefined) return { kind: 'turn', turn, what };
  return { kind: 'file', turn, path: shortPath(workspace, resolve(workspace, file)) };
}

const isEmpty = ({ files, turns }: UndoResult): boolean => files.length === 0 && turns.length === 0;

function show(words: Words, { files, left, turns, problem }: UndoResult, { redo }: UndoFlags): void {
  for (const { action, path } of files) print(`${words.say(`undo.${action}`)}\t${path}`);
  for (const { state, path } of left)
    print(`${words.say('undo.left')}\t${path}${state === 'ready' ? '' : ` (${words.say(`undo.${state}`)})`}`);
  if (turns.length > 0) print(words.say(redo ? 'undo.restoreTurns' : 'undo.dropTurns', { turns: turns.length }));
  if (problem) complain(words.problem(problem));
}

async function confirm(words: Words): Promise<boolean> {
  using terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Ctrl+C and Ctrl+D reject the question.
  const answer = await terminal.question(words.say('undo.confirm')).catch(() => '');
  return /^\s*y/i.test(answer);
}
