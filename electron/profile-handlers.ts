import type { Engine } from '../shared/engine-api.ts';
import { PROFILE_CALLS, type ProfileApi } from '../shared/profiles/api.ts';
import { engineCalls } from './engine-calls.ts';

export const profileHandlers = (engine: Engine): ProfileApi => engineCalls(engine, PROFILE_CALLS);
