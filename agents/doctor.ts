import type { Exam, ExamSubject } from '../shared/doctor.ts';
import type { Engine } from '../shared/engine-api.ts';
import { MODEL_USES } from '../shared/model-settings.ts';
import { type Problem, ProblemError, problemOf } from '../shared/problems.ts';
import { PROVIDER_KEY_VARIABLES } from '../shared/providers.ts';
import type { Settings } from '../shared/settings.ts';
import type { Chromium } from './browser/chromium.ts';
import { findBrowser } from './browser/executable.ts';
import { findGit, runGit } from './checkpoints/git.ts';
import { Models } from './models/models.ts';
import type { Services } from './orchestrator/run.ts';

export interface Clinic extends Services {
  engine: Engine;
  /** Whether the system can protect a saved key. Only the app saves any. */
  canKeepKeys?: () => Promise<boolean>;
}

type Findings = Partial<Pick<Exam, 'found' | 'problems'>>;
type Examiner = (clinic: Clinic, settings: Settings, workspace?: string) => Promise<Findings>;

async function launchedBrowser({ resources, secrets, env }: Clinic, settings: Settings): Promise<Chromium> {
  const { Browsers } = await import('./browser/chromium.ts');
  return resources.get(Browsers).get({ settings, env: secrets.withoutKeys(env) });
}

/** Such as a missing key. It makes no request, since each would cost money or load a model. */
async function obstaclesToRoles(clinic: Clinic, settings: Settings): Promise<Problem[]> {
  const models = new Models(clinic, settings);
  const names = MODEL_USES.flatMap((use) => (use !== 'embedding' && settings.models[use]) || []);
  const opened = await Promise.allSettled(names.map((name) => models.providerOf(name)));
  // Models at one provider fail with the same error.
  return [...new Set(opened.flatMap((each) => (each.status === 'rejected' ? [each.reason] : [])))].map(problemOf);
}

const EXAMINERS: Record<ExamSubject, Examiner> = {
  async model(clinic, settings) {
    const { engine } = clinic;
    const { model = '', problem } = await engine.modelStatus();
    if (problem) throw new ProblemError(problem.code, problem.params);
    const { baseUrl, tools } = await engine.testModel(model);
    const problems = await obstaclesToRoles(clinic, settings);
    if (!tools) problems.unshift({ code: 'toolNotCalled', params: { model } });
    return { found: [model, baseUrl], problems };
  },

  async browser(clinic, settings) {
    const { version } = await launchedBrowser(clinic, settings);
    return { found: [findBrowser(settings.browser.executable, clinic.env), version] };
  },

  async display(clinic, settings) {
    const { display } = await launchedBrowser(clinic, settings).catch(() => {
      throw new ProblemError('displayNeedsBrowser');
    });
    if ('code' in display) return { problems: [display] };
    // Loading nut-js is what fails where its system libraries are missing.
    const { width, height } = await display.driver.wholeScreen();
    const missing = await display.driver.missingPermission();
    if (missing) return { problems: [{ code: missing }] };
    return { found: [display.isPrivate ? 'Xvfb' : (display.env['DISPLAY'] ?? process.platform), `${width}×${height}`] };
  },

  async sandbox({ engine }) {
    const problem = await engine.sandboxProblem();
    return problem ? { problems: [problem] } : { found: [process.platform === 'darwin' ? 'Seatbelt' : 'bubblewrap'] };
  },

  async git({ env, home }, _settings, workspace = home) {
    const program = findGit(env, workspace);
    const { out } = await runGit(program, ['--version'], {
      cwd: process.cwd(),
      env: { SystemRoot: env['SystemRoot'] },
    });
    return { found: [program, out.toString().replace('git version', '').trim()] };
  },

  async languageServers({ engine }, _settings, workspace) {
    const servers = workspace === undefined ? [] : await engine.languageServers(workspace);
    const codes = { missing: 'serverMissing', needsTrust: 'serverNeedsTrust', failed: 'serverCrashed' } as const;
    const problems = servers.flatMap(({ state, name, language, detail }): Problem[] =>
      state === 'missing' || state === 'needsTrust' || state === 'failed'
        ? [{ code: codes[state], params: { name, language, detail } }]
        : [],
    );
    return { problems, found: servers.filter(({ state }) => !Object.hasOwn(codes, state)).map(({ name }) => name) };
  },

  async keys({ canKeepKeys, env }) {
    if (canKeepKeys) return (await canKeepKeys()) ? {} : { problems: [{ code: 'noKeyring' }] };
    return { found: PROVIDER_KEY_VARIABLES.filter((name) => env[name]) };
  },
};

export async function examine(clinic: Clinic, subject: ExamSubject, workspace?: string): Promise<Exam> {
  const findings = await clinic.engine
    .readSettings(workspace)
    .then((settings) => EXAMINERS[subject](clinic, settings, workspace))
    .catch((error: unknown): Findings => ({ problems: [problemOf(error)] }));
  const { found = [], problems = [] } = findings;
  return {
    subject,
    found,
    problems,
    state: problems.length === 0 ? 'sound' : subject === 'model' && found.length === 0 ? 'fault' : 'lack',
  };
}
