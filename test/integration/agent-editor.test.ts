import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { abilitiesInWords } from '../../shared/abilities.ts';
import { carryFields, readAgentFields, setAgentField } from '../../shared/agent-fields.ts';
import { setUp } from '../support/engine.ts';
import { inOrder } from '../support/model.ts';

const agent = (fields) => `---\n${fields}\n---\nWork.\n`;
const NEVER = new AbortController().signal;

describe('fields', () => {
  const LOOSE = agent(
    '# Ours\ndescription: Use when: bug #1\nTOOLS：read，grep  # few\nmax_turns:  5 # low\nx-own: {a: 1}',
  );

  test('are read however they are spelt', () => {
    expect(readAgentFields(LOOSE)).toEqual({
      description: 'Use when: bug #1',
      tools: 'read，grep',
      maxturns: 5,
      xown: { a: 1 },
      instructions: 'Work.',
    });
    expect(readAgentFields(agent('tools: [read'))).toBeUndefined();
  });

  test('change one at a time, and every other byte stays', () => {
    expect(setAgentField(LOOSE, 'maxTurns', 9)).toBe(LOOSE.replace('5 #', '9 #'));
    expect(setAgentField(LOOSE, 'tools', 'read')).toBe(LOOSE.replace('：read，grep', ': "read"'));
    expect(setAgentField(LOOSE, 'description', 'Use when: bug #1')).toBe(LOOSE);
    expect(setAgentField(LOOSE, 'notFor', 'a\n---\nb')).toContain('notFor: |-\n  a\n  ---\n  b\n---\nWork.');
  });

  test('a description that runs on is one field, as it is in a run', () => {
    const description = 'Use it. Examples:\nuser: hello\n<note>\nassistant: hi';
    const text = agent(`description: ${description}\ntools: read`);
    expect(readAgentFields(text)).toEqual({ description, tools: 'read', instructions: 'Work.' });
    expect(setAgentField(text, 'description', 'New.')).toBe(agent('description: "New."\ntools: read'));
    expect(readAgentFields(agent('description: Plain.\ncolour: teal')).colour).toBe('teal');
  });

  test('an earlier change is taken back under a later one', () => {
    const after = setAgentField(LOOSE, 'model', 'fast');
    expect(carryFields(after.replace('Work', 'Rest'), after, LOOSE)).toBe(LOOSE.replace('Work', 'Rest'));
  });
});

async function setUpRights(settings) {
  const { engine, workspace } = await setUp(inOrder(''), { settings });
  async function words(fields, autonomy) {
    const document = { file: join(workspace, '.cadre/agents/a.md'), text: agent(fields) };
    const { abilities } = await engine.previewAgent(workspace, document, autonomy);
    return Object.fromEntries(abilitiesInWords(abilities, 'en').map(({ verdict, lines }) => [verdict, lines]));
  }
  return { engine, workspace, words };
}

test('what an agent can do follows its file, the level, trust and the sandbox', async () => {
  const { engine, workspace, words } = await setUpRights({ sandbox: { enabled: false } });
  const writer =
    'tools: [read, edit, bash]\nwrites: ["docs/*.{md,txt}"]\npermissions: {allow: [make], deny: [git push]}';
  const asking = await words(writer, 'ask');
  expect(asking.allow).toEqual(["Read this folder's files", 'Change its own paths: docs/*.{md,txt}']);
  // With no sandbox, a command that the user approves could write anywhere.
  expect(asking.ask).toEqual(expect.arrayContaining(['Run other commands', "Change this folder's other files"]));
  expect(asking.deny).toContain('Run “git push”');
  expect((await words(writer.replace(', bash', ''), 'ask')).deny).toContain("Change this folder's other files");
  expect((await words(writer, 'suggest')).propose).toContain('Change its own paths: docs/*.{md,txt}');
  engine.setTrust(workspace, true);
  expect((await words(writer, 'ask')).allow).toContain('Run “make”');

  expect((await words('tools: [read, bash]', 'ask')).ask).toContain('Change files by running commands');
  expect((await words('tools: "*"\nreadOnly: true', 'auto')).deny).toContain("Change this folder's files");
  expect((await words('tools: [browser]\nbrowser: click', 'auto')).deny).toContain('Type into local web pages');
});

