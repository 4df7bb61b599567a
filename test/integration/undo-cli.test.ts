import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cadre, launch } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { agents, call } from '../support/model.ts';
import { asUser, bash, edit, filesIn, ISOLATED, setUpChat, write } from '../support/undo.ts';

const RUN = ['run', '--autonomy', 'auto', 'Work'];

async function kill(cli) {
  cli.child.kill('SIGKILL');
  await cli.ended;
}

test('cadre undo previews, undoes the last turn or a chosen one, and redoes', { tags: 'long' }, async () => {
  const chat = await setUpChat({ files: { a: 'old\n' } });
  await chat.turn(edit('a', 'old', 'new'));
  await chat.turn(write('b\u001b[2J', 'b'));
  const undo = async (...args) => (await cadre(chat, ['undo', ...args])).stdout;

  expect(await undo('--last', '--preview')).toBe('delete\tb\\u{1b}[2J\nNothing was changed.\n');
  expect(await undo('--last', '--preview', '--turn', '1', '--file', join(chat.workspace, 'a'))).toMatch(
    /^restore\ta\n/,
  );
  expect(await undo('--last')).toContain(`cadre undo ${chat.runId} --redo`);
  expect(await undo(chat.runId, '--turn', '1')).toContain('restore\ta\n');
  expect(chat.files()).toEqual({ a: '644 old\n' });
  await undo(chat.runId, '--redo');
  expect(await undo('--last', '--list')).toMatch(/^1\. Turn 1 .*undone: 0\)\n2\. Turn 2 .*undone: 1\)\n$/);

  chat.user('echo mine > a');
  expect(await cadre(chat, ['undo', '--last', '--turn', '1'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^leave\ta .*--overwrite/),
  });
  const asking = launch(chat, ['undo', '--last', '--turn', '1', '--overwrite'], { onTerminal: true });
  await asking.shows('Go ahead?');
  expect(chat.read('a')).toBe('mine\n');
  asking.child.stdin.write('y\r');
  expect((await asking.ended).code).toBe(0);
  expect(chat.read('a')).toBe('old\n');
});

test('cadre undo says what is wrong with its arguments', async () => {
  const chat = await setUpChat();
  await chat.turn();
  for (const [args, sentence, env] of [
    [[], /either the id of a chat or --last/],
    [['--last', '--cwd', chat.root], /no chat/],
    [['--last', '--turn', '7'], /没有第 7 轮/, { LANG: 'zh_CN.UTF-8' }],
  ])
    expect(await cadre(chat, ['undo', ...args], env)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(sentence),
    });
});

test("after a kill in the middle of a command, undo reverses the run's work and keeps the user's", async () => {
  const world = await setUp(
    agents({
      *Work() {
        yield edit('a', 'old', 'new');
        yield bash('echo more >> b; touch made; sleep 60');
      },
    }),
    { files: { a: 'old\n', b: 'b\n', c: 'c\n' } },
  );
  const cli = launch(world, RUN);
  await vi.waitUntil(() => existsSync(join(world.workspace, 'made')), 20_000);
  // Cadre notes once a second that the command still runs.
  await new Promise((noted) => setTimeout(noted, 1200));
  await kill(cli);
  asUser(world.workspace, 'sleep 0.05; echo mine >> c; echo notes > notes');

  const { code, stdout } = await cadre(world, ['undo', '--last']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/leave\tnotes \(someone else may/) });
  expect(filesIn(world.workspace)).toEqual({ a: '644 old\n', b: '644 b\n', c: '644 c\nmine\n', notes: '644 notes\n' });
});

test('a turn that was killed and resumed is undone as one', async () => {
  const world = await setUp(
    agents({
      async *Work() {
        yield bash('touch before');
        await kill(cli);
        yield 'Nobody hears this.';
        yield bash('touch after');
      },
    }),
  );
  const cli = launch(world, RUN);
  await cli.ended;
  expect((await cadre(world, ['resume', '--last'])).code).toBe(0);
  expect(Object.keys(filesIn(world.workspace))).toEqual(['after', 'before']);
  await cadre(world, ['undo', '--last']);
  expect(filesIn(world.workspace)).toEqual({});
});

test.each(['opening', 'open', 'merging', 'merged'])(
  "a kill when an agent's copy is %s loses nothing, and merges nothing twice",
  async (state) => {
    async function script({ task, results }) {
      // The step after the one to be killed waits for the kill, however late that lands.
      if (state.startsWith('open') ? task === 'Append' : task === 'Work' && results.length > 0) await cli.ended;
      if (results.length > 0) return 'Done.';
      return task === 'Work' ? call('task', { agent: 'solo', prompt: 'Append' }) : bash('echo agent >> a; touch b');
    }
    const world = await setUp(script, { files: { a: 'base\n', kept: '' }, homeFiles: ISOLATED });
    const cli = launch(world, [...RUN, '--json']);
    cli.child.stdout.on('data', () => cli.stdout.includes(`"state":"${state}"`) && cli.child.kill('SIGKILL'));
    await cli.ended;

    expect((await cadre(world, ['resume', '--last'])).code).toBe(0);
    expect(filesIn(world.workspace)).toEqual({ a: '644 base\nagent\n', b: '644 ', kept: '644 ' });
  },
);
