import type { Access } from '../../shared/requests.ts';
import { isInside } from '../files/real-path.ts';
import { isReadOnlyCommand } from './commands/read-only.ts';

/** `anywhere` stands for whatever files a command or a page may touch. */
type Effect =
  | { kind: 'read' | 'write'; path: string }
  | { kind: 'mcp'; server: string }
  | { kind: 'readsAnywhere' | 'anything' | 'page' | 'delegate' };

function effectOf(access: Access): Effect {
  if (access.kind === 'command') return { kind: isReadOnlyCommand(access.command) ? 'readsAnywhere' : 'anything' };
  if (access.kind === 'read' || access.kind === 'write' || access.kind === 'delegate' || access.kind === 'mcp')
    return access;
  return { kind: access.kind === 'desktop' || access.kind === 'page' ? 'page' : 'readsAnywhere' };
}

function disturbs(one: Effect, other: Effect): boolean {
  switch (one.kind) {
    case 'anything':
      return true;
    case 'write':
      return 'path' in other ? isInside(other.path, one.path) || isInside(one.path, other.path) : true;
    case 'page':
      return other.kind === 'page' || other.kind === 'delegate';
    case 'mcp':
      return other.kind === 'mcp' && other.server === one.server;
    default:
      return false;
  }
}

/** Lets an agent's calls run together, except that each waits for the earlier ones whose order could matter. */
export class Schedule {
  readonly #pending = new Set<{ effects: Effect[]; done: Promise<unknown> }>();

  run<T>(accesses: Access[], work: () => Promise<T>): Promise<T> {
    const effects = accesses.map(effectOf);
    const earlier = [...this.#pending]
      .filter((call) => call.effects.some((a) => effects.some((b) => disturbs(a, b) || disturbs(b, a))))
      .map(({ done }) => done);
    const done = Promise.allSettled(earlier).then(work);
    const call = { effects, done };
    this.#pending.add(call);
    return done.finally(() => this.#pending.delete(call));
  }
}
