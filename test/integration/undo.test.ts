import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { agents, call } from '../support/model.ts';
import { bash, edit, lines, setUpChat, write } from '../support/undo.ts';

const FIVE = lines('one', 'two', 'three', 'four', 'five');

test('undo takes back tools, commands and subagents, and can itself be undone', async () => {
  const chat = await setUpChat({
    files: { 'a.txt': FIVE, 'old/b.txt': 'b\n', 'c.txt': 'c\n' },
    subagents: agents({
      *Help() {
        yield bash('echo more >> c.txt');
      },
    }),
  });
  const before = chat.files();
  await chat.turn(
    edit('a.txt', 'two', '2'),
    write('new/deep/d.txt', 'd\n'),
    bash('rm -r old'),
    call('task', { agent: 'general', prompt: 'Help' }),
    ({ result }) => expect(result).toContain('[It changed: c.txt]'),
  );
  const after = chat.files();

  expect(await chat.preview()).toEqual({
    'a.txt': 'restore ready',
    'c.txt': 'restore ready',
    'new/deep/d.txt': 'delete ready',
    'old/b.txt': 'recreate ready',
  });
  expect(chat.files()).toEqual(after);
  expect((await chat.undo()).left).toEqual([]);
  expect(chat.files()).toEqual(before);
  expect(existsSync(join(chat.workspace, 'new'))).toBe(false);
  expect(await chat.engine.listTurns(chat.runId)).toMatchObject({ canRedo: true, turns: [{ files: 4, undone: 4 }] });
  expect((await chat.undo()).files).toEqual([]);

  await chat.redo();
  expect(chat.files()).toEqual(after);
  await expect(chat.redo()).rejects.toMatchObject({ problem: { code: 'nothingToRedo' } });
});

test('what the user changes during and after the turn stays, even in the same file', async () => {
  const chat = await setUpChat({ files: { 'a.txt': FIVE, 'b.txt': FIVE, 'mine.txt': 'mine\n', 'gone.txt': 'x\n' } });
  await chat.turn(
    bash('sed -i s/one/1/ a.txt'),
    () => chat.user('sed -i s/five/FIVE/ a.txt b.txt; echo yes >> mine.txt; rm gone.txt; mkdir n; echo n > n/notes'),
    bash('sed -i s/one/1/ b.txt'),
    write('n/theirs', 'x\n'),
  );
  chat.user('sed -i s/three/THREE/ a.txt');

  expect(await chat.preview()).toEqual({
    'a.txt': 'merge ready',
    'b.txt': 'restore ready',
    'n/theirs': 'delete ready',
  });
  await chat.undo();
  expect(chat.files()).toEqual({
    'a.txt': `644 ${lines('one', 'two', 'THREE', 'four', 'FIVE')}`,
    'b.txt': `644 ${lines('one', 'two', 'three', 'four', 'FIVE')}`,
    'mine.txt': '644 mine\nyes\n',
    'n/notes': '644 n\n',
  });
});

test('a conflict is shown and left alone, until the user chooses to overwrite it', async () => {
  const chat = await setUpChat({ files: { 'a.txt': FIVE, 'b.txt': 'b\n', spot: 'file\n' } });
  const turn = await chat.turn(edit('a.txt', 'two', '2'), write('new.txt', 'new\n'), bash('rm b.txt spot'));
  chat.user('sed -i s/2/II/ a.txt; echo mine >> new.txt; echo again > b.txt; mkdir spot; echo x > spot/x');
  const mine = chat.files();

  expect(await chat.preview()).toEqual({
    'a.txt': 'restore conflict',
    'b.txt': 'restore conflict',
    'new.txt': 'delete conflict',
    spot: 'recreate blocked',
  });
  const diff = await chat.engine.previewUndoFile(chat.runId, { kind: 'turn', turn, what: 'files' }, 'a.txt');
  expect(diff.hunks[0].lines).toEqual(expect.arrayContaining(['-II', '+two']));
  expect((await chat.undo({ paths: ['a.txt', 'spot'] })).left).toHaveLength(4);
  expect(chat.files()).toEqual(mine);

  await chat.undo({ overwrite: ['a.txt'] });
  expect(chat.read('a.txt')).toBe(FIVE);
  await chat.redo();
  expect(chat.files()).toEqual(mine);
});

test('an earlier turn is undone from under a later one, and the model is told', async () => {
  const chat = await setUpChat({ files: { 'a.txt': FIVE } });
  const turn = await chat.turn(edit('a.txt', 'one', '1'));
  await chat.turn(edit('a.txt', 'five', '5'));
  await chat.undo({ turn });
  expect(chat.read('a.txt')).toBe(lines('one', 'two', 'three', 'four', '5'));
  await chat.turn();
  expect(chat.model.requests.at(-1).raw).toMatch(/The user undid your changes.*a\.txt/);
});

