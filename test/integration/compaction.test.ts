import { expect, test } from 'vitest';
import { setUp } from '../support/engine.ts';
import { call, together } from '../support/model.ts';

const isSummaryRequest = ({ task }) => task.startsWith('<transcript>');
const agentFile = (fields) => `---\nname: long\ndescription: Long.\ntools: "*"\n${fields}\n---\n`;

/** Plays `replies` in order, and writes a summary whenever one is asked for. */
function summarising(replies) {
  const left = [...replies];
  return (request) => {
    if (isSummaryRequest(request)) return 'SUMMARY';
    if (request.task === 'Look') return request.result ? 'Seen.\nVerified:\n- The port is 8080.' : call('list');
    const next = left.shift() ?? 'Done.';
    return typeof next === 'function' ? next(request) : next;
  };
}

test.each(['summaryWindowSize: 8', 'summaryWindowToken: 4000'])(
  'with %s, the task, plan and facts are kept, and the rest can be searched',
  async (limit) => {
    const pair = (n) =>
      together(call('bash', { command: `echo found-$((${n} + 100))` }), call('read', { path: 'filler' }));
    const script = summarising([
      call('todo', { items: [{ text: 'Count up', status: 'doing' }] }),
      call('task', { agent: 'explore', prompt: 'Look' }),
      ...Array.from({ length: 10 }, (_, n) => pair(n)),
      ({ task }) => call('grep', { pattern: 'found-100', path: /\S+history\.txt/.exec(task)[0] }),
    ]);
    const files = { '.cadre/agents/long.md': agentFile(limit), filler: 'word '.repeat(400) };
    const { run, model, view } = await setUp(script, { files });
    const { runId, status } = await run('Count, and never touch the tests', { agent: 'long' });
    expect(status).toBe('done');

    const last = model.requests.findLast((request) => !isSummaryRequest(request));
    for (const kept of ['Count, and never touch the tests', '[doing] Count up', 'The port is 8080.', 'SUMMARY'])
      expect(last.task).toContain(kept);
    expect(last.messages.length).toBeLessThan(20);
    const { items } = view(runId).agents.main;
    expect(items.findLast(({ kind }) => kind === 'tool').result.text).toMatch(/history\.txt:\d+:found-100/);
    expect(items.filter(({ kind }) => kind === 'tool')).toHaveLength(23);
  },
);

test('a compacted chat goes on from its summary in the next turn', async () => {
  const files = { '.cadre/agents/long.md': agentFile('summaryWindowSize: 6') };
  const { run, model, engine } = await setUp(summarising([call('list'), call('list'), call('list')]), { files });
  const { runId } = await run('First', { agent: 'long' });
  const before = model.requests.at(-1).messages;
  await (
    await engine.send(runId, { text: 'Second' })
  ).ended;
  expect(before[0].text).toContain('SUMMARY');
  expect(model.requests.at(-1).messages.slice(0, before.length)).toEqual(before);
});

test('sessionWindowSize gives a subagent that many recent messages, and by default it has none', async () => {
  const files = { '.cadre/agents/long.md': agentFile('sessionWindowSize: 2') };
  const { run, model, engine } = await setUp(
    ({ messages }) =>
      messages.at(-1).text === 'THIRD'
        ? together(
            call('task', { agent: 'long', prompt: 'With' }),
            call('task', { agent: 'general', prompt: 'Without' }),
          )
        : 'SECOND',
    { files },
  );
  const { runId } = await run('FIRST');
  await (
    await engine.send(runId, { text: 'THIRD' })
  ).ended;
  const heardBy = (job) =>
    model.requests.find(({ task }) => task.split(/\s/)[0] === job).task.match(/FIRST|SECOND|THIRD/g);
  expect([heardBy('With'), heardBy('Without')]).toEqual([['SECOND', 'THIRD'], null]);
});
