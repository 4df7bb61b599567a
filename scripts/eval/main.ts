// Takes the configured model through the jobs, and reports passes, steps, tokens and cost.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import PQueue from 'p-queue';
import { createEngine } from '../../agents/engine.ts';
import { amount, count } from '../../cli/options.ts';
import { complain, inert, loadWords } from '../../cli/words.ts';
import { type Attempt, attempt } from './attempt.ts';
import { JOBS } from './jobs.ts';

interface Flags {
  model?: string;
  parallel: number;
  steps: number;
  minutes: number;
  allowUnsandboxed?: true;
  logs?: string;
  json?: true;
}

const program = new Command('npm run eval --')
  .argument('[jobs...]', `by default all: ${JOBS.map(({ name }) => name).join(', ')}`)
  .option('--model <name>', 'instead of the main one')
  .option('--parallel <n>', 'jobs at once', count, 1)
  .option('--steps <n>', 'the most for an agent', count, 25)
  .option('--minutes <n>', 'the longest for a job', amount, 10)
  .option('--allow-unsandboxed', "where there is no sandbox, run the model's commands anyway")
  .option('--logs <dir>', "keep each job's run there")
  .option('--json', 'print the results as JSON')
  .parse();
const { model, parallel, logs, json, allowUnsandboxed = false, ...limits } = program.opts<Flags>();
const unknown = program.args.find((name) => !JOBS.some((job) => job.name === name));
if (unknown) program.error(`There is no job named ${unknown}.`, { exitCode: 2 });

const env = { ...process.env, ...(model && { CADRE_MODEL: model }) };
const engine = createEngine({ env, interactive: false });
const [words, exam, noSandbox] = await Promise.all([
  loadWords(engine),
  engine.examine('model'),
  engine.sandboxProblem().catch(() => undefined),
]);
await engine.close();
const obstacle = exam.state === 'fault' ? exam.problems[0] : allowUnsandboxed ? undefined : noSandbox;
if (obstacle) {
  complain(`${words.problem(obstacle)}${obstacle === noSandbox ? ' Or give --allow-unsandboxed.' : ''}`);
  process.exit(2);
}

const print = (text: string): void => void (json ? process.stderr : process.stdout).write(`${inert(text)}\n`);
const figures = ({
  steps,
  tokens,
  dollars,
  seconds,
}: Pick<Attempt, 'steps' | 'tokens' | 'dollars' | 'seconds'>): string =>
  [
    `${steps} steps`,
    `${tokens} tokens`,
    dollars === undefined ? 'price unknown' : `$${dollars.toFixed(3)}`,
    `${seconds} s`,
  ]
    .map((text) => text.padStart(14))
    .join('');

const chosen = JOBS.filter(({ name }) => program.args.length === 0 || program.args.includes(name));
const results = await new PQueue({ concurrency: parallel }).addAll(
  chosen.map((job) => async () => {
    const { log, ...result } = await attempt(job, env, { ...limits, allowUnsandboxed });
    if (logs) mkdirSync(logs, { recursive: true });
    if (logs) writeFileSync(join(logs, `${job.name}.jsonl`), `${log.join('\n')}\n`);
    print(`${result.passed ? '✓' : '✗'} ${job.name.padEnd(26)}${figures(result)}`);
    if (result.fault) print(`  ${result.fault}. ${result.problem ? words.problem(result.problem) : ''}`);
    return result;
  }),
);

const total = (name: 'steps' | 'tokens' | 'dollars' | 'seconds'): number =>
  results.reduce((sum, result) => sum + (result[name] ?? 0), 0);
const summary = {
  model: exam.found[0],
  passed: results.filter(({ passed }) => passed).length,
  of: results.length,
  steps: total('steps'),
  tokens: total('tokens'),
  dollars: results.every(({ dollars }) => dollars !== undefined) ? total('dollars') : undefined,
  seconds: total('seconds'),
};
print(`${`${summary.passed} of ${summary.of} passed`.padEnd(28)}${figures(summary)}`);
if (json) process.stdout.write(`${JSON.stringify({ ...summary, jobs: results }, null, 2)}\n`);
