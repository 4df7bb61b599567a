import { createEngine } from '../../agents/engine.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { timeInWords } from '../../shared/tasks/words.ts';
import { exitCodeBeforeStart } from '../exit-codes.ts';
import { complain, loadWords } from '../words.ts';
import { heldLines, stateLines } from './lines.ts';

/** Runs the scheduler until a signal, with a line for each change. A request waits for `cadre tasks answer`, or the app. */
export async function serve(): Promise<number> {
  const engine = createEngine({ env: process.env, interactive: true });
  const words = await loadWords(engine);
  const { promise: signalled, resolve } = Promise.withResolvers<void>();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  // Nobody reads the log any more, which is no reason to drop the work.
  process.stdout.on('error', () => {});
  const report = (problem: Problem): void => complain(words.problem(problem));
  let shown = new Set<string>();

  async function showChanges(): Promise<void> {
    const board = await engine.readTasks();
    const texts = [
      ...board.tasks.map((task) => [`${task.last?.id}`, ...stateLines(task, board, words)]),
      ...board.inbox.map((entry) => ['', ...heldLines(entry, words)]),
    ];
    for (const lines of texts.filter((each) => !shown.has(each.join())))
      process.stdout.write(`${timeInWords(Date.now(), words.language)}  ${lines.slice(1).join('\n')}\n`);
    shown = new Set(texts.map((lines) => lines.join()));
  }

  try {
    await showChanges();
    using _watching = { [Symbol.dispose]: engine.watchTasks(() => void showChanges().catch(() => {})) };
    await engine.serveTasks(report);
    process.stdout.write(`${words.ofTasks('cli.serving')}\n`);
    await signalled;
    return 0;
  } catch (error) {
    report(problemOf(error));
    return exitCodeBeforeStart(problemOf(error));
  } finally {
    await engine.close();
  }
}
