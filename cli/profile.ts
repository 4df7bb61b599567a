import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Engine } from '../shared/engine-api.ts';
import type { FileDifference } from '../shared/profiles/api.ts';
import { describeAction, describeTime } from '../shared/profiles/words.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

type Json = { json?: true };

export const profileInUse = async (engine: Engine): Promise<string> =>
  (await engine.listProfiles()).find(({ inUse }) => inUse)?.name ?? '';

/** For a command that does one thing, and says so. */
export const act = (work: (engine: Engine, say: Words['ofProfiles']) => Promise<string>): Promise<number> =>
  withEngine(async (engine, words) => [inert(await work(engine, words.ofProfiles))]);

function patches(files: FileDifference[], { json }: Json, { ofProfiles: say }: Words): string[] {
  if (json) return [JSON.stringify(files)];
  if (files.length === 0) return [say('noDifference')];
  return files.map(({ path, before, after }) => {
    const name = (text?: string): string => (text === undefined ? '/dev/null' : path);
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    const patch = createTwoFilesPatch(
      name(before),
      name(after),
      before ?? '',
      after ?? '',
      undefined,
      undefined,
      options,
    );
    return inert(patch.replace(/\n$/, ''));
  });
}

export const list = ({ json }: Json): Promise<number> =>
  withEngine(async (engine, { ofProfiles: say }) => {
    const profiles = await engine.listProfiles();
    if (json) return [JSON.stringify(profiles)];
    return profiles.flatMap(({ name, inUse, agents, teams, tests, setAside }) => [
      `${inUse ? '*' : ' '} ${name}  (${say('holds', { agents, teams, tests })})`,
      ...setAside.map((folder) => `    ${inert(say('setAside', { folder }))}`),
    ]);
  });

export const create = (name: string, source: { from?: string; empty?: true }): Promise<number> =>
  act((engine, say) => engine.createProfile(name, source).then(() => say('created', { name })));

export const use = (name: string): Promise<number> =>
  withEngine(async (engine, words) => {
    await engine.switchProfile(name);
    const { fromEnvironment, problem } = await engine.modelStatus();
    return [
      words.ofProfiles('switched', { name: await profileInUse(engine) }),
      ...(fromEnvironment ? [words.ofProfiles('overridden')] : []),
      ...(problem?.code === 'settingsBroken' ? [words.problem(problem)] : []),
    ].map((line) => inert(line));
  });

export const rename = (name: string, to: string): Promise<number> =>
  act((engine, say) => engine.renameProfile(name, to).then(() => say('renamed', { name, to })));

export const remove = (name: string): Promise<number> =>
  act(async (engine, say) => say('removed', { name, folder: await engine.removeProfile(name) }));

export const diff = (name: string, other: string | undefined, flags: Json): Promise<number> =>
  withEngine(async (engine, words) => {
    const first = other === undefined ? await profileInUse(engine) : name;
    return patches(await engine.compareProfiles(first, other ?? name), flags, words);
  });

export const history = (wanted: number | undefined, flags: Json): Promise<number> =>
  withEngine(async (engine, words) => {
    if (wanted !== undefined) return patches(await engine.compareVersion(wanted), flags, words);
    const versions = await engine.listVersions();
    if (flags.json) return [JSON.stringify(versions)];
    if (versions.length === 0) return [words.ofProfiles('noVersions')];
    return versions.map((version) => {
      const { id, at, profile, paths } = version;
      const what = `${describeAction(version, words.ofProfiles)} ${paths.join(', ')}${profile ? ` (${profile})` : ''}`;
      return `${String(id).padStart(4)}  ${describeTime(at, words.language)}  ${inert(what)}`;
    });
  });

export const rollBack = (id: number, { overwrite }: { overwrite?: true }): Promise<number> =>
  act(async (engine, say) => {
    const isDue = (await engine.compareVersion(id)).length > 0;
    await engine.rollBack(id, { overwrite: overwrite ?? false });
    return say(isDue ? 'rolledBack' : 'sameAsToday');
  });

export const singleAgent = (state?: 'on' | 'off'): Promise<number> =>
  act(async (engine, say) => {
    if (state) await engine.setSingleAgent(state === 'on');
    return say((await engine.readSettings()).singleAgent ? 'singleOn' : 'singleOff');
  });
