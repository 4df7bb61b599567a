import type { OwnModel } from '../../shared/models.ts';
import { useApp } from './app.ts';
import { call } from './main-process.ts';
import { useLoaded } from './use-loaded.ts';

/** The user's models, read again whenever the settings are. */
export function useOwnModels(): OwnModel[] | undefined {
  const revision = useApp((app) => app.settingsRead);
  return useLoaded('models', () => call('ownModels'), revision).loaded?.value;
}
