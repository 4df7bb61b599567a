import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { problemOf } from '../../../shared/problems.ts';
import type { ProfileApi } from '../../../shared/profiles/api.ts';
import { judge, measureSchema, type TestResult } from '../../../shared/profiles/tests.ts';
import { hashOf } from '../files.ts';
import { findProfile, folderOf } from '../layout.ts';
import { exclusively } from '../lock.ts';
import { readBaseline, readTest, saveBaseline } from './library.ts';
import { type Host, runTrial } from './trial.ts';

type Options = Parameters<ProfileApi['runProfileTest']>[2];

const NOT_RUN = { worse: [], recorded: false, changedFiles: [], testChanged: false };

function changedBetween(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after })
    .filter((path) => before[path] !== after[path])
    .sort();
}

async function runTest(
  host: Host,
  profile: string,
  name: string,
  { update, logFile }: Options,
  signal: AbortSignal,
): Promise<TestResult> {
  const folder = folderOf(host.home, findProfile(host.home, profile));
  const test = await readTest(folder, name);
  const baseline = readBaseline(folder, name);
  const { outcome, measure, files, log, detail } = await runTrial(host, profile, test, signal);
  signal.throwIfAborted();
  if (logFile) {
    mkdirSync(dirname(logFile), { recursive: true });
    writeFileSync(logFile, log, { mode: 0o600 });
  }
  const { problem } = outcome;
  // No model answered, which says nothing of the profile's agents.
  if (!measure.passed && measure.steps === 0 && !test.team) return { ...NOT_RUN, name, verdict: 'error', problem };

  const identity = hashOf(JSON.stringify({ ...test, tolerance: undefined }));
  // An outage would otherwise cost a good baseline.
  const recorded = update && (measure.passed || !baseline?.passed);
  if (recorded)
    await exclusively(host.home, () => saveBaseline(folder, name, { ...measure, test: identity, files }, log));
  return {
    name,
    ...judge(measure, baseline, test.tolerance),
    now: measure,
    baseline: baseline && measureSchema.parse(baseline),
    recorded,
    changedFiles: baseline ? changedBetween(baseline.files, files) : [],
    testChanged: baseline !== undefined && baseline.test !== identity,
    problem,
    detail: measure.passed ? undefined : detail,
  };
}

/** The tests under way. Disposing of it stops them, and waits until their copies are gone. */
export class TestRunner implements AsyncDisposable {
  readonly #running = new Map<AbortController, Promise<TestResult>>();

  run(host: Host, profile: string, name: string, options: Options): Promise<TestResult> {
    const controller = new AbortController();
    const result = runTest(host, profile, name, options, controller.signal)
      .catch((error: unknown): TestResult => {
        if (controller.signal.aborted) return { ...NOT_RUN, name, verdict: 'stopped' };
        return { ...NOT_RUN, name, verdict: 'error', problem: problemOf(error) };
      })
      .finally(() => this.#running.delete(controller));
    this.#running.set(controller, result);
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const controller of this.#running.keys()) controller.abort();
    await Promise.all(this.#running.values());
  }
}
