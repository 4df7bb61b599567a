import { ChangeTimes } from '../harness/change-times.ts';
import type { Resources } from '../harness/resources.ts';

/** An edit moves the lines, and a restart may move the port. */
const PLACES = /:\d+|\?t=\d+/g;

/** When each console error or warning was first seen, by any agent of a run. */
class FirstSeen extends Map<string, number> implements AsyncDisposable {
  async [Symbol.asyncDispose](): Promise<void> {
    this.clear();
  }
}

/** Notes that a complaint has been seen now, and gives the words that mark it if it is older than the change. */
export function markIfOld(run: Resources, line: string): string {
  const seen = run.get(FirstSeen);
  const key = line.replace(PLACES, '');
  const at = seen.get(key) ?? Date.now();
  seen.set(key, at);
  return at < run.get(ChangeTimes).firstEdit ? ' (also there before the change)' : '';
}
