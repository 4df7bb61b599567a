import { resolve } from 'node:path';
import { styleText } from 'node:util';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { ProblemError } from '../shared/problems.ts';
import { isSound, type TestResult } from '../shared/profiles/tests.ts';
import { describeMeasure, describeVerdict, notesOn } from '../shared/profiles/words.ts';
import { EXIT_CODES } from './exit-codes.ts';
import { act, profileInUse } from './profile.ts';
import { lastRun, type RunFlags } from './run.ts';
import { teamChoice } from './team-run.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

export interface TestFlags extends RunFlags {
  prompt?: string;
  commit?: string;
  dollars?: number;
  minutes?: number;
  tolerance?: number;
  profile?: string;
}

export interface TestRunFlags {
  only?: string[];
  update?: true;
  logs?: string;
  json?: true;
}

const DETAIL_LINES = 5;

export const addTest = (name: string, flags: TestFlags): Promise<number> =>
  act(async (engine, say) => {
    const { prompt, cwd, commit, agent, check, autonomy, tolerance, from, dollars, minutes } = flags;
    const team = teamChoice(flags.team, flags.input);
    const file = await engine.addProfileTest(flags.profile, {
      name,
      fromRun: from === 'last' ? lastRun(engine, workspaceFolder(cwd ?? '.')) : from,
      prompt,
      folder: cwd,
      commit,
      agent,
      team: team?.name,
      inputs: flags.input && team?.inputs,
      check,
      autonomy,
      tolerance,
      limits: { steps: flags.maxTurns, dollars, minutes },
    });
    return say('testSaved', { file });
  });

export const removeTest = (name: string, { profile }: { profile?: string }): Promise<number> =>
  act((engine, say) => engine.removeProfileTest(profile, name).then(() => say('testRemoved', { name })));

export const listTests = (profile: string | undefined, { json }: { json?: true }): Promise<number> =>
  withEngine(async (engine, words) => {
    const say = words.ofProfiles;
    const tests = await engine.listProfileTests(profile ?? (await profileInUse(engine)));
    if (json) return [JSON.stringify(tests)];
    if (tests.length === 0) return [say('noTestsYet')];
    return tests.map(({ name, baseline, problem }) => {
      const state = baseline ? say('baseline', { measure: describeMeasure(baseline, say) }) : say('noBaseline');
      return inert(`${name}  ${problem ? words.problem(problem) : state}`);
    });
  });

function resultLines(result: TestResult, words: Words): string {
  const say = words.ofProfiles;
  const { name, now, baseline, recorded, problem, detail } = result;
  const beneath = [
    now && say('now', { measure: describeMeasure(now, say) }),
    baseline && say('baseline', { measure: describeMeasure(baseline, say) }),
    ...notesOn(result, say),
    problem && words.problem(problem),
    ...(detail?.split('\n').slice(-DETAIL_LINES) ?? []),
    recorded && say('recorded'),
  ].filter((line) => typeof line === 'string');
  const mark = isSound(result) ? styleText('green', '✓') : styleText('red', '✗');
  const lines = [`${inert(name)}  ${describeVerdict(result, say)}`, ...beneath.map((line) => `    ${inert(line)}`)];
  return `${mark} ${lines.join('\n')}\n`;
}

export async function runTests(given: string | undefined, flags: TestRunFlags): Promise<number> {
  const results: TestResult[] = [];
  let isStopped = false;
  const code = await withEngine(async (engine, words) => {
    const profile = given ?? (await profileInUse(engine));
    const all = (await engine.listProfileTests(profile)).map(({ name }) => name);
    if (all.length === 0) throw new ProblemError('profileNoTests', { name: profile });
    const unknown = flags.only?.find((name) => !all.includes(name));
    if (unknown !== undefined) throw new ProblemError('profileTestMissing', { name: unknown });
    const stop = (): void => {
      isStopped = true;
      void engine.stopProfileTests();
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
    process.stdout.on('error', stop);

    for (const name of new Set(flags.only ?? all)) {
      if (isStopped) break;
      const logFile = flags.logs && resolve(flags.logs, `${name}.log.jsonl`);
      const result = await engine.runProfileTest(profile, name, { update: flags.update ?? false, logFile });
      results.push(result);
      if (!flags.json) process.stdout.write(resultLines(result, words));
    }
    const ok = !isStopped && results.every(isSound);
    if (!flags.json)
      return [words.ofProfiles('summary', { good: results.filter(isSound).length, all: results.length })];
    const tests = results.map(({ problem, ...rest }) => ({
      ...rest,
      problem: problem && { ...problem, sentence: words.problem(problem) },
    }));
    return [JSON.stringify({ profile, ok, tests })];
  });
  return code || EXIT_CODES[isStopped ? 'stopped' : results.every(isSound) ? 'done' : 'failed'];
}
