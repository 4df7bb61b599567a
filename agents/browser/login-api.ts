import type { LoginApi } from '../../shared/logins.ts';
import { problemOf } from '../../shared/problems.ts';
import { loadSettings } from '../definitions/settings.ts';
import type { Services } from '../orchestrator/run.ts';

/** The user's own dealings with the browser. Each loads its code at first use. */
export function createLogins({ env, home, secrets }: Services): LoginApi {
  async function executable(): Promise<string> {
    const { findBrowser } = await import('./executable.ts');
    return findBrowser((await loadSettings(env, home)).browser.executable, env);
  }
  return {
    async browserStatus() {
      try {
        return { path: await executable() };
      } catch (error) {
        const problem = problemOf(error);
        return { problem, install: problem.code === 'noBrowser' ? String(problem.params?.['command']) : undefined };
      }
    },
    listLogins: async () => (await import('./logins.ts')).listLogins(home),
    removeLogin: async (name) => (await import('./logins.ts')).removeLogin(home, name),
    async signIn(name, address, done) {
      const { signIn } = await import('./sign-in.ts');
      return signIn({ name, address, done, home, executablePath: await executable(), env: secrets.withoutKeys(env) });
    },
  };
}
