// What goes with the last model of a provider.
import { entryFor, splitModel } from '../../shared/model-settings.ts';
import { isPreset } from '../../shared/providers.ts';
import { type Settings, type SettingsPatch, settingsSchema } from '../../shared/settings.ts';
import { readDefinitionFile } from '../definitions/definition-file.ts';
import { settingsFile } from '../definitions/settings.ts';
import { scanJsonc } from '../definitions/syntax/jsonc.ts';
import { profileNames, Shelf } from '../profiles/layout.ts';
import type { ModelDesk } from './api.ts';
import { placeOf } from './endpoint.ts';
import { keyFile, writeSealed } from './key-file.ts';
import { configuredModels } from './roles.ts';

/** An entry with a name or a field of the user's own stays, since adding a model would not bring it back. */
export function withoutProviderOf(name: string, saved: Settings): SettingsPatch {
  const { providers } = saved;
  const { provider } = splitModel(name, providers);
  if (provider === undefined) return {};
  const isInUse = configuredModels(saved).some(
    (other) => other !== name && splitModel(other, providers).provider === provider,
  );
  const isCadres =
    (provider.startsWith('at-') || isPreset(provider.replace(/-\d+$/, ''))) &&
    Object.keys(entryFor(providers, provider) ?? {}).every((field) => field === 'baseUrl' || field === 'preset');
  return isInUse || !isCadres ? {} : { providers: { [provider]: undefined as never } };
}

function addressOf(env: NodeJS.ProcessEnv, settings: Settings, name: string): string | undefined {
  try {
    return placeOf(env, settings, { provider: splitModel(name, settings.providers).provider }).baseUrl;
  } catch {
    return undefined;
  }
}

/** Profiles share their keys. One whose settings cannot be read may need any. */
async function isNeeded({ env, home }: ModelDesk, baseUrl: string): Promise<boolean> {
  const needs = profileNames(home).map(async (profile) => {
    const text = await readDefinitionFile(new Shelf(home, profile).content(settingsFile(home)));
    const settings = settingsSchema.parse(scanJsonc(text ?? '{}').data);
    const models = [...configuredModels(settings), env['CADRE_MODEL'], env['CADRE_VISION_MODEL']];
    return models.some((name) => name && addressOf(env, settings, name) === baseUrl);
  });
  return (await Promise.all(needs).catch(() => [true])).includes(true);
}

/** `before` are the settings that still had the model. */
export async function forgetKeyOf(name: string, before: Settings, desk: ModelDesk): Promise<void> {
  const baseUrl = addressOf(desk.env, before, name);
  if (baseUrl === undefined || (await isNeeded(desk, baseUrl))) return;
  await writeSealed(keyFile(desk.home), baseUrl);
  desk.forgetKey?.(baseUrl);
}
