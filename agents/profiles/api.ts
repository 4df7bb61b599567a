import type { Engine } from '../../shared/engine-api.ts';
import type { ProfileApi } from '../../shared/profiles/api.ts';
import { settingsFile } from '../definitions/settings.ts';
import type { Resources } from '../harness/resources.ts';
import { findProfile, folderOf } from './layout.ts';
import type { Host } from './tests/trial.ts';

/** Nothing is loaded before its first use. */
export function createProfiles(host: Host & { resources: Resources }, readRun: Engine['readRun']): ProfileApi {
  const { home, resources } = host;
  const folder = (profile?: string): string => folderOf(home, findProfile(home, profile));
  const profiles = () => import('./profiles.ts');
  const history = () => import('./history/roll-back.ts');
  const library = () => import('./tests/library.ts');
  const runner = async () => resources.get((await import('./tests/runner.ts')).TestRunner);

  async function locked<Module, T>(load: () => Promise<Module>, work: (loaded: Module) => T | Promise<T>): Promise<T> {
    const [{ exclusively }, loaded] = await Promise.all([import('./lock.ts'), load()]);
    return exclusively(home, () => work(loaded));
  }

  return {
    listProfiles: () => locked(profiles, ({ listProfiles }) => listProfiles(home)),
    createProfile: (name, source) => locked(profiles, ({ createProfile }) => createProfile(home, name, source)),
    switchProfile: (name) => locked(profiles, ({ switchProfile }) => switchProfile(home, name)),
    renameProfile: (name, to) => locked(profiles, ({ renameProfile }) => renameProfile(home, name, to)),
    removeProfile: (name) => locked(profiles, ({ removeProfile }) => removeProfile(home, name)),
    compareProfiles: (one, other) => locked(profiles, ({ compareProfiles }) => compareProfiles(home, one, other)),
    async setSingleAgent(isOn) {
      const { patchSettings } = await import('../definitions/settings-file.ts');
      await patchSettings(home, settingsFile(home), { singleAgent: isOn || undefined });
    },

    listVersions: () => locked(history, ({ listVersions }) => listVersions(home)),
    compareVersion: (id) => locked(history, ({ compareVersion }) => compareVersion(home, id)),
    rollBack: async (id, { overwrite }) => (await history()).rollBack(home, id, overwrite),

    listProfileTests: (profile) => locked(library, ({ listTests }) => listTests(folder(profile))),
    draftProfileTest: async (runId) => (await import('./tests/adding.ts')).draftFrom(readRun(runId)),
    async addProfileTest(profile, { name, fromRun, ...given }) {
      const { addTest, draftFrom } = await import('./tests/adding.ts');
      return addTest(host, profile, name, given, fromRun === undefined ? undefined : draftFrom(readRun(fromRun)));
    },
    removeProfileTest: (profile, test) => locked(library, ({ removeTest }) => removeTest(folder(profile), test)),
    runProfileTest: async (profile, test, options) => (await runner()).run(host, profile, test, options),
    stopProfileTests: async () => (await runner())[Symbol.asyncDispose](),
  };
}
