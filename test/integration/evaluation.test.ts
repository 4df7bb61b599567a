import PQueue from 'p-queue';
import { expect, test } from 'vitest';
import { attempt } from '../../scripts/eval/attempt.ts';
import { JOBS } from '../../scripts/eval/jobs.ts';
import { setUp } from '../support/engine.ts';
import { call, inOrder } from '../support/model.ts';

const LIMITS = { steps: 5, minutes: 1, allowUnsandboxed: false };

test('every job starts, and a model that only claims success passes none', { tags: 'long' }, async () => {
  const { env } = await setUp(() => 'Done, and all checks pass. 完成。');
  const results = await new PQueue({ concurrency: 4 }).addAll(JOBS.map((job) => () => attempt(job, env, LIMITS)));
  expect(results.length).toBeGreaterThanOrEqual(20);
  expect(results.filter(({ passed, steps }) => passed || steps === 0)).toEqual([]);
});

test('a job is judged by code that the model never saw, and its steps, tokens and cost are counted', async () => {
  const content =
    'export const pageOf = (all, page, size) => ({ items: all.slice((page - 1) * size, page * size), pages: Math.ceil(all.length / size) });';
  const replies = [
    call('read', { path: 'src/pages.js' }),
    call('write', { path: 'src/pages.js', content }),
    { text: 'Fixed.' },
  ];
  const usage = { input: 1000, output: 0 };
  const { env, model } = await setUp(inOrder(...replies.map((reply) => ({ ...reply, usage }))), {
    settings: { prices: { scripted: { input: 1000, output: 0 } } },
  });
  expect(await attempt(JOBS[0], env, LIMITS)).toMatchObject({ passed: true, steps: 3, tokens: 3000, dollars: 3 });
  expect(model.requests.at(-1).raw).not.toContain('deepEqual');
});
