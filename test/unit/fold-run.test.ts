import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { setUp } from '../support/engine.ts';
import { call, together } from '../support/model.ts';

test('a run folds to the same view in any batches, with stored events repeated, and no earlier view changes', async () => {
  // Every call has the same id, as with some providers.
  const sameId = ({ calls }) => ({ text: 'Next.', calls: [{ ...calls[0], id: 'call_0' }] });
  const { run, events } = await setUp(({ task, messages }) => {
    if (task === 'Lead')
      return messages.length > 1
        ? 'Done.'
        : together(...['a', 'b'].map((prompt) => call('task', { agent: 'general', prompt })));
    return messages.length > 4 ? 'Wrote them.' : sameId(call('write', { path: task + messages.length, content: 'x' }));
  });
  await run('Lead');
  const whole = foldRun(EMPTY_RUN, events);
  expect(whole.agents['general-1'].items.flatMap(({ result }) => result?.text ?? [])).toEqual([
    'Created a1.',
    'Created a3.',
  ]);

  await fc.assert(
    fc.property(fc.uniqueArray(fc.nat(events.length)), (cuts) => {
      let view = EMPTY_RUN;
      let from = 0;
      for (const to of [...cuts.toSorted((a, b) => a - b), events.length]) {
        const copy = structuredClone(view);
        const next = foldRun(view, [...events.slice(0, from).filter(({ seq }) => seq), ...events.slice(from, to)]);
        expect(view).toEqual(copy);
        [view, from] = [next, to];
      }
      expect(view).toEqual(whole);
    }),
    { seed: 20270104, numRuns: 40 },
  );
});
