import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { addSteps, connect, copied, pasted, remove, rename } from '../../renderer/teams/edit/edits.ts';
import { readSketch, respelt } from '../../renderer/teams/sketch.ts';

const TEAM = `# Ships a feature.
name: feature
steps:
  - { id: api, agent: general }   # first
  - id: api-docs
    agent: general
    needs: api
    prompt: "Use {{ steps.api.output }}, not steps.api.output"

  # The gate.
  - id: test
    run: echo {{steps.api-docs.output}}
    needs: [api, api-docs]
    if: steps.api.status == passed
    onFail: { goto: api, max: 1 }
`;

test('renaming a step changes each mention of it, and nothing else', () => {
  expect(rename(TEAM, 'api', '接口')).toBe(
    TEAM.replace('id: api,', 'id: 接口,')
      .replace('needs: api\n', 'needs: [接口]\n')
      .replace('{{ steps.api.', '{{ steps.接口.')
      .replace('[api, ', '[接口, ')
      .replace('if: steps.api.', 'if: steps.接口.')
      .replace('goto: api', 'goto: 接口'),
  );
});

test('a removed step takes its lines with it', () => {
  const text = remove(TEAM, ['api'], []);
  expect(readSketch(text).steps.map(({ id, needs, goto }) => [id, needs, goto])).toEqual([
    ['api-docs', [], undefined],
    ['test', ['api-docs'], undefined],
  ]);
  expect(text).toContain('# The gate.');
  expect(parse(remove(TEAM, ['api', 'api-docs', 'test'], []))).toEqual({ name: 'feature', steps: [] });
});

test('a line is cut and drawn again, and a send-back keeps its limit', () => {
  const link = { kind: 'needs', from: 'api-docs', to: 'test' };
  expect(remove(TEAM, [], [link])).toBe(TEAM.replace('[api, api-docs]', '[api]'));
  expect(connect(remove(TEAM, [], [link]), link)).toBe(TEAM);
  expect(connect(TEAM, link)).toBe(TEAM);
  expect(connect(TEAM, { kind: 'back', from: 'test', to: 'api-docs' })).toBe(
    TEAM.replace('goto: api', 'goto: api-docs'),
  );
});

test('pasted steps get free ids and name each other, and lose the lines to steps that are not there', () => {
  const [api, , gate] = readSketch(TEAM).steps;
  const { text, keys } = addSteps(TEAM, pasted(copied([api, gate])));
  expect(keys).toEqual(['api-2', 'test-2']);
  expect(text.startsWith(TEAM)).toBe(true);
  expect(parse(text).steps[4]).toMatchObject({
    needs: ['api-2', 'api-docs'],
    if: 'steps.api-2.status == passed',
    onFail: { goto: 'api-2' },
  });
  expect(parse(addSteps('', pasted(copied([api, gate]))).text).steps[1].needs).toEqual(['api']);
  expect(['', 'words', '[1, null]', '{ a: [', '*nothing'].flatMap(pasted)).toEqual([]);
});

test('a reference with no quotes is shown as text', () => {
  const text = 'steps:\n  - { id: a, run: ls }\n  - id: b\n    approve: {{steps.a.output}}\n';
  expect(readSketch(text).steps[1].fields.approve).toBe('{{steps.a.output}}');
});

test('half-made steps are drawn, each under a key of its own', () => {
  const { steps } = readSketch('steps:\n  - id: a\n  - { id: a, run: }\n  -\n  - words\n');
  expect(steps.map(({ key, kind }) => `${key} ${kind}`)).toEqual(['a agent', '#2 run', '#3 agent', '#4 agent']);
  expect(['steps: [', 'words', 'steps: 3'].map(readSketch)).toEqual([undefined, undefined, undefined]);
});

test('the canvas reads loose spellings as the engine does, and an edit mends the keys', () => {
  const loose =
    'Steps:\n  - { id: a, run: x }\n  - id: b # kept\n    Needs: [a]\n    on_fail: { goto: a }\n    env: { V: 1.10 }\n';
  expect(readSketch(loose).steps[1]).toMatchObject({ needs: ['a'], goto: 'a', fields: { env: { V: '1.10' } } });
  expect(respelt(loose)).toBe(loose.replace('Steps', 'steps').replace('Needs', 'needs').replace('on_fail', 'onFail'));
});
