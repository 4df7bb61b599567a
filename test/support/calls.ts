import { setUp } from './engine.ts';
import { together } from './model.ts';

/** An engine whose model makes whatever calls it is given: `await make(call(...), ...)` gives their results. */
export async function setUpCalls(options = {}) {
  let next;
  const world = await setUp(({ results }) => (results.length > 0 ? 'Done.' : next), options);
  async function make(...calls) {
    next = together(...calls);
    const { runId } = await world.run('Call', options.turn);
    const items = world.view(runId).agents.main.items.filter(({ kind }) => kind === 'tool');
    return items.map(({ result }) => ({ runId, ...result }));
  }
  return { ...world, make, one: async (only) => (await make(only))[0] };
}
