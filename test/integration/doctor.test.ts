import { expect, test } from 'vitest';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { call } from '../support/model.ts';

const able = ({ tools }) => (tools.length > 0 ? call('confirm', { word: 'ready' }) : 'Green and yellow.');
const bySubject = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).map((exam) => [exam.subject, exam]));

test('doctor tries each part for real', async () => {
  const world = await setUp(able, { files: { 'tsconfig.json': '{}' } });
  const result = await cadre(world, ['doctor', '--json']);
  const exams = bySubject(result);
  expect([result.code, Object.values(exams).filter(({ state }) => state !== 'sound')]).toEqual([0, []]);
  expect(exams).toMatchObject({
    browser: { found: [expect.any(String), expect.stringMatching(/^\d+\./)] },
    languageServers: { found: ['typescript'] },
  });
  expect(world.model.requests.length).toBeGreaterThan(0);
});

test('doctor gives the fix for each thing that is missing, and fails only for the model', async () => {
  const world = await setUp(able, { key: 'sk-right-0123456789', files: { 'go.mod': '' } });
  const bare = await cadre(world, ['doctor'], { PATH: world.user });
  expect(bare.code).toBe(0);
  expect(bare.stdout).toMatch(
    /✓ Model[^]*! Browser\n.*CADRE_BROWSER[^]*! Sandbox\n.*bubblewrap[^]*! Git.*\n.*install it[^]*go install/,
  );

  const refused = await cadre(world, ['doctor', '--json'], { PATH: world.user, OPENAI_API_KEY: 'sk-wrong-0123456789' });
  expect([refused.code, bySubject(refused).model]).toMatchObject([
    1,
    { state: 'fault', problems: [{ code: 'keyRefused' }] },
  ]);
  expect(refused.stdout).not.toContain('sk-wrong');
});

test('doctor tells of a fallback with no key, which would otherwise show only once it was needed', async () => {
  const { engine } = await setUp(able, { settings: { models: { fallback: 'spare@deepseek' } } });
  expect(await engine.examine('model')).toMatchObject({
    state: 'lack',
    problems: [{ code: 'noKey', params: { variable: 'DEEPSEEK_API_KEY' } }],
  });
});
