import { createBirpc } from 'birpc';
import type { CallArguments, CallName, CallResult, Reply } from '../../shared/ipc.ts';
import type { Bridge, WindowApi } from '../../shared/window-api.ts';
import { ProblemError } from '../../shared/problems.ts';

const bridge = (window as unknown as { cadre: Bridge }).cadre;

export const IS_MAC = bridge.platform === 'darwin';

export const pathOf = (file: File): string => bridge.pathOf(file);

const rpc = createBirpc<Record<CallName, (...args: unknown[]) => Reply<unknown>>, Partial<WindowApi>>(
  {},
  // No time limit: a folder dialog waits on a person.
  { post: (message) => bridge.post(message), on: (receive) => bridge.listen(receive), timeout: -1 },
);

/** Rejects with a `ProblemError`. One that nobody catches is shown as a notice. */
export async function call<Name extends CallName>(name: Name, ...args: CallArguments<Name>): Promise<CallResult<Name>> {
  const reply = await rpc.$call<CallName>(name, ...args);
  if ('problem' in reply) throw new ProblemError(reply.problem.code, reply.problem.params);
  return reply.value as CallResult<Name>;
}

export function listen(api: WindowApi): void {
  Object.assign(rpc.$functions, api);
}
