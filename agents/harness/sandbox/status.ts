import type { Problem } from '../../../shared/problems.ts';
import type { Settings } from '../../../shared/settings.ts';

/** Why commands cannot be confined on this machine; nothing when they can. */
export async function sandboxProblem(_env: NodeJS.ProcessEnv, _settings: Settings): Promise<Problem | undefined> {
  return undefined;
}
