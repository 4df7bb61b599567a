import { readState } from './layout.ts';

/** Reads the home's files as those of one profile. A switch that is under way, or that a crash cut short, ends first. */
export async function readSteadily<T>(home: string, read: () => Promise<T>): Promise<T> {
  for (;;) {
    const { pending, switches } = readState(home);
    if (pending) {
      await (await import('./lock.ts')).exclusively(home, () => {});
      continue;
    }
    const reading = read();
    await reading.catch(() => {});
    if (readState(home).switches === switches) return reading;
  }
}
