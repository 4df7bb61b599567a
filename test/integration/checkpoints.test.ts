import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { makeFolders } from '../support/folders.ts';
import { call } from '../support/model.ts';
import { asUser, bash, edit, filesIn, setUpChat, write } from '../support/undo.ts';

/** Undo gives back every byte and mode, and redo does too. */
async function expectRoundTrip(chat, ...steps) {
  const before = chat.files();
  await chat.turn(...steps);
  const after = chat.files();
  expect(after).not.toEqual(before);
  expect((await chat.undo()).left).toEqual([]);
  expect(chat.files()).toEqual(before);
  expect((await chat.redo()).left).toEqual([]);
  expect(chat.files()).toEqual(after);
}

const storeOf = ({ home }) => join(home, 'checkpoints', readdirSync(join(home, 'checkpoints'))[0]);

test('bytes stay exact, whatever .gitattributes says', async () => {
  const chat = await setUpChat({
    files: {
      '.gitattributes': '* text=auto eol=lf ident filter=lfs\n*.c working-tree-encoding=GBK\n*.bat eol=crlf\n',
      'crlf.txt': 'a\r\nb\r\n$Id: kept $',
      'mixed.bat': 'a\nb\r\n',
      'gbk.c': Buffer.from('d6d0cec40d0a', 'hex'),
      'utf16.txt': Buffer.from('\ufeffhi\r\n', 'utf16le'),
      'data.bin': Buffer.from([0, 255, 13, 10, 26]),
      empty: '',
    },
  });
  await expectRoundTrip(chat, bash('for f in *; do printf "\\xff\\r\\n" >> "$f"; done; rm crlf.txt'));
});

test('modes, links and odd names come back', async () => {
  const names = ['-rf', ':(top)x', 'a b', '"q"', 'line\nbreak', 'back\\slash', '中文/é.txt', '*', 'tab\t'];
  const chat = await setUpChat({ files: Object.fromEntries(names.map((name) => [`odd/${name}`, name])) });
  chat.user(`echo run > run.sh; chmod 755 run.sh; echo plain > plain; echo key > key; chmod 600 key; echo 1 > one; ln one two
    ln -s plain link; ln -s nowhere dangling; ln -s odd folder-link; echo gbk > $'odd/\\xd6\\xd0'`);
  await expectRoundTrip(
    chat,
    bash('chmod -x run.sh; chmod +x plain; rm -r odd key dangling folder-link; ln -sf run.sh link; echo 2 >> one'),
  );
  expect(statSync(join(chat.workspace, 'one')).nlink).toBe(2);
});

test('what was closed to others comes back closed', async () => {
  const chat = await setUpChat({ files: { key: 'k', 'run.sh': 'r', 'vault/deep/open': 'o' } });
  chat.user('chmod 640 key; chmod 750 run.sh; chmod 700 vault');
  await expectRoundTrip(chat, bash('rm -r key run.sh vault'));
  await chat.undo();
  expect(statSync(join(chat.workspace, 'vault')).mode & 0o777).toBe(0o700);
});

test('files, folders and links take the place of one another, and nothing is written through a link', async () => {
  const chat = await setUpChat({ files: { a: 'a', 'b/in': 'b', 'c/in': 'c', d: 'd' } });
  asUser(chat.root, 'mkdir outside; echo safe > outside/in');
  await expectRoundTrip(
    chat,
    bash('rm -r a b c d; mkdir a; echo x > a/in; echo y > b; ln -s ../outside c; ln -s ../outside/in d'),
  );
  expect(filesIn(join(chat.root, 'outside'))).toEqual({ in: '644 safe\n' });
});

test("a repository's index, branches and hooks are untouched, and nested repositories are covered", async () => {
  const chat = await setUpChat({ files: { staged: '1', 'lib/x': 'x', 'lib/deep/er/y': 'y', 'fresh/z': 'z' } });
  chat.user(`for r in lib/deep lib .; do (cd $r; git init -q; git add . 2>/dev/null; git commit -qm first); done
    git init -q fresh; echo 2 > staged; git add staged; echo 3 > staged; git config core.fsmonitor 'touch ran'`);
  await expectRoundTrip(chat, bash('echo more | tee -a staged lib/x lib/new fresh/z; rm lib/deep/er/y'));
});

test('small ignored files are held, and so is what a tool writes in an ignored folder', async () => {
  const chat = await setUpChat({ files: { '.gitignore': '.env\ndist/\n', '.env': 'A=1\n', 'dist/app.js': 'old\n' } });
  await expectRoundTrip(chat, bash('rm .env'), edit('dist/app.js', 'old', 'new'), write('dist/more.js', 'more\n'));
});

