// One job, in a folder and a Cadre home of its own. Of the user's home it has only the settings and the model files.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeFolder } from '../../agents/definitions/home.ts';
import { createEngine } from '../../agents/engine.ts';
import { TESTED_HOME } from '../../agents/harness/sandbox/credentials.ts';
import { throwawayFolder } from '../../agents/profiles/tests/throwaway.ts';
import type { Engine } from '../../shared/engine-api.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import type { Job } from './job.ts';

export interface Limits {
  steps: number;
  minutes: number;
  allowUnsandboxed: boolean;
}

export interface Attempt {
  name: string;
  passed: boolean;
  /** Why not. */
  fault?: string;
  problem?: Problem;
  /** Replies of models, subagents' included. */
  steps: number;
  tokens: number;
  /** Absent when a price is unknown. */
  dollars?: number;
  seconds: number;
  /** The judged run, as JSON lines. */
  log: string[];
}

function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

const viewOf = (engine: Engine, runId: string): RunView => foldRun(EMPTY_RUN, engine.readRun(runId).events);

/** The model's code is run as a task's check, and so in the sandbox. */
async function failureOfScript(engine: Engine, workspace: string, script: string): Promise<string | undefined> {
  writeFiles(workspace, { 'judge.mjs': `import assert from 'node:assert/strict';\n${script}\n` });
  const task = await engine.saveTask({
    name: 'Judge',
    workspace,
    check: { kind: 'command', command: 'node judge.mjs' },
  });
  const { state, runId } = await engine.runTask(task);
  const check = runId ? engine.readRun(runId).events.findLast((event) => event.type === 'check.ended') : undefined;
  return state === 'done' ? undefined : (/^\w*Error\b.*/m.exec(check?.output ?? '')?.[0] ?? 'Its check failed');
}

async function failureOfPage(
  engine: Engine,
  workspace: string,
  steps: string,
  { allowUnsandboxed }: Limits,
): Promise<string | undefined> {
  writeFiles(workspace, { '.cadre/checks/judge.yaml': `server: node server.js\nsteps:\n${steps}` });
  const options = { autonomy: 'auto', allowUnsandboxed } as const;
  return (await engine.replayCheck(workspace, 'judge', options, AbortSignal.timeout(120_000))).failure?.cause;
}

async function play(engine: Engine, workspace: string, job: Job, limits: Limits): Promise<Attempt> {
  const began = performance.now();
  const options = {
    ...job.options,
    autonomy: 'auto',
    maxSteps: limits.steps,
    allowUnsandboxed: limits.allowUnsandboxed,
  } as const;
  const runIds: string[] = [];
  for (const text of job.earlier === undefined ? [job.prompt] : [job.earlier, job.prompt]) {
    const { runId, ended } = await engine.start(workspace, { text }, options);
    const timer = setTimeout(() => engine.stop(runId), limits.minutes * 60_000);
    await ended;
    clearTimeout(timer);
    runIds.push(runId);
  }
  const seconds = Math.round((performance.now() - began) / 1000);
  const views = runIds.map((runId) => viewOf(engine, runId));
  const [runId = '', view = EMPTY_RUN] = [runIds.at(-1), views.at(-1)];
  for (const { id } of view.processes) engine.stopProcess(runId, id);

  const { status, text: answer = '', problem } = view.outcome ?? {};
  const read = (path: string): string =>
    existsSync(join(workspace, path)) ? readFileSync(join(workspace, path), 'utf8') : '';
  const changed = job.untouched?.find((path) => read(path) !== job.files[path]);
  const fault =
    (status !== 'done' && `It ended as ${status}`) ||
    (changed && `${changed} was changed`) ||
    job.judge?.({ answer, view, read }) ||
    (job.script && (await failureOfScript(engine, workspace, job.script))) ||
    (job.page && (await failureOfPage(engine, workspace, job.page, limits))) ||
    undefined;

  const total = (each: (own: RunView) => number): number => views.reduce((sum, own) => sum + each(own), 0);
  return {
    name: job.name,
    passed: !fault,
    fault,
    problem,
    seconds,
    steps: runIds.flatMap((id) => engine.readRun(id).events).filter(({ type }) => type === 'model.replied').length,
    tokens: total(({ spend }) => spend.input + spend.output),
    dollars: views.some(({ spend }) => spend.unpriced) ? undefined : total(({ spend }) => spend.cost),
    log: await engine.runAsJsonLines(runId),
  };
}

export async function attempt(job: Job, env: NodeJS.ProcessEnv, limits: Limits): Promise<Attempt> {
  await using root = await throwawayFolder();
  const [usersHome, home, workspace] = [homeFolder(env), join(root.path, 'home'), join(root.path, job.name)];
  mkdirSync(home);
  if (existsSync(join(usersHome, 'settings.jsonc')))
    copyFileSync(join(usersHome, 'settings.jsonc'), join(home, 'settings.jsonc'));
  if (existsSync(join(usersHome, 'models'))) symlinkSync(join(usersHome, 'models'), join(home, 'models'), 'junction');
  writeFiles(workspace, job.files);
  if (job.prepare) execSync(job.prepare, { cwd: workspace, env });

  const engine = createEngine({ env: { ...env, CADRE_HOME: home, [TESTED_HOME]: usersHome }, interactive: false });
  try {
    return await play(engine, workspace, job, limits);
  } catch (error) {
    // The other jobs, which may have been paid for already, go on.
    const spent = { steps: 0, tokens: 0, seconds: 0, log: [] };
    return { name: job.name, passed: false, fault: 'It could not be run', problem: problemOf(error), ...spent };
  } finally {
    await engine.close();
  }
}
