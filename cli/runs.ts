import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { realPath } from '../agents/files/real-path.ts';
import type { Engine } from '../shared/engine-api.ts';
import { RUN_KINDS, RUN_STATUSES, type RunQuery } from '../shared/records.ts';
import { count } from './options.ts';
import { lastRun } from './run.ts';
import { withEngine } from './with-engine.ts';
import { complain, type Words } from './words.ts';

interface RunsFlags extends Pick<RunQuery, 'status' | 'kind' | 'limit'> {
  cwd?: string;
  json?: true;
  stats?: number;
  delete?: string[];
  prune?: true;
}

interface ShowFlags {
  last?: true;
  cwd?: string;
  step?: string;
  json?: true;
  export?: string | true;
}

const asJson = (value: unknown): string[] => [JSON.stringify(value, null, 2)];

export function addRecordCommands(program: Command, exitWith: (code: number) => void): void {
  function days(text: string): number {
    if (count(text) > 366) throw new InvalidArgumentError('Give at most 366 days.');
    return count(text);
  }
  const alone = (option: Option, ...others: string[]): Option => option.conflicts(['status', 'limit', ...others]);

  program
    .command('runs')
    .description('list or search the runs of all folders, latest first')
    .argument('[words...]', 'what was said or done in them')
    .option('--cwd <dir>', "only this folder's")
    .addOption(new Option('--status <status>', 'only those that stand so').choices(RUN_STATUSES))
    .addOption(new Option('--kind <kind>', 'only those of a kind').choices(RUN_KINDS))
    .option('--limit <n>', 'the most to list (default: 20)', count)
    .option('--json', 'print them as JSON')
    .addOption(
      alone(new Option('--stats [days]', 'cost and success by day, agent and model').preset('30').argParser(days)),
    )
    .addOption(alone(new Option('--delete <ids...>', 'delete these runs for good'), 'stats', 'cwd', 'kind', 'json'))
    .addOption(
      alone(new Option('--prune', 'delete what `retention` no longer keeps'), 'stats', 'cwd', 'kind', 'json', 'delete'),
    )
    .action(async (typed: string[], flags: RunsFlags, command: Command) => {
      if (typed.length > 0 && (flags.stats ?? flags.delete ?? flags.prune))
        command.error('error: words to search for do not go with --stats, --delete or --prune');
      const work = (flags.delete ?? flags.prune) ? remove : list;
      exitWith(await withEngine((engine, words) => work(engine, words, flags, typed.join(' '))));
    });

  program
    .command('show')
    .description("print a run's timeline, one of its steps, or all of it as JSON lines")
    .argument('[id]', 'the id of the run, unless --last is given')
    .option('--last', "the folder's latest run")
    .option('--cwd <dir>', 'the folder for --last (default: the current one)')
    .option('--step <id>', 'a step in full: for a model call, what was sent and what it answered')
    .option('--json', 'print the timeline or the step as JSON')
    .addOption(
      new Option('--export [file]', 'write its events as JSON lines, with secrets removed').conflicts(['step', 'json']),
    )
    .action(async (id: string | undefined, flags: ShowFlags, command: Command) => {
      if (Boolean(id) === Boolean(flags.last)) command.error('error: give the id of a run, or --last');
      exitWith(await withEngine((engine, words) => show(engine, words, flags, id)));
    });
}

async function list(engine: Engine, words: Words, flags: RunsFlags, text: string): Promise<string[]> {
  const { cwd, kind, status, limit = 20, stats, json } = flags;
  // The runs of a folder that is gone can still be asked for.
  const workspace = cwd === undefined ? undefined : realPath(process.cwd(), cwd);
  const { runLines, statisticsLines } = await import('./runs-text.ts');
  await engine.indexRuns();
  if (stats) {
    const { days, agents, models, total } = await engine.runStatistics(stats, { workspace, kind });
    return json ? asJson({ days, agents, models, total }) : statisticsLines({ days, agents, models }, words);
  }
  const found = await engine.searchRuns({ text, workspace, kind, status, limit });
  return json ? asJson(found.runs) : runLines(found, words);
}

async function remove(engine: Engine, words: Words, flags: RunsFlags): Promise<string[]> {
  const ids = [...new Set(flags.delete)];
  await engine.deleteRuns(ids);
  const count = flags.prune ? await engine.applyRetention() : ids.length;
  if (!(await engine.finishWiping())) complain(words.say('wipeDelayed'));
  return [words.say('runsDeleted', { count })];
}

async function show(engine: Engine, words: Words, flags: ShowFlags, id: string | undefined): Promise<string[]> {
  const runId = id || lastRun(engine, workspaceFolder(flags.cwd ?? '.'));
  if (flags.export === true) return engine.runAsJsonLines(runId);
  if (flags.export !== undefined) {
    await engine.exportRun(runId, resolve(flags.export));
    return [resolve(flags.export)];
  }
  const { stepLines, timelineLines } = await import('./runs-text.ts');
  if (flags.step !== undefined) {
    const detail = await engine.readStep(runId, flags.step);
    return flags.json ? asJson(detail) : stepLines(detail, words);
  }
  const timeline = await engine.readTimeline(runId);
  return flags.json ? asJson(timeline) : timelineLines(timeline, words);
}
