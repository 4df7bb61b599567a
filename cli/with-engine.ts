import { createEngine } from '../agents/engine.ts';
import type { Engine } from '../shared/engine-api.ts';
import { problemOf } from '../shared/problems.ts';
import { exitCodeBeforeStart } from './exit-codes.ts';
import { complain, loadWords, type Words } from './words.ts';

/** For a command that calls no model: prints the lines that `work` gives, and resolves to the exit code. */
export async function withEngine(
  work: (engine: Engine, words: Words) => string[] | Promise<string[]>,
): Promise<number> {
  const engine = createEngine({ env: process.env, interactive: false });
  const words = await loadWords(engine);
  try {
    process.stdout.write(`${(await work(engine, words)).join('\n')}\n`);
    return 0;
  } catch (error) {
    complain(words.problem(problemOf(error)));
    return exitCodeBeforeStart(problemOf(error));
  } finally {
    await engine.close();
  }
}
