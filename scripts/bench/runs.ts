// Measures the record at scale, in the engine and in the window. Build first, then: node scripts/bench/runs.ts
// `--runs N` sets the size. `--keep DIR` keeps the record there for the next time, and so leaves out the deleting.
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { createEngine } from '../../agents/engine.ts';
import { Connection } from '../../agents/store/connection.ts';
import { makeUpRuns } from './made-up-runs.ts';
import { measureWindow, type Report } from './runs-window.ts';

const SEARCHES = [
  'the',
  'login error',
  'import function return test file',
  'te',
  'stame',
  'userLogin',
  '登录',
  '修复错误',
  'nowhere',
];
const ROUNDS = 9;

const { values } = parseArgs({ options: { runs: { type: 'string', default: '10000' }, keep: { type: 'string' } } });
const count = Number(values.runs);
if (values.keep) mkdirSync(values.keep, { recursive: true });
const root = realpathSync(values.keep ?? mkdtempSync(join(tmpdir(), 'cadre-bench-')));
const file = join(root, 'home', 'cadre.db');
const env = { ...process.env, CADRE_HOME: join(root, 'home') };

const report: Report = async (name, once) => {
  const taken: number[] = [];
  for (let round = 0; round < ROUNDS; round++) taken.push(await once(round));
  const sorted = taken.toSorted((a, b) => a - b);
  const figures = { first: taken[0], median: sorted[ROUNDS >> 1], worst: sorted.at(-1) };
  console.log(
    name.padEnd(48),
    ...Object.entries(figures).map(([key, ms = 0]) => `${key} ${ms.toFixed(0).padStart(4)} ms `),
  );
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** For long work, what matters is how long it holds up everything else. */
async function reportChore(name: string, work: () => Promise<unknown>): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const seconds = ((await timed(work)) / 1000).toFixed(1);
  delays.disable();
  const [usual, longest] = [delays.percentile(99), delays.max].map((ns) => (ns / 1e6).toFixed(0));
  console.log(
    name.padEnd(48),
    `${seconds} s, in pauses of ${usual} ms at the 99th percentile and ${longest} ms at most`,
  );
}

if (!existsSync(file)) makeUpRuns(root, count);
const engine = createEngine({ env, interactive: false });
try {
  await reportChore('index all that is new', () => engine.indexRuns());
  const sql = new Connection(file);
  const sizes = sql.rows('SELECT (SELECT count(*) FROM runs) AS runs, (SELECT count(*) FROM events) AS events');
  console.log(sizes[0], `${(statSync(file).size / 1e6).toFixed(0)} MB`);
  sql.close();

  const measure = (name: string, work: (round: number) => Promise<unknown>): Promise<void> =>
    report(`engine: ${name}`, (round) => timed(() => work(round)));
  await measure('list', () => engine.searchRuns({}));
  await measure('list, filtered', () => engine.searchRuns({ status: 'failed', kind: 'task' }));
  for (const text of SEARCHES) await measure(`search ${text}`, () => engine.searchRuns({ text }));
  const [longest = '', ...others] = (await engine.searchRuns({ limit: count })).runs.map(({ id }) => id);
  await measure('open a run', (round) => engine.readTimeline(others.at(-1 - round) ?? ''));
  await measure('open the run of 5,000 events', () => engine.readTimeline(longest));
  const last = (await engine.readTimeline(longest)).steps.findLast(({ kind }) => kind === 'model');
  await measure('rebuild its last request', () => engine.readStep(longest, last?.id ?? ''));
  for (const days of [30, 365]) await measure(`charts of ${days} days`, () => engine.runStatistics(days, {}));

  await measureWindow(env, join(root, 'project-0'), SEARCHES, report);

  if (!values.keep) {
    await engine.updateSettings({ retention: { runs: count / 2 } });
    await reportChore('delete half of the runs', () => engine.applyRetention());
    await reportChore('wipe the database of them', async () => {
      if (!(await engine.finishWiping())) throw new Error('The wiping did not finish.');
    });
  }
} finally {
  await engine.close();
  if (!values.keep) rmSync(root, { recursive: true, force: true });
}
