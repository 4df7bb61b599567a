import { expect, test, vi } from 'vitest';
import { cadre, eventsIn, launch } from '../support/cli.ts';
import { call } from '../support/model.ts';
import { withTeam } from '../support/teams.ts';

const AUTO = ['--autonomy', 'auto'];

test('a team that is killed goes on where it was, and can be run again from a step', async () => {
  let hangs = true;
  const world = await withTeam(
    [
      { id: 'first', run: 'echo {{inputs.word}} >> log' },
      { id: 'second', agent: 'general', needs: ['first'] },
      { id: 'third', run: 'echo third >> log', needs: ['second'] },
    ],
    ({ result }) =>
      result ? { text: 'Done.', end: hangs ? 'hang' : undefined } : call('bash', { command: 'echo second >> log' }),
    { team: { inputs: { word: {} } } },
  );
  const cli = launch(world, ['run', ...AUTO, '--team', '.cadre/teams/crew.yaml', '--input', 'word=a=b']);
  await vi.waitUntil(() => world.model.requests.length === 2, 20_000);
  cli.child.kill('SIGKILL');
  expect((await cli.ended).stderr).toMatch(/▸ first[^]*✓ first[^]*▸ second/);

  hangs = false;
  const resumed = await cadre(world, ['resume', '--last', '--json']);
  expect(eventsIn(resumed.stdout).at(-1)).toMatchObject({ type: 'run.ended', status: 'done' });
  expect(world.read('log')).toBe('a=b\nsecond\nthird\n');
  expect(world.model.requests).toHaveLength(3);

  expect(await cadre(world, ['resume', '--last', '--from', 'second'])).toMatchObject({ code: 0 });
  expect(world.read('log')).toBe('a=b\nsecond\nthird\n');
  expect(world.model.requests).toHaveLength(5);
});

test('wrong usage exits with 2, and an approval with nobody to ask leaves the rest undone', async () => {
  const world = await withTeam([
    { id: 'ok', approve: 'Go?' },
    { id: 'after', run: 'true', needs: ['ok'] },
  ]);
  const [missing, waiting, idle] = await Promise.all([
    cadre(world, ['run', '--team', 'crow', 'x']),
    cadre(world, ['run', ...AUTO, '--team', 'crew']),
    cadre(world, ['run', '--team', 'full-stack']),
  ]);
  expect(idle).toMatchObject({ code: 2, stderr: expect.stringContaining('needs a task') });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringMatching(/no team named “crow”.*crew/) });
  expect(waiting).toMatchObject({ code: 1, stdout: expect.stringMatching(/Left to do: ok, after[^]*nobody to ask/) });
});
