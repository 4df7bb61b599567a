import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { bash, edit, setUpChat } from '../support/undo.ts';

const SEEDED = { seed: 7, numRuns: 10, endOnFailure: true };

// Few names, so that changes meet: on one file, and between a file and a folder.
const path = fc.constantFrom('a', 'b', 'a/x', 'd/y', 'd/e/z', 'd', '.env', 'é 中');
const bytes = fc
  .uint8Array({ maxLength: 8 })
  .map((array) => Array.from(array, (byte) => `\\x${byte.toString(16)}`).join(''));
const change = fc.oneof(
  fc.tuple(path, bytes).map(([to, data]) => `mkdir -p "$(dirname '${to}')"; printf '${data}' >> '${to}'`),
  fc.tuple(path, path).map(([from, to]) => `mv -T '${from}' '${to}'`),
  path.map((to) => `rm -r '${to}'`),
  path.map((to) => `[ -f '${to}' ] && chmod +x '${to}'`),
  path.map((to) => `[ ! -d '${to}' ] && ln -sfT /nowhere/x '${to}'`),
);
/** A command that stays in `folder`, and whose parts are free to fail. */
const script = (folder) =>
  fc
    .array(change, { minLength: 1, maxLength: 5 })
    .map((parts) => `set +e; mkdir -p ${folder}; cd ${folder}; ${parts.join('; ')}; true`);
const START =
  'rm -rf ./*; for f in run user; do mkdir -p $f/d/e; for n in a b d/y d/e/z .env; do echo $f $n > $f/$n; done; done';
const under = (folder, files) => Object.entries(files).filter(([name]) => name.startsWith(`${folder}/`));

test("undoing turns, newest first, gives back each earlier state and leaves the user's files alone", async () => {
  const chat = await setUpChat({ files: { '.gitignore': '.env\n' } });
  const turns = fc.array(fc.tuple(script('run'), script('user'), script('run')), { minLength: 1, maxLength: 2 });
  const property = fc.asyncProperty(turns, async (scripts) => {
    chat.runId = undefined;
    chat.user(START);
    const states = [];
    for (const [first, users, second] of scripts) {
      const before = chat.files();
      states.unshift({
        before,
        turn: await chat.turn(bash(first), () => chat.user(`exec 2>&-; ${users}`), bash(second)),
      });
    }
    const last = chat.files();
    for (const { turn, before } of states) {
      expect((await chat.undo({ turn })).left).toEqual([]);
      expect(under('run', chat.files())).toEqual(under('run', before));
      expect(under('user', chat.files())).toEqual(under('user', last));
    }
    while ((await chat.engine.listTurns(chat.runId)).canRedo) expect((await chat.redo()).left).toEqual([]);
    expect(chat.files()).toEqual(last);
  });
  await fc.assert(property, SEEDED);
});

test("however the run and the user take turns at one file, undo removes the run's lines and only those", async () => {
  const chat = await setUpChat();
  const authors = fc.array(fc.constantFrom('tool', 'command', 'user', 'afterwards'), { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(authors, fc.constantFrom('\n', '\r\n'), async (order, end) => {
    const text = (changed) =>
      order.map((by, at) => `${changed(by) ? by : 'line'}-${at}-${end}between ${at}${end}`).join('');
    const sed = (at) => `sed -i s/line-${at}-/${order[at]}-${at}-/ file`;
    chat.runId = undefined;
    writeFiles(chat.workspace, { file: text(() => false) });
    const steps = order.flatMap((by, at) => {
      if (by === 'afterwards') return [];
      if (by === 'user') return () => chat.user(sed(at));
      return by === 'tool' ? edit('file', `line-${at}-`, `tool-${at}-`) : bash(sed(at));
    });
    await chat.turn(...steps);
    for (const [at, by] of order.entries()) if (by === 'afterwards') chat.user(sed(at));

    await chat.undo();
    expect(chat.read('file')).toBe(text((by) => by === 'user' || by === 'afterwards'));
  });
  await fc.assert(property, SEEDED);
});