test('the conversation is undone with its files or without them, and comes back', async () => {
  const chat = await setUpChat();
  await chat.turn(write('a', '1'));
  const turn = await chat.turn(write('b', '2'));
  await chat.turn(write('c', '3'));
  const asked = () =>
    chat.view(chat.runId).agents.main.items.flatMap(({ sender, message }) => (sender === 'user' ? message.text : []));

  expect((await chat.undo({ turn, what: 'both' })).turns).toEqual(chat.turns.slice(1));
  expect([asked(), Object.keys(chat.files())]).toEqual([['Turn 1'], ['a']]);
  await chat.redo();
  expect([asked(), Object.keys(chat.files())]).toEqual([
    ['Turn 1', 'Turn 2', 'Turn 3'],
    ['a', 'b', 'c'],
  ]);

  await chat.undo({ turn, what: 'conversation' });
  await chat.turn();
  expect([asked(), Object.keys(chat.files())]).toEqual([
    ['Turn 1', 'Turn 4'],
    ['a', 'b', 'c'],
  ]);
  expect(chat.model.requests.at(-1).raw).not.toMatch(/Turn [23]/);
});

test('changes are listed by file and by agent, and one file is reverted', async () => {
  const chat = await setUpChat({
    files: { 'a.txt': FIVE, 'gone.txt': 'x\n' },
    subagents: agents({
      *Help() {
        yield bash('sed -i s/five/5/ a.txt; rm gone.txt; printf "\\0\\1" > data.bin');
      },
    }),
  });
  await chat.turn(edit('a.txt', 'one', '1'), () => chat.user('sed -i s/three/THREE/ a.txt'));
  await chat.turn(call('task', { agent: 'general', prompt: 'Help' }));
  const { engine, runId } = chat;
  const changedLines = async (scope) =>
    (await engine.readChange(runId, 'a.txt', scope)).hunks.flatMap((hunk) =>
      hunk.lines.filter((line) => line[0] !== ' '),
    );

  expect(await engine.listChanges(runId)).toMatchObject([
    { path: 'a.txt', kind: 'modified', agentIds: ['main', 'general-1'], added: 2, removed: 2 },
    { path: 'data.bin', kind: 'created', agentIds: ['general-1'], added: 0 },
    { path: 'gone.txt', kind: 'deleted', removed: 1 },
  ]);
  expect(await engine.listChanges(runId, { turn: chat.turns[0] })).toMatchObject([{ path: 'a.txt', added: 1 }]);
  expect(await changedLines()).toEqual(['-one', '+1', '-five', '+5']);
  expect(await changedLines({ agentId: 'general-1' })).toEqual(['-five', '+5']);
  expect(await engine.readChange(runId, 'data.bin')).toBeUndefined();

  await engine.undo(runId, { kind: 'file', path: 'a.txt' });
  expect(chat.read('a.txt')).toBe(FIVE.replace('three', 'THREE'));
  expect((await engine.listChanges(runId)).map(({ undone }) => undone)).toEqual([true, false, false]);
});

test('during a turn its changes can be read, but not undone', async () => {
  const chat = await setUpChat();
  await chat.turn(write('a', '1\n'), async () => {
    const { runId } = chat.events[0];
    await vi.waitFor(async () => expect(await chat.engine.listChanges(runId)).toMatchObject([{ path: 'a' }]), 20_000);
    await expect(chat.engine.undo(runId, { kind: 'file', path: 'a' })).rejects.toMatchObject({
      problem: { code: 'runAtWork' },
    });
  });
  await expect(chat.undo({ turn: 999 })).rejects.toMatchObject({ problem: { code: 'turnMissing' } });
});

test('a change while a background process runs is doubtful, and undone only when ticked', async () => {
  const chat = await setUpChat({ files: { 'a.txt': 'a\n' } });
  await chat.turn(bash('touch started; sleep 60 &'), () => chat.user('echo who >> a.txt'));
  expect(await chat.preview()).toEqual({ 'a.txt': 'restore doubtful', started: 'delete ready' });
  await chat.undo();
  expect(chat.read('a.txt')).toBe('a\nwho\n');
  await chat.undo({ paths: ['a.txt'] });
  expect(chat.read('a.txt')).toBe('a\n');
});

test("what another chat writes during this one's command is not undone with it", async () => {
  const chat = await setUpChat({
    subagents: agents({
      *Other() {
        yield write('theirs', 'x');
      },
    }),
  });
  const turn = chat.turn(bash('touch ours; until [ -e theirs ]; do sleep 0.01; done'));
  await vi.waitUntil(() => 'ours' in chat.files(), 20_000);
  await chat.run('Other');
  await turn;
  await chat.undo({ turn: chat.events.find(({ type }) => type === 'turn.started').seq });
  expect(Object.keys(chat.files())).toEqual(['theirs']);
});

test("a commit may hold the files of the run's earlier turns, but not undone ones or the user's", async () => {
  const asked = [];
  const respond = ({ reason, detail }) => (
    reason === 'foreignFiles' && asked.push(detail),
    { kind: 'allow', scope: 'once' }
  );
  const chat = await setUpChat({ files: { a: '', b: '', c: '', d: '' }, respond });
  chat.user(
    'git init -q; git config user.name Ann; git config user.email a@example.com; git add .; git commit -qm first',
  );
  await chat.turn(bash('echo 1 | tee a c'), () => chat.user('echo mine > d'));
  await chat.engine.undo(chat.runId, { kind: 'file', path: 'c' });
  chat.user('echo mine > c');
  await chat.turn(bash('echo 2 > b'), bash('git commit -qm second a b'), bash('git commit -qm third c d'));
  expect(asked).toEqual(['c, d']);
});