test('the list names rules on paths, what commands can do beside the tools, and the tools that generate', async () => {
  const { words } = await setUpRights({});
  const rules = 'rules: [{on: write, patterns: [{match: "*", action: deny}, {match: docs/*, action: allow}]}]';
  const ruled = await words(`tools: [edit, bash]\n${rules}`, 'ask');
  expect(ruled.allow).toEqual(expect.arrayContaining(['Change docs/*', 'Change files by running commands']));
  expect(ruled.deny).toContain("Change this folder's other files");
  expect(ruled.allow).toContain('Read files by running commands, outside this folder too');

  expect((await words('tools: bash\nwrites: []', 'ask')).allow.join()).not.toContain('Change');
  expect((await words('tools: "*"\nwrites: ["*.md"]', 'ask')).allow).toContain("Change this folder's other files");
  expect((await words('tools: "*"\nwrites: [a/*.md, b/**]', 'ask')).allow).toContain(
    'Change anything in a by running commands',
  );

  const creating = async (more) => (await words(`tools: generate_agent, generate_team\n${more}`, 'auto')).ask;
  expect(await creating('')).toEqual([expect.stringContaining('an agent'), expect.stringContaining('a team')]);
  expect(await creating('readOnly: true')).toEqual([expect.stringContaining('an agent')]);
  expect(await creating('neverAsks: true')).toBeUndefined();
});

describe('drafting', () => {
  const FIELDS = { name: 'scribe', description: 'Notes.', notFor: 'Code.', tools: ['read'], instructions: 'Note.' };

  test.each([
    ['no JSON', 'Gladly!', 'not one JSON object'],
    ['an unknown tool', JSON.stringify({ ...FIELDS, tools: ['teleport'] }), 'tools: 0'],
    ['a name that is taken', JSON.stringify({ ...FIELDS, name: 'Explore' }), 'already an agent'],
    ['a variable', JSON.stringify({ ...FIELDS, env: { BASH_ENV: 'x' } }), 'env'],
  ])('a reply with %s is sent back once', async (_, bad, cause) => {
    const { engine, workspace, model } = await setUp(
      inOrder(bad, `\`\`\`json\n${JSON.stringify(FIELDS)}\n\`\`\``, bad),
    );
    const { text } = await engine.draftAgent(workspace, { words: 'A scribe' }, NEVER);
    expect(text).toBe('---\nname: scribe\ndescription: Notes.\nnotFor: Code.\ntools: [read]\n---\n\nNote.\n');
    expect(model.requests[1].messages.at(-1).text).toContain(cause);
    await expect(engine.draftAgent(workspace, { words: 'Another' }, NEVER)).rejects.toThrow('draftUnusable');
    expect(model.requests).toHaveLength(4);
  });

  test('a refinement keeps comments and unknown fields', async () => {
    const { engine, workspace } = await setUp(inOrder('{"name": "explore", "tools": ["read"], "model": null}'));
    const current = agent('# Ours\nname: explore\ntools:\n  - read  # first\n  - bash\nmodel: fast\ncolour: teal');
    const { text } = await engine.draftAgent(workspace, { words: 'No shell', current }, NEVER);
    expect(text).toBe(current.replace('  - bash\nmodel: fast\n', ''));
  });
});

test("the workspace's teams and delegates follow a rename, and the home's do not", async () => {
  const yaml = 'name: t\r\nsteps:\r\n  - id: dev\r\n    agent: Dev  # who\r\n    prompt: Ask dev\r\n';
  const markdown =
    '# T\n\n### **dev**（开发）\n\n职责：dev work\n\n### dev-2\n\nPhase 1（并行）：dev-2 ＋ dev 实现 dev\n';
  const { engine, workspace, home, read } = await setUp(inOrder(''), {
    files: {
      '.cadre/agents/dev.md': agent('name: 开发者'),
      '.cadre/agents/boss.md': agent('delegates: [dev, explore]'),
      '.cadre/teams/t.yaml': yaml,
      'a-team.md': markdown,
    },
    homeFiles: { 'teams/t.yaml': yaml },
  });
  const file = join(workspace, '.cadre/agents/dev.md');
  const renamed = await engine.followRename(workspace, { file, from: 'dev', to: '开发者' });
  expect([renamed.changed.length, renamed.problems, existsSync(file)]).toEqual([3, [], false]);
  expect(read('.cadre/agents/开发者.md')).toBe(agent('name: 开发者'));
  expect(read('.cadre/agents/boss.md')).toBe(agent('delegates: [开发者, explore]'));
  expect(read('.cadre/teams/t.yaml')).toBe(yaml.replace('Dev', '开发者'));
  expect(read('a-team.md')).toBe(markdown.replace('**dev', '**开发者').replace('＋ dev', '＋ 开发者'));
  expect(readFileSync(join(home, 'teams/t.yaml'), 'utf8')).toBe(yaml);
});