test('a file that comes into view or leaves it, as .gitignore changes, is not taken for new or deleted', async () => {
  const chat = await setUpChat({ files: { '.gitignore': 'data/\n', 'data/mine': 'mine', 'src/a': 'a' } });
  await chat.turn(bash('touch first'));
  await expectRoundTrip(chat, bash('echo src/ > .gitignore'));
});

test('what no checkpoint holds is reported, and never deleted', async () => {
  const chat = await setUpChat({ files: { '.gitignore': 'data/\nbuild/\n', 'data/only-copy': 'mine' } });
  chat.user('truncate -s 30M big');
  await chat.turn(bash('touch first'));
  await chat.turn(bash('mv data/only-copy moved; echo x >> big; mkdir build; echo x > build/out'));
  expect(await chat.preview()).toEqual({ big: 'restore unheld', 'build/': 'delete unheld', moved: 'delete doubtful' });
  expect((await chat.undo()).files).toEqual([]);
});

test('a file moved out of an ignored folder does not pass for the new name of a deleted one', async () => {
  const chat = await setUpChat({ files: { '.gitignore': 'data/\n', 'data/only-copy': 'mine', junk: '', old: 'o' } });
  await chat.turn(bash('touch first'));
  await chat.turn(bash('mv data/only-copy moved; rm junk; mv old new'));
  expect(await chat.preview()).toMatchObject({ moved: 'delete doubtful', new: 'delete ready' });
});

test("Cadre's home may lie in the workspace", async () => {
  const { workspace, remove } = makeFolders({ a: '1' });
  onTestFinished(remove);
  const chat = await setUpChat({ env: { CADRE_HOME: join(workspace, 'my home') } });
  const first = await chat.engine.start(workspace, { text: 'Turn 0' });
  await first.ended;
  chat.runId = first.runId;
  await chat.turn(bash('echo 2 > a'));
  expect(await chat.preview()).toEqual({ a: 'restore ready' });
});

test('a damaged index or a lock that a kill left does no harm', async () => {
  const chat = await setUpChat({ files: { a: '1' } });
  await chat.turn(bash('echo 2 > a'));
  for (const name of ['index', 'index.lock']) writeFileSync(join(storeOf(chat), name), 'half');
  await expectRoundTrip(chat, bash('echo 3 > a'));
});

test('without git the work goes on, and the turn says why it cannot be undone', async () => {
  const { root, remove } = makeFolders();
  onTestFinished(remove);
  symlinkSync('/bin/bash', join(root, 'bash'));
  const chat = await setUpChat({ env: { PATH: root } });
  await chat.turn(write('a', '1'), write('b', '2'));
  const problem = { code: 'gitMissing' };
  expect(chat.events.filter(({ type }) => type === 'checkpoint.failed')).toMatchObject([{ problem }]);
  expect(await chat.undo()).toMatchObject({ files: [], problem });
  expect(Object.keys(chat.files())).toEqual(['a', 'b']);
});

test('when checkpoints cannot be stored the work goes on, and the turn says why', async () => {
  const chat = await setUpChat();
  mkdirSync(chat.home, { recursive: true });
  writeFileSync(join(chat.home, 'checkpoints'), '');
  await chat.turn(write('a', '1'));
  expect((await chat.engine.listTurns(chat.runId)).turns).toMatchObject([{ problem: { code: 'checkpointFailed' } }]);
});

test('a turn that only reads records no checkpoint', async () => {
  const chat = await setUpChat({ files: { a: '1' } });
  await chat.turn(call('read', { path: 'a' }), bash('ls'));
  expect(chat.events.filter(({ type }) => type.startsWith('checkpoint.'))).toEqual([]);
});

test("deleting a chat keeps the others' checkpoints, and the last takes them all with it", async () => {
  const chat = await setUpChat({ files: { a: '1' } });
  await chat.turn(write('b', 'b'));
  const [first, store] = [chat.runId, storeOf(chat)];
  chat.runId = undefined;
  await chat.turn(bash('echo 2 > a'));
  asUser(store, "find objects -type f -exec touch -d '2 days ago' {} +");

  await chat.engine.deleteRun(first);
  await chat.undo();
  expect(chat.read('a')).toBe('1');
  await chat.engine.deleteRun(chat.runId);
  expect(existsSync(store)).toBe(false);
});
