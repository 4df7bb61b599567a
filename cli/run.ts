import { workspaceFolder } from '../agents/definitions/home.ts';
import { createEngine } from '../agents/engine.ts';
import type { Engine, Turn, TurnOptions } from '../shared/engine-api.ts';
import { isStored, type Outcome, ROOT_AGENT } from '../shared/events.ts';
import { foldRun } from '../shared/fold-run.ts';
import { type Problem, ProblemError, problemOf } from '../shared/problems.ts';
import { applyInOrder, openProposals } from '../shared/proposals.ts';
import { EMPTY_RUN, type RunView } from '../shared/run-view.ts';
import type { Autonomy } from '../shared/settings.ts';
import { EXIT_CODES, exitCodeBeforeStart } from './exit-codes.ts';
import type { Progress } from './progress.ts';
import { readPrompt } from './prompt.ts';
import { refuseIfTaskIsUsed, runAgainFrom, teamChoice } from './team-run.ts';
import { complain, inert, loadWords } from './words.ts';

export interface RunFlags {
  cwd?: string;
  autonomy?: Autonomy;
  json?: true;
  agent?: string;
  model?: string;
  team?: string;
  input?: string[];
  from?: string;
  check?: string;
  maxTurns?: number;
  parallel?: number;
  subagents?: boolean;
  allowHost?: string[];
  allowUnsandboxed?: true;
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
    const text = await readPrompt(engine, words, { required: flags.team === undefined });
    if (flags.team !== undefined && !text.trim()) await refuseIfTaskIsUsed(engine, workspace, flags.team);
    return { workspace, view: EMPTY_RUN, begin: (options) => engine.start(workspace, { text }, options) };
  });
}

export function resume(id: string | undefined, words: string[], flags: RunFlags): Promise<number> {
  return perform(flags, async (engine) => {
    const { runId, workspace, view } = findRun(engine, id, flags.cwd);
    const agent = view.agents[ROOT_AGENT]?.name;
    if (agent && flags.agent && flags.agent !== agent) throw new ProblemError('runKeepsAgent', { agent });
    const text = await readPrompt(engine, words, { required: false });

    async function begin(options: TurnOptions): Promise<Turn> {
      if (flags.from !== undefined && (text || options.team)) throw new ProblemError('fromWithMessage');
      if (flags.from !== undefined) return runAgainFrom(engine, runId, view, flags.from, options);
      if (text || options.team) return engine.send(runId, { text }, options);
      // There is nothing to go on with, so asking the model again would only cost money.
      if (view.outcome?.status === 'done' && !options.check) return { runId, ended: Promise.resolve(view.outcome) };
      return engine.resume(runId, options);
    }
    return { workspace, view, begin };
  });
}

/** Applies what a run proposed, in order, as far as the first that fails. */
export function apply(id: string | undefined, flags: RunFlags): Promise<number> {
  return perform(flags, (engine) => {
    const { runId, workspace, view } = findRun(engine, id, flags.cwd);
    const proposals = openProposals(view);
    if (proposals.length === 0) throw new ProblemError('noProposals');
    const refs = proposals.map(({ agentId, item }) => ({ agentId, key: item.key }));
    return { workspace, view, begin: async () => ({ runId, ended: applyInOrder(engine, runId, refs) }) };
  });
}

/** With no `id`, the workspace's last run. */
function findRun(engine: Engine, id?: string, cwd?: string): { runId: string; workspace: string; view: RunView } {
  const runId = id ?? lastRun(engine, workspaceFolder(cwd ?? '.'));
  const { summary, events } = engine.readRun(runId);
  if (cwd && workspaceFolder(cwd) !== summary.workspace)
    throw new ProblemError('runElsewhere', { path: summary.workspace });
  return { runId, workspace: summary.workspace, view: foldRun(EMPTY_RUN, events) };
}

export function lastRun(engine: Engine, workspace: string): string {
  const last = engine.listRuns(workspace).find(({ kind }) => kind !== 'trial');
  if (!last) throw new ProblemError('noRuns', { path: workspace });
  return last.id;
}

