import type { Engine } from '../shared/engine-api.ts';

/** The engine's own methods, for the calls that need nothing of the window. */
export function engineCalls<Name extends keyof Engine>(
  engine: Engine,
  calls: Record<Name, unknown>,
): Pick<Engine, Name> {
  return Object.fromEntries(Object.entries(engine).filter(([name]) => Object.hasOwn(calls, name))) as Pick<
    Engine,
    Name
  >;
}
