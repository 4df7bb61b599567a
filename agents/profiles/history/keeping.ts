import type { Keeper } from './keeper.ts';

/** The way in for all that writes settings, agents or teams: `work` becomes one version, with `files` kept first. */
export async function keeping<T>(home: string, files: string[], work: (keeper: Keeper) => T | Promise<T>): Promise<T> {
  const { asOneVersion } = await import('./keeper.ts');
  return asOneVersion(home, (keeper) => {
    for (const file of files) keeper.keep(file);
    return work(keeper);
  });
}
