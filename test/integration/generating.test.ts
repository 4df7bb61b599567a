import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { designers } from '../support/design.ts';
import { setUp } from '../support/engine.ts';
import { agents, call } from '../support/model.ts';

const ALLOW = { kind: 'allow', scope: 'once' };
const COUNTER = {
  name: '../计数员',
  description: 'Counts files.',
  notFor: 'Edits.',
  tools: ['list'],
  readOnly: true,
  instructions: 'You count.',
};

test('a generated agent is shown with its rights, saved in the agents folder, and delegated to at once', async () => {
  const answers = [{ kind: 'refuse', advice: 'Try again.' }, ALLOW];
  const asked = [];
  const world = await setUp(
    agents({
      *Please() {
        const generate = call('generate_agent', { request: 'one that counts', save: true });
        expect((yield generate).result).toContain('Try again.');
        expect(existsSync(join(world.workspace, '.cadre'))).toBe(false);
        expect((yield generate).result).toContain('You can now delegate to ../计数员');
        return (yield call('task', { agent: '../计数员', prompt: 'Count' })).result;
      },
      *'one that counts'() {
        for (;;) yield JSON.stringify(COUNTER);
      },
      Count({ tools }) {
        return `I have ${tools}.`;
      },
    }),
    { respond: (request) => (asked.push(request), answers.shift()) },
  );
  expect((await world.run('Please')).text).toContain('I have list.');
  expect(asked[1].agents[0].abilities).toContainEqual({ what: 'write', verdict: 'deny' });
  expect(world.read('.cadre/agents/计数员.md')).toBe(asked[1].agents[0].text);
});

test('with nobody to approve, nothing is designed', async () => {
  const { run, model } = await setUp(({ result }) => result ?? call('generate_team', { request: 'any' }));
  expect((await run('Please')).text).toContain('nobody to ask');
  expect(model.requests).toHaveLength(2);
});

test('a team is designed in six checked stages, and runs only once the user has approved it', async () => {
  const repairs = [];
  const world = await setUp(
    agents({
      *Please() {
        return (yield call('generate_team', { request: 'a team of poets', job: 'rain' })).result;
      },
      *'Compose: rain'() {
        yield call('write', { path: 'rain.txt', content: 'drip\ndrop\n' });
      },
      ...designers(repairs),
    }),
    {
      respond({ team, agents: [poet] }) {
        expect([team.job, team.steps.length, poet.name]).toEqual(['rain', 2, 'poet']);
        expect(existsSync(team.file)).toBe(false);
        return ALLOW;
      },
    },
  );
  expect((await world.run('Please')).text).toMatch(/saved as \.cadre\/teams\/poetry\.yaml[^]*poetry passed/);
  expect(repairs).toEqual([
    expect.stringContaining('no agent “bard”'),
    expect.stringContaining('does not come before it'),
  ]);
  expect(world.read('.cadre/teams/poetry.yaml')).toContain('run: wc -l {{steps.write.files}}\n    needs: [write]');
  expect(world.read('.cadre/agents/poet.md')).toContain('tools: [write]');
});