/** Plays one turn to its end, and resolves to the exit code. */
export async function perform(flags: RunFlags, prepare: (engine: Engine) => Job | Promise<Job>): Promise<number> {
  const interactive = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  const engine = createEngine({ env: process.env, interactive });
  let progress: Progress | undefined;
  let turn: Turn | undefined;
  let outcome: Outcome;
  try {
    const job = await prepare(engine);
    if (flags.json) engine.subscribe((event) => isStored(event) && printJson(event));
    if (!flags.json || interactive) {
      const { Progress } = await import('./progress.ts');
      progress = new Progress(engine, await loadWords(engine), {
        ...job,
        interactive,
        showsAnswer: !flags.json && process.stdout.isTTY && process.stderr.isTTY,
      });
    }
    const options = optionsFrom(flags);
    await warnAbout(engine, job.workspace, options.agent);
    turn = await job.begin(options);
    stopOnInterrupt(engine, turn.runId);
    outcome = await turn.ended;
  } catch (error) {
    outcome = { status: 'failed', text: '', problem: problemOf(error) };
  }

  progress?.close();
  const sentence = outcome.problem && (await loadWords(engine)).problem(outcome.problem);
  await engine.close();
  if (flags.json) {
    const { status, text, problem, checked } = outcome;
    printJson({
      type: 'run.ended',
      runId: turn?.runId ?? null,
      status,
      text: text || (sentence ?? ''),
      checked,
      problem: problem && { ...problem, sentence },
    });
  } else if (outcome.text && !progress?.hasShownAnswer) {
    process.stdout.write(`${process.stdout.isTTY ? inert(outcome.text) : outcome.text}\n`);
  }
  if (sentence) complain(sentence);
  if (turn) progress?.summarize(turn.runId, outcome);
  return !turn && outcome.problem ? exitCodeBeforeStart(outcome.problem) : EXIT_CODES[outcome.status];
}

function optionsFrom({ maxTurns, allowHost, subagents, ...flags }: RunFlags): TurnOptions {
  const { autonomy, agent, model, check, parallel, allowUnsandboxed } = flags;
  // Only what was said, so that a resumed turn keeps the rest.
  const noSubagents = subagents === false ? { subagents } : {};
  return {
    autonomy,
    agent,
    model,
    check,
    parallel,
    allowUnsandboxed,
    maxSteps: maxTurns,
    allowedHosts: allowHost,
    team: teamChoice(flags.team, flags.input),
    ...noSubagents,
  };
}

/** What will not work as its author expects: broken files, the chosen agent's warnings, and what waits for trust. */
async function warnAbout(engine: Engine, workspace: string, agent = 'default'): Promise<void> {
  const { agents, problems } = await engine.listAgents(workspace);
  const { trusted, waiting, unseen } = await engine.readTrust(workspace);
  const warnings = agents.find(({ name }) => name.toLowerCase() === agent.toLowerCase())?.warnings ?? [];
  const { singleAgent } = await engine.readSettings();
  const all: Problem[] = [
    ...(singleAgent ? [{ code: 'singleAgentOn' as const }] : []),
    ...problems,
    ...warnings.filter(({ code }) => code !== 'agentNoDescription'),
    ...unseen.map(({ file, field }) => ({ code: 'mcpUnseen' as const, params: { file, field } })),
    ...(trusted ? [] : waiting).map(({ file, field }) => ({ code: 'needsTrust' as const, params: { file, field } })),
  ];
  if (all.length === 0) return;
  const words = await loadWords(engine);
  for (const sentence of new Set(all.map((problem) => words.problem(problem)))) complain(sentence);
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** The first signal stops the turn in good order. A second one meets Node's default, which ends the process. */
function stopOnInterrupt(engine: Engine, runId: string): void {
  const stop = (): void => engine.stop(runId);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  // Nobody is reading any more, as after `| head`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', stop);
}
