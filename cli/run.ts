import { text as readAll } from 'node:stream/consumers';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { createEngine } from '../agents/engine.ts';
import type { Engine, Turn, TurnOptions } from '../shared/engine-api.ts';
import { isStored, type Outcome, ROOT_AGENT } from '../shared/events.ts';
import { foldRun } from '../shared/fold-run.ts';
import { ProblemError, problemOf } from '../shared/problems.ts';
import { EMPTY_RUN, type RunView } from '../shared/run-view.ts';
import type { Autonomy } from '../shared/settings.ts';
import { EXIT_CODES, exitCodeBeforeStart } from './exit-codes.ts';
import type { Progress } from './progress.ts';
import { complain, inert, loadWords } from './words.ts';

export interface RunFlags {
  cwd?: string;
  autonomy?: Autonomy;
  json?: true;
  agent?: string;
  team?: string;
  check?: string;
  maxTurns?: number;
  parallel?: number;
  subagents: boolean;
  allowHost?: string[];
}

interface Job {
  workspace: string;
  /** The run before this turn. */
  view: RunView;
  begin(options: TurnOptions): Promise<Turn>;
}

export function run(words: string[], flags: RunFlags): Promise<number> {
  return perform(flags, async (engine) => {
    const workspace = workspaceFolder(flags.cwd ?? '.');
    const text = words.length > 0 || process.stdin.isTTY ? words.join(' ') : await readAll(process.stdin);
    return { workspace, view: EMPTY_RUN, begin: (options) => engine.start(workspace, { text }, options) };
  });
}

/** With no `id`, the workspace's last run. */
export function resume(id: string | undefined, words: string[], flags: RunFlags): Promise<number> {
  return perform(flags, (engine) => {
    const runId = id ?? lastRun(engine, workspaceFolder(flags.cwd ?? '.'));
    const { summary, events } = engine.readRun(runId);
    if (flags.cwd && workspaceFolder(flags.cwd) !== summary.workspace)
      throw new ProblemError('runElsewhere', { path: summary.workspace });
    const view = foldRun(EMPTY_RUN, events);
    const agent = view.agents[ROOT_AGENT]?.name;
    if (agent && flags.agent && flags.agent !== agent) throw new ProblemError('runKeepsAgent', { agent });

    async function begin(given: TurnOptions): Promise<Turn> {
      const options = { ...given, autonomy: given.autonomy ?? view.autonomy };
      if (words.length > 0) return engine.send(runId, { text: words.join(' ') }, options);
      // There is nothing to go on with, so asking the model again would only cost money.
      if (view.outcome?.status === 'done' && !options.check) return { runId, ended: Promise.resolve(view.outcome) };
      return engine.resume(runId, options);
    }
    return { workspace: summary.workspace, view, begin };
  });
}

export function lastRun(engine: Engine, workspace: string): string {
  const [last] = engine.listRuns(workspace);
  if (!last) throw new ProblemError('noRuns', { path: workspace });
  return last.id;
}

/** Plays one turn to its end, and resolves to the exit code. */
async function perform(flags: RunFlags, prepare: (engine: Engine) => Job | Promise<Job>): Promise<number> {
  const interactive = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  const engine = createEngine({ env: process.env, interactive });
  let progress: Progress | undefined;
  let turn: Turn | undefined;
  let outcome: Outcome;
  try {
    if (flags.team !== undefined) throw new ProblemError('noTeams');
    const job = await prepare(engine);
    if (flags.json) engine.subscribe((event) => isStored(event) && printJson(event));
    if (!flags.json || interactive) {
      const { Progress } = await import('./progress.ts');
      progress = new Progress(engine, await loadWords(engine), {
        ...job,
        interactive,
        showsAnswer: !flags.json && process.stdout.isTTY,
      });
    }
    const { autonomy, agent, check, parallel, subagents, maxTurns: maxSteps, allowHost: allowedHosts } = flags;
    const { problems } = await engine.listAgents(job.workspace);
    for (const problem of problems) complain((await loadWords(engine)).problem(problem));
    turn = await job.begin({ autonomy, agent, check, parallel, subagents, maxSteps, allowedHosts });
    stopOnInterrupt(engine, turn.runId);
    outcome = await turn.ended;
  } catch (error) {
    outcome = { status: 'failed', text: '', problem: problemOf(error) };
  }

  progress?.close();
  const sentence = outcome.problem && (await loadWords(engine)).problem(outcome.problem);
  await engine.close();
  if (flags.json) {
    const { status, text, problem } = outcome;
    printJson({
      type: 'run.ended',
      runId: turn?.runId ?? null,
      status,
      text: text || (sentence ?? ''),
      problem: problem && { ...problem, sentence },
    });
  } else if (outcome.text && !progress?.hasShownAnswer) {
    process.stdout.write(`${process.stdout.isTTY ? inert(outcome.text) : outcome.text}\n`);
  }
  if (sentence) complain(sentence);
  if (turn) progress?.summarize(turn.runId, outcome);
  return !turn && outcome.problem ? exitCodeBeforeStart(outcome.problem) : EXIT_CODES[outcome.status];
}

function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** The first signal stops the turn in good order. A second one meets Node's default, which ends the process. */
function stopOnInterrupt(engine: Engine, runId: string): void {
  const stop = (): void => engine.stop(runId);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  // Nobody is reading any more, as after `| head`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', stop);
}
