// After each fault the agent must still finish its job. Two agents on one file are in subagents, a kill in crash.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chunk } from '../support/chat-wire.ts';
import { setUp } from '../support/engine.ts';
import { call, httpError, inOrder } from '../support/model.ts';

const finish = [call('bash', { command: 'echo finished > proof' }), 'Done.'];
const partial = call('bash', { command: 'touch partial' });
const bare = (part) => chunk({ tool_calls: [{ function: part }] });

test.each([
  ['a rate limit', httpError(429, { code: 'rate_limit_exceeded' }, { 'retry-after': '1' }), undefined],
  ['a server error', httpError(500), undefined],
  ['a stream cut in a call', { ...partial, end: 'cut' }, undefined],
  ['a stall in the middle of a reply', { text: 'Let me look', end: 'hang' }, undefined],
  ['an empty reply', { text: '' }, undefined],
  ['malformed arguments', call('bash', '{"command":"touch partial'), /not valid JSON/],
  ['an unknown tool', call('frobnicate'), /no tool named/],
  [
    'call deltas with no index or id',
    {
      events: [
        bare({ name: 'bash' }),
        bare({ arguments: '{"command":' }),
        bare({ arguments: '"echo joined"}' }),
        chunk({}, 'tool_calls'),
      ],
    },
    /^joined$/,
  ],
  ['50 MB of output', call('bash', { command: 'yes flood | head -c 50000000' }), /^flood\n[^]{0,30000}$/],
])('survives %s', async (_, fault, told) => {
  const { run, read, model, workspace } = await setUp(inOrder(fault, ...finish), {
    settings: { limits: { stallSeconds: 1 } },
  });
  expect([(await run('Work')).status, read('proof')]).toEqual(['done', 'finished\n']);
  expect(model.requests[1].result).toEqual(told && expect.stringMatching(told));
  expect(existsSync(join(workspace, 'partial'))).toBe(false);
});

test('survives a context that is smaller than it was told, for the summary too', async () => {
  const steps = inOrder(
    ...Array.from({ length: 12 }, (_, n) => call('bash', { command: `seq -s ' ' ${n}0000 ${n}1200` })),
    ...finish,
  );
  let refusals = 0;
  const { run, read } = await setUp(
    (request) => {
      if (request.raw.length <= 30_000) return request.tools.length > 0 ? steps() : 'Printed some numbers.';
      refusals++;
      return httpError(400, { code: 'context_length_exceeded' });
    },
    { env: { CADRE_CONTEXT_WINDOW: '1000000' } },
  );
  expect([(await run('Work')).status, read('proof')]).toEqual(['done', 'finished\n']);
  expect(refusals).toBeGreaterThan(0);
});

test('a chat goes on without its images when the model refuses them', async () => {
  const { createCanvas } = await import('@napi-rs/canvas');
  const steps = inOrder(call('read', { path: 'a.png' }), ...finish);
  const script = ({ raw }) =>
    raw.includes('data:image') ? httpError(400, { message: 'image input is not supported' }) : steps();
  const { run } = await setUp(script, { files: { 'a.png': createCanvas(8, 8).toBuffer('image/png') } });
  expect((await run('Work')).status).toBe('done');
});
