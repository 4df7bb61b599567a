import { cpSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUp } from '../support/engine.ts';
import { agents, call, together } from '../support/model.ts';
import { withOutputs } from '../support/teams.ts';

const write = (path, content) => call('write', { path, content });
const edit = (path, old, replacement) => call('edit', { path, old, new: replacement });
const lastMessage = ({ messages }) => messages.at(-1).text;
const HEADLESS = { CADRE_HEADLESS: '1' };
const serving = (port, page) =>
  `require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(require('fs').readFileSync('${page}'))).listen(${port})`;

test('every built-in team is free of problems', async () => {
  const { engine, workspace } = await setUp(() => '');
  const teams = await engine.listTeams(workspace);
  expect(teams).toHaveLength(6);
  for (const { file } of teams)
    expect((await engine.inspectTeam(workspace, { file, text: readFileSync(file, 'utf8') })).findings).toEqual([]);
});

test('firmware: a checksum test and its counter are built, and proved by the serial log in qemu', async () => {
  const checksum = (from) => `static bool is_sound(const nmea_parser *parser) {
  if (parser->length < 3 || parser->text[parser->length - 3] != '*') return false;
  unsigned char sum = 0;
  for (unsigned at = ${from}; at < parser->length - 3; at++) sum ^= (unsigned char)parser->text[at];
  const char *digits = "0123456789ABCDEF", *given = parser->text + parser->length - 2;
  return given[0] == digits[sum >> 4] && given[1] == digits[sum & 15];
}

bool nmea_feed(`;
  const world = await setUp(
    agents({
      *'Specify this'() {
        yield write('spec/checksum.md', 'A frame with a wrong checksum is dropped. STATS ends with CRC_ERROR=n.');
      },
      *'Make the change'() {
        expect((yield call('bash', { command: 'echo $TOOLCHAIN $BOARD; touch Makefile' })).result).toMatch(
          /^arm-none-eabi- lm3s6965evb\n.*Read-only/,
        );
        yield together(...['nmea.h', 'nmea.c', 'main.c'].map((name) => call('read', { path: `src/${name}` })));
        yield together(
          edit('src/nmea.h', 'unsigned frames;', 'unsigned frames, crc_errors;'),
          edit('src/nmea.c', 'bool nmea_feed(', checksum(1)),
          edit(
            'src/nmea.c',
            '  parser->frames++;',
            '  if (!is_sound(parser)) return parser->crc_errors++, false;\n  parser->frames++;',
          ),
          edit(
            'src/main.c',
            'print_number(parser.frames);',
            'print_number(parser.frames);\n  print(" CRC_ERROR=");\n  print_number(parser.crc_errors);',
          ),
        );
        // Leaving out the first byte fails the good frame too.
        expect(lastMessage(yield 'Written.')).toContain('STATS FRAMES=0 CRC_ERROR=4');
        yield edit('src/nmea.c', 'at = 1;', 'at = 0;');
      },
      *'Add tests'() {
        const frames = ['*5A', '*5B', '0*5A', ''].map((end) => `'$GPVTG,90.0,T,,M,1.2,N,2.2,K${end}'`);
        yield write(
          'tests/checksum.test.sh',
          `. tests/serial.sh\nfeed ${frames.join(' ')}\nexpect 'STATS FRAMES=1 CRC_ERROR=3'\n`,
        );
      },
    }),
  );
  cpSync('examples/gnss', world.workspace, { recursive: true, filter: (path) => !path.endsWith('build') });
  const { status, checked, text } = await world.run('Count bad checksums as CRC_ERROR', { team: { name: 'firmware' } });
  expect({ status, checked }).toEqual({ status: 'done', checked: 'passed' });
  expect(text).toContain('Skipped: docs, flash');
  expect(world.read('build/checksum.log')).toBe('STATS FRAMES=1 CRC_ERROR=3\n');
});

test(
  'full-stack: from an empty folder to an app that stays up, with a fault going back to the owner of its file',
  { tags: 'long' },
  async () => {
    const { run } = await setUp(
      agents({
        *'You are the architect'() {
          yield write(
            'package.json',
            JSON.stringify({ scripts: { start: 'node server/main.js', test: 'node --check server/main.js' } }),
          );
        },
        *'Build server/'() {
          yield write('server/main.js', serving(4173, 'web/index.html'));
        },
        *'Build web/'() {
          yield write('web/index.html', '<h1>Nots</h1>');
          expect(lastMessage(yield 'Built.')).toContain('misspelt');
          yield write('web/index.html', '<h1>Notes</h1>');
        },
        *'Open http'() {
          for (;;) {
            const passed = (yield call('browser', { action: 'open', url: 'http://localhost:4173' })).result.includes(
              'Notes',
            );
            yield withOutputs({ passed }, passed ? 'It works.' : 'The heading in index.html is misspelt.');
          }
        },
      }),
      { env: HEADLESS },
    );
    const { status, text } = await run('Notes', { team: { name: 'full-stack' } });
    expect(status).toBe('done');
    expect(await (await fetch(/Running at (\S+)/.exec(text)[1])).text()).toBe('<h1>Notes</h1>');
  },
);

test('front-end-loop: edits until the console is clean', { tags: 'long' }, async () => {
  const { run } = await setUp(
    agents({
      *'The page is served'() {
        yield write('page.html', '<script>draw()</script>');
        expect(lastMessage(yield 'Edited.')).toContain('draw is not defined');
        yield write('page.html', '<svg><rect width="9" height="9"/></svg>');
      },
      *'Open http'() {
        for (;;) {
          const { result } = yield call('browser', { action: 'open', url: 'http://localhost:5173/' });
          yield withOutputs({ passed: !result.includes('not defined') }, result);
        }
      },
    }),
    { env: HEADLESS, files: { 'serve.cjs': serving(5173, 'page.html') } },
  );
  expect(await run('Draw', { team: { name: 'front-end-loop', inputs: { start: 'node serve.cjs' } } })).toMatchObject({
    status: 'done',
  });
});

test("fix-and-review runs the user's own command, and research has each question looked up", async () => {
  const { run, read } = await setUp(
    agents({
      *'First show the fault'() {
        expect(lastMessage(yield 'Nothing to do.')).toContain('$ cat fixed && true');
        yield write('fixed', 'yes');
      },
      *'Review the change to these files: fixed'() {
        yield call('read', { path: 'fixed' });
        return withOutputs({ passed: true });
      },
      'Split this'() {
        return withOutputs({ questions: ['one', 'two'] });
      },
      *'Research this: one'() {
        return (yield call('read', { path: 'facts.md' })).result;
      },
      'Research this: two'() {
        return 'Not found.';
      },
      *'Write research.md'({ task }) {
        expect(task).toContain('[one]\nTea is a leaf.\n\n[two]\nNot found.');
        yield write('research.md', 'A leaf [1].');
      },
      *'Read research.md'() {
        yield call('read', { path: 'research.md' });
        return withOutputs({ passed: true });
      },
    }),
    { files: { 'facts.md': 'Tea is a leaf.' } },
  );
  expect(await run('Fix', { team: { name: 'fix-and-review', inputs: { test: 'cat fixed && true' } } })).toMatchObject({
    status: 'done',
  });
  expect(await run('What is tea?', { team: { name: 'research' } })).toMatchObject({ status: 'done' });
  expect(read('research.md')).toBe('A leaf [1].');
});
