import { basename, join } from 'node:path';
import type { Engine } from '../../../shared/engine-api.ts';
import { type AnyEvent, isStored, type Outcome } from '../../../shared/events.ts';
import { foldRun } from '../../../shared/fold-run.ts';
import type { Measure, TestFile } from '../../../shared/profiles/tests.ts';
import { EMPTY_RUN } from '../../../shared/run-view.ts';
import { AUTONOMY_LEVELS } from '../../../shared/settings.ts';
import { workspaceFolder } from '../../definitions/home.ts';
import { realPath } from '../../files/real-path.ts';
import { TESTED_HOME } from '../../harness/sandbox/credentials.ts';
import type { KeySources } from '../../models/endpoint.ts';
import { copyProfile } from '../files.ts';
import { findProfile, folderOf } from '../layout.ts';
import { exclusively } from '../lock.ts';
import { bringCommonFiles } from './common-files.ts';
import { copyFolder, fingerprint, resolveCommit, setBack } from './folder-copy.ts';
import { throwawayFolder } from './throwaway.ts';

const DETAIL_CHARACTERS = 1000;

export interface Host extends KeySources {
  home: string;
  createEngine(options: KeySources & { interactive: boolean }): Engine;
}

export interface Trial {
  outcome: Outcome;
  measure: Measure;
  /** What the folder held at the start. */
  files: Record<string, string>;
  log: string;
  detail: string;
}

/** Runs a test on a copy of its folder, by an engine whose home has the profile, and no rights or memory. */
export async function runTrial(host: Host, profile: string, test: TestFile, signal: AbortSignal): Promise<Trial> {
  const { home, env, storedKey } = host;
  const folder = workspaceFolder(realPath(join(folderOf(home, findProfile(home, profile)), 'tests'), test.folder));
  const commit = test.commit && (await resolveCommit(folder, env, test.commit));
  await using root = await throwawayFolder();
  const [ownHome, workspace] = [join(root.path, 'home'), join(root.path, 'work', basename(folder))];
  await exclusively(home, () => copyProfile(home, findProfile(home, profile), ownHome));
  await bringCommonFiles(home, ownHome, signal);
  await copyFolder(folder, workspace, [home, root.path], signal);
  if (commit) await setBack(workspace, env, commit);
  const files = await fingerprint(workspace, signal);

  const engine = host.createEngine({
    env: { ...env, CADRE_HOME: ownHome, [TESTED_HOME]: home },
    storedKey,
    interactive: false,
  });
  try {
    return { files, ...(await play(engine, workspace, movedTo(test, folder, workspace), signal)) };
  } finally {
    await engine.close();
  }
}

/** A job or check that names the folder would otherwise look at the original, and not at the work. */
function movedTo(test: TestFile, folder: string, copy: string): TestFile {
  const named = new RegExp(`(?<![\\w./-])${RegExp.escape(folder)}(?![\\p{L}\\p{N}_-]|\\.\\w)`, 'gu');
  const moved = (text: string): string => text.replace(named, () => copy);
  const { prompt, check, team } = test;
  return { ...test, prompt: moved(prompt), check: check && moved(check), team: team && moved(team) };
}

async function play(
  engine: Engine,
  workspace: string,
  { prompt, agent, team, inputs, check, autonomy: wanted, limits = {} }: TestFile,
  signal: AbortSignal,
): Promise<Omit<Trial, 'files'>> {
  const settings = await engine.readSettings(workspace);
  const lowest = (name: 'dollars' | 'minutes'): number => Math.min(limits[name] ?? Infinity, settings.limits[name]);
  await engine.updateSettings({ limits: { dollars: lowest('dollars'), minutes: lowest('minutes') } });
  const autonomy = AUTONOMY_LEVELS.find((level) => level === wanted || level === settings.autonomy);
  const options = { agent, check, autonomy, maxSteps: limits.steps, team: team ? { name: team, inputs } : undefined };

  const { runId, ended } = await engine.start(workspace, { text: prompt }, options);
  const stop = (): void => engine.stop(runId);
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const outcome = await ended.finally(() => signal.removeEventListener('abort', stop));

  const events = engine.readRun(runId).events.filter(isStored);
  const lastCheck = events.findLast((event) => event.type === 'check.ended');
  return {
    outcome,
    measure: measureOf(events, outcome),
    log: `${(await engine.runAsJsonLines(runId)).join('\n')}\n`,
    detail: (lastCheck && !lastCheck.passed ? lastCheck.output : outcome.text).slice(-DETAIL_CHARACTERS).trim(),
  };
}

function measureOf(events: AnyEvent[], { status }: Outcome): Measure {
  const { spend } = foldRun(EMPTY_RUN, events);
  const replies = events.filter((event) => event.type === 'model.replied');
  return {
    passed: status === 'done',
    steps: replies.length,
    tokens: spend.input + spend.output,
    dollars: spend.unpriced ? undefined : spend.cost,
    model: replies[0]?.model,
    at: Date.now(),
  };
}
