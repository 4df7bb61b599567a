import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { insertYaml, setYaml } from '../../shared/yaml-splice.ts';

const TEAM = `# The release team
name:   'release'   # 发布

inputs: {version: "1.0",  draft: true}
steps:
    # First
    - id: build
      run: |  # shell
        make
        make test

    -   id: review    # second
        needs: [ build,   lint ]
        writes:
        - docs/**   # prose
        - "src/**"
empty:
none: []
last: >-
  folded
  text
# The end
`;

const changed = (from, to) => TEAM.replace(from, to);

describe('one change leaves every other byte', () => {
  test.each([
    [['name'], 'ship', changed("'release'", "'ship'")],
    [['inputs', 'version'], '2.0', changed('"1.0"', '"2.0"')],
    [['inputs', 'draft'], undefined, changed(',  draft: true', '')],
    [['inputs', 'who'], 'a, b', changed('true}', 'true, who: "a, b"}')],
    [['steps', 0, 'run'], 'make', changed('|  # shell\n        make\n        make test', 'make  # shell')],
    [['steps', 0, 'id'], undefined, changed('id: build\n      run', 'run')],
    [['steps', 0, 'needs'], ['a'], changed('make test\n', 'make test\n      needs: [a]\n')],
    [['steps', 0], undefined, changed(/ {4}- id: build[^]*make test\n/, '')],
    [['steps', 1, 'needs'], ['lint'], changed('build,   lint', 'lint')],
    [['steps', 1, 'writes'], ['docs/**', 'x', 'src/**'], changed('# prose\n', '# prose\n        - x\n')],
    [['steps', 1, 'id'], 'a\nb', changed('review    # second', '|-    # second\n          a\n          b')],
    [['empty', 'a'], 1, changed('empty:', 'empty:\n  a: 1')],
    [['none', 0], { id: 'a' }, changed('none: []', 'none:\n  - id: a')],
    [['more'], true, changed('# The end', 'more: true\n# The end')],
    [['missing', 'inner'], undefined, TEAM],
  ])('%j becomes %j', (path, value, expected) => expect(setYaml(TEAM, path, value)).toBe(expected));

  test('a document with no entries gets its first', () => {
    expect(setYaml('# Note\n', ['name'], 'a')).toBe('# Note\nname: a\n');
    expect(setYaml('name: a\n', ['name'], undefined)).toBe('');
  });

  test('broken text, and a change that an alias would spread, are refused', () => {
    expect(() => setYaml('a: [', ['a'], 1)).toThrow('yamlBroken');
    expect(() => setYaml('a: &x [1]\nb: *x\n', ['a', 0], 2)).toThrow('yamlNotEditable');
    expect(setYaml('a: &x [1]\nb: *x\n', ['b', 0], 2)).toBe('a: &x [1]\nb: [2]\n');
  });
});

const word = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    'true',
    '1',
    'a: b',
    '# no',
    '- x',
    '*',
    '审查',
    'a\nb\n',
    '\n a',
    'a\n\n',
    'a\n# b',
    "it's",
  ),
  fc.string({ maxLength: 6 }),
);
const key = fc.constantFrom('a', 'b c', '名', 'x:y');
const scalar = fc.oneof(word, fc.integer(), fc.boolean(), fc.constant(null));
const nested = (inner) =>
  fc.oneof(scalar, fc.array(inner, { maxLength: 3 }), fc.dictionary(key, inner, { noNullPrototype: true }));

const pathsIn = (data, path = []) =>
  typeof data === 'object' && data !== null
    ? Object.entries(data).flatMap(([name, inner]) => {
        const own = [...path, Array.isArray(data) ? Number(name) : name];
        return [own, ...pathsIn(inner, own)];
      })
    : [];

/** The lines of each top-level key, with the comments that follow it. */
const sections = (text) => text.split(/^(?=[a-z]+:)/m);

test('any series of changes gives the data asked for, and leaves the other keys and the outer comments alone', async () => {
  const step = fc.tuple(fc.nat(), fc.constantFrom('set', 'insert', 'remove'), nested(nested(scalar)));
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), (steps) => {
      let text = TEAM;
      for (const [pick, action, value] of steps) {
        const data = parse(text);
        const paths = pathsIn(data);
        const path = paths[pick % paths.length];
        const parent = path.slice(0, -1).reduce((inner, name) => inner[name], data);
        const last = path.at(-1);
        const inserts = action === 'insert' && Array.isArray(parent);
        if (inserts) parent.splice(last, 0, value);
        else if (action !== 'remove') parent[last] = value;
        else if (Array.isArray(parent)) parent.splice(last, 1);
        else delete parent[last];

        const after = (inserts ? insertYaml : setYaml)(text, path, action === 'remove' ? undefined : value);
        expect(parse(after)).toEqual(data);
        for (const section of sections(text).filter((one) => !one.startsWith(`${path[0]}:`))) {
          expect(after).toContain(section);
        }
        expect(after).toMatch(/^# The release team\n[^]*\n# The end\n$/);
        text = after;
      }
    }),
    { seed: 5, numRuns: 150 },
  );
});
