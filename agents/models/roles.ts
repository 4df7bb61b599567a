import { MODEL_ROLES, MODEL_USES } from '../../shared/model-settings.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Settings } from '../../shared/settings.ts';

/** The model behind an agent's `model`, which is a role or a model's own name. */
export function modelFor({ models }: Settings, wanted = 'main'): string {
  if (!models.main) throw new ProblemError('noModel');
  const role = MODEL_ROLES.find((each) => each === wanted);
  return (role ? models[role] : wanted) || models.main;
}

/** The models that the settings name, and which their providers can thus be taken to have. */
export const configuredModels = ({ models, prices }: Settings): string[] => [
  ...new Set([
    ...MODEL_USES.flatMap((use) => models[use] || []),
    ...Object.keys({ ...models.images, ...models.contextTokens, ...models.options, ...prices }),
  ]),
];
