import { expect, test } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call, together } from '../support/model.ts';

const task = (agent, prompt) => call('task', { agent, prompt });
const owner = (name, writes) => ({
  [`.cadre/agents/${name}.md`]: `---\ndescription: Owns.\ntools: "*"\nwrites: [${writes}]\n---\n`,
});
const files = { ...owner('web', 'web'), ...owner('pages', '"web/pages/**"'), ...owner('api', 'api') };

test('owners whose paths overlap take turns, while others work beside them', async () => {
  const apiDone = Promise.withResolvers();
  const { run, events } = await setUp(
    ({ task: job, results }) => {
      if (job === 'Lead')
        return results.length > 0 ? 'Done.' : together(task('web', 'W'), task('pages', 'P'), task('api', 'A'));
      if (job === 'A') apiDone.resolve();
      return { text: 'Did it.', hold: apiDone.promise };
    },
    { files },
  );
  await run('Lead');
  const order = events
    .filter(({ type, agentId }) => /^agent\.(started|ended)/.test(type) && /web|pages/.test(agentId))
    .map(({ agentId }) => agentId);
  expect(order).toEqual(['web-1', 'web-1', 'pages-1', 'pages-1']);
});

test("nobody else writes an owner's paths while it works", async () => {
  const [begun, tried] = [Promise.withResolvers(), Promise.withResolvers()];
  const { run } = await setUp(
    agents({
      *Lead() {
        yield together(task('web', 'Own'), task('general', 'Intrude'));
        expect((yield call('write', { path: 'web/a', content: '' })).result).toBe('Created web/a.');
      },
      *Own() {
        begun.resolve();
        yield { text: 'Did it.', hold: tried.promise };
      },
      *Intrude() {
        const { result } = yield { ...call('write', { path: 'web/a', content: '' }), hold: begun.promise };
        tried.resolve();
        expect(result).toContain('belongs to web-1');
      },
    }),
    { files },
  );
  expect((await run('Lead')).status).toBe('done');
});

test('delegating is no way out of the paths that an agent is held to', async () => {
  const { run } = await setUp(
    agents({
      *Lead() {
        yield task('api', 'Stray');
      },
      *Stray() {
        expect((yield call('write', { path: 'api/a', content: '' })).result).toContain('may write only');
      },
    }),
    { files },
  );
  expect((await run('Lead', { agent: 'web' })).status).toBe('done');
});

test('commands that name one lock take turns, across runs', async () => {
  const build = call('bash', { command: 'echo in >> log; sleep 0.2; echo out >> log', lock: 'build' });
  const { run, read } = await setUp(({ results }) => (results.length > 0 ? 'Done.' : build));
  await Promise.all([run('One'), run('Two'), run('Three')]);
  expect(read('log')).toBe('in\nout\n'.repeat(3));
});
