import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspectSettings, parseSettings, patchSettings } from '../../agents/definitions/settings-file.ts';
import { descriptionOf } from '../../shared/agent-description.ts';
import { markdown, openAgents, verdict } from '../support/agents.ts';

test('settings in another case, or with a list as text, read as the clean file does', () => {
  const text = `{ "Autonomy": "ASK", "language": "zh-cn", "allowed_hosts": "a.test，b.test",
    "Endpoint": { "baseURL": "http://X" }, "prices": { "Big": { "Input": 1, "output": 2 } } }`;
  expect(parseSettings('f', text)).toEqual({
    autonomy: 'ask',
    language: 'zh-CN',
    allowedHosts: ['a.test', 'b.test'],
    endpoint: { baseUrl: 'http://X' },
    prices: { Big: { input: 1, output: 2 } },
  });
});

test.each(['{\n"Limits": {\n"Steps": 0 } }', '{\n"autonomy": "ask",\n"Autonomy": "auto" }'])(
  'the mistake in %j is found on its line',
  (text) => expect(inspectSettings('f', text).findings).toMatchObject([{ line: 3 }]),
);

test('a setting is changed under the key that the file has', async () => {
  const { workspace } = await openAgents({ 's.jsonc': '{ "Limits": { "Steps": 1 } }' });
  await patchSettings(join(workspace, 'home'), join(workspace, 's.jsonc'), { limits: { steps: 2 } });
  expect(JSON.parse(readFileSync(join(workspace, 's.jsonc'), 'utf8'))).toEqual({ Limits: { Steps: 2 } });
});

test("an agent's restrictions hold however they are spelt", async () => {
  const fields = 'model: Fast\ntools: "*"\ndisallowedTools: Agent\nPermissions:\n  Deny: Bash(git push:*), make';
  const { named, inspect } = await openAgents({ '.cadre/agents/a.md': markdown(`description: A.\n${fields}`) });
  const agent = named('a');
  expect([agent.model, agent.tools.includes('task'), agent.warnings]).toEqual(['fast', false, []]);
  expect(['git push', 'make', 'ls'].map((line) => verdict(agent, `bash ${line}`))).toEqual(['deny', 'deny', 'allow']);
  const { findings } = await inspect('.cadre/agents/b.md', markdown('description: B.\nworkingDir: ..'));
  expect(findings).toMatchObject([{ line: 3, problem: { code: 'agentBadFolder' } }]);
});

test('each built-in agent is described in Chinese, until it is reworded', async () => {
  const { agents } = await openAgents({});
  for (const agent of agents) expect(descriptionOf(agent, 'zh-CN')).toMatch(/\p{Script=Han}/u);
  expect(descriptionOf({ name: 'plan', description: 'Ours.' }, 'zh-CN')).toBe('Ours.');
});
