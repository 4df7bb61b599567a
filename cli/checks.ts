import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { createEngine } from '../agents/engine.ts';
import type { CheckFailure } from '../shared/checks.ts';
import type { Engine } from '../shared/engine-api.ts';
import { ProblemError, problemOf } from '../shared/problems.ts';
import { EXIT_CODES, exitCodeBeforeStart } from './exit-codes.ts';
import { indented } from './requests.ts';
import { lastRun, type RunFlags } from './run.ts';
import { withEngine } from './with-engine.ts';
import { complain, inert, loadWords, type Words } from './words.ts';

export interface CheckFlags extends Pick<RunFlags, 'cwd' | 'autonomy' | 'allowHost' | 'allowUnsandboxed'> {
  evidence?: string;
  save?: string;
  from?: string;
}

const print = (lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

function evidenceLines(name: string, failure: CheckFailure, folder: string | undefined, words: Words): string[] {
  const { step, cause, url, console: logged, screenshot } = failure;
  const lines = [step && words.say('check.step', step), cause, url && words.say('check.page', { url })];
  if (logged.length > 0) lines.push(words.say('check.console'), ...logged.map((line) => `  ${line}`));
  if (screenshot) {
    if (folder) mkdirSync(folder, { recursive: true });
    const path = join(folder ?? mkdtempSync(join(tmpdir(), 'cadre-check-')), `${name}.png`);
    writeFileSync(path, screenshot);
    lines.push(words.say('check.screenshot', { path }));
  }
  return lines.flatMap((line) => (line ? indented(line) : []));
}

/** Resolves to its exit code. One that cannot be run does not keep the others from running. */
async function replayOne(
  engine: Engine,
  words: Words,
  name: string,
  flags: CheckFlags,
  signal: AbortSignal,
): Promise<number> {
  const { cwd = '.', autonomy, allowHost, allowUnsandboxed, evidence } = flags;
  try {
    const options = { autonomy, allowedHosts: allowHost, allowUnsandboxed };
    const { steps, ms, failure } = await engine.replayCheck(cwd, name, options, signal);
    if (signal.aborted) return EXIT_CODES.stopped;
    const heading = words.say(failure ? 'check.failed' : 'check.passed', {
      name,
      steps,
      seconds: (ms / 1000).toFixed(1),
    });
    print([inert(heading), ...(failure ? evidenceLines(name, failure, evidence, words) : [])]);
    return failure ? EXIT_CODES.failed : EXIT_CODES.done;
  } catch (error) {
    complain(words.problem(problemOf(error)));
    return exitCodeBeforeStart(problemOf(error));
  }
}

/** Replays the checks that are named, or all. Resolves to the worst exit code. */
export async function replayChecks(written: string[], flags: CheckFlags): Promise<number> {
  // A replay never takes the desktop, so it needs no display.
  const engine = createEngine({ env: { ...process.env, CADRE_HEADLESS: '1' }, interactive: false });
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopping.abort());
  const words = await loadWords(engine);
  try {
    const names =
      written.length > 0 ? written.map((name) => basename(name, '.yaml')) : await engine.listChecks(flags.cwd ?? '.');
    if (names.length === 0) throw new ProblemError('noChecks');
    let worst = 0;
    for (const name of names) {
      if (!stopping.signal.aborted)
        worst = Math.max(worst, await replayOne(engine, words, name, flags, stopping.signal));
    }
    return stopping.signal.aborted ? EXIT_CODES.stopped : worst;
  } catch (error) {
    complain(words.problem(problemOf(error)));
    return exitCodeBeforeStart(problemOf(error));
  } finally {
    await engine.close();
  }
}

export function saveCheck(name: string, { cwd = '.', from }: CheckFlags): Promise<number> {
  return withEngine(async (engine, words) => {
    const { path, steps, variables } = await engine.saveCheck(from ?? lastRun(engine, workspaceFolder(cwd)), name);
    const needs = variables.length > 0 ? [words.say('check.needs', { names: variables.join(', ') })] : [];
    return [words.say('check.saved', { path, steps }), ...needs];
  });
}
