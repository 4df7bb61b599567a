import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { switchAgent } from '../../agents/definitions/switch-agent.ts';
import { simpleYaml } from '../../agents/definitions/syntax/simple-yaml.ts';
import { toCadreFile } from '../../agents/definitions/to-cadre-file.ts';
import { JSON_SCHEMAS } from '../../scripts/json-schemas.ts';
import { markdown, openAgents } from '../support/agents.ts';

const clean = markdown(
  'name: 审查\ndescription: 检查代码\ntools: [Read, Grep]\nmaxTurns: 7',
  '请仔细阅读。\n\n---\n第二段。',
);
const withTools = (tools) => clean.replace('tools: [Read, Grep]', tools);
const VARIANTS = {
  'a byte-order mark and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
  'UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
  'all of it indented': `\n${clean.replace(/^(?=.)/gm, '    ')}`,
  'a space after the fence': clean.replace('---', '--- '),
  'no opening fence': clean.slice(4),
  'a full-width colon, comma and digit': withTools('tools：read，GREP').replace('7', '７'),
  'full-width brackets and curly quotes': withTools('Tools: 【“Read”、“Grep”】'),
  'no space after a colon': withTools('tools:Read Grep'),
  'an unindented closing bracket': withTools("tools: [\n'Read',\n'Grep'\n]"),
  'a list indented with tabs': withTools('tools:\n\t- Read\n\t- Grep'),
};

test.each(Object.keys(VARIANTS))('a file with %s reads as the clean one, in each format', async (variant) => {
  for (const folder of ['.cadre', '.claude', '.qoder', '.soloncode', '.github']) {
    const read = async (content) => ({
      ...(await openAgents({ [`${folder}/agents/a.md`]: content })).named('审查'),
      file: '',
    });
    const agent = await read(VARIANTS[variant]);
    expect(agent).toEqual(await read(clean));
    expect(agent.tools).toEqual(['read', 'grep']);
  }
});

test.each(['.cadre', '.claude'])(
  'a description in %s may run on with colons, and the tools after it count',
  async (folder) => {
    const description = 'Use it. Example: a question\nuser: "Why: so?"\nassistant: "I will look."';
    const file = markdown(`name: a\ndescription: ${description}\ntools: Read`, 'Body.\n---\ntools: Bash');
    expect((await openAgents({ [`${folder}/agents/a.md`]: file })).own).toMatchObject([
      { description, tools: ['read'] },
    ]);
  },
);

test('the quick reading of simple fields never differs from YAML', async () => {
  const piece = fc.constantFrom(
    ...`a|b c|名|: |:| #|#|"|'|,|[|]|{|7|0|true|Null|-| |*|\\|?|1e3|\t|\n|\n- |\n  - |\nk: |\nl:|\n  m: |\n  "*":|\n    n: |\n #|.5`.split(
      '|',
    ),
  );
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => `j:${pieces.join('')}`);
  await fc.assert(
    fc.asyncProperty(text, async (yaml) => {
      const quick = simpleYaml(yaml.split('\n'));
      fc.pre(quick !== undefined);
      expect(quick).toEqual(parse(yaml));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

const places = (findings) =>
  findings.map(
    ({ line, column, path, severity, problem }) => `${line}:${column} ${path.join('.')} ${severity} ${problem.code}`,
  );

test.each([
  [
    '.cadre/agents/a.md',
    markdown('name: a\ntools: [read, gerp]\nmax_turns: lots\npermissions:\n  deny: [rm, 3]\ncolour: red\nwrites: [src'),
    [
      '1:1 description warning agentNoDescription',
      '3:15 tools.1 warning agentMisspeltTool',
      '4:1 max_turns error agentFileBroken',
      '6:14 permissions.deny.1 error agentFileBroken',
      '7:1 colour warning agentFieldIgnored',
      '8:13 writes error agentFileBroken',
    ],
  ],
  [
    '.cadre/agents/a.md',
    markdown('description: A.\nmodel: vison\nallowedHosts: a.example'),
    ['3:1 model warning agentMisspeltModel', '4:1 allowedHosts warning needsTrust'],
  ],
  ['.cadre/agents/a.md', markdown('description: A.\nmodel: gpt-4o'), []],
  ['.cadre/agents/a.md', markdown('description: A.\nmodel: vision'), ['3:1 model warning agentModelTextOnly']],
  [
    '.claude/agents/a.md',
    markdown('name: desktop\ndescription: A.\ntools: Read, Bsah'),
    ['2:1 name warning agentNameReserved', '4:14 tools warning agentMisspeltTool'],
  ],
  ['.claude/agents/a.md', '# Notes', ['1:1  warning agentFileBare']],
  ['.claude/agents/a.md', '---\nname: a\n\ntools: Read', ['2:1  error agentFileBroken']],
  ['.codex/agents/a.toml', 'name = "a"\ndescription = A', ['2:15  error agentFileBroken']],
  [
    'opencode.jsonc',
    '{ "agent": {\n  "a": { "description": "A.", "steps": "many" } } }',
    ['2:31 agent.a.steps warning agentFieldUnreadable'],
  ],
  [
    '.soloncode/config.yml',
    'agent:\n  sub_agents:\n    - name: a\n      description: A.\n      working_dir: /elsewhere',
    ['5:7 agent.sub_agents.0.working_dir warning agentBadFolder'],
  ],
])('every fault of %s is found at its place (%#)', async (file, text, expected) => {
  const { inspect } = await openAgents({}, { settings: { models: { main: 'plain-1', images: { 'plain-1': false } } } });
  const { findings, definition } = await inspect(file, text);
  expect(places(findings)).toEqual(expected);
  expect(definition === undefined).toBe(/error|Bare/.test(expected.join()));
});

test("OpenCode's modalities tell whether a vision agent can see, and nothing is guessed without them", async () => {
  const models = { blind: { modalities: { input: ['text'] } }, eye: { modalities: { input: ['image'] } }, other: {} };
  const { inspect } = await openAgents({ 'opencode.json': JSON.stringify({ provider: { house: { models } } }) });
  const warned = async (model) => {
    const { findings } = await inspect(
      '.opencode/agent/vision.md',
      markdown(`description: Sees.\nmodel: house/${model}`),
    );
    return findings.some(({ problem }) => problem.code === 'agentModelTextOnly');
  };
  expect(await Promise.all(['blind', 'eye', 'other'].map(warned))).toEqual([true, false, false]);
});

test('an alias bomb, an oversized file and a loop of links hide no other agent', async () => {
  const bomb = [
    'a: &a [x, x, x, x, x, x]',
    ...'bcdefg'.split('').map((key, n) => `${key}: &${key} [${Array(9).fill(`*${'abcdef'[n]}`).join()}]`),
  ];
  const { workspace, load } = await openAgents({
    '.claude/agents/bomb.md': markdown(`name: bomb\ndescription: A.\n${bomb.join('\n')}`),
    '.claude/agents/deep/good.md': clean,
    '.claude/agents/huge.md': 'x'.repeat(1_000_001),
  });
  symlinkSync('..', join(workspace, '.claude/agents/deep/up'));
  const { own, problems } = await load();
  expect([own.map(({ name }) => name), problems.map(({ code }) => code)]).toEqual([
    ['审查'],
    ['agentFileBroken', 'fileTooLarge'],
  ]);
});

const agent = (name) => markdown(`name: ${name}\ndescription: A.`);

test("Cadre's own file beats an import, the workspace beats the home, and no import takes the chat", async () => {
  const userFiles = {
    '.claude/agents/1.md': agent('one'),
    '.claude/agents/2.md': agent('explore'),
    '.copilot/agents/3.md': agent('Default'),
  };
  const files = {
    '.cadre/agents/1.md': agent('one'),
    '.qoder/agents/1.md': agent('ONE'),
    '.claude/agents/default.md': markdown('- x'),
  };
  const { named, inactive, root } = await openAgents(files, { userFiles });
  expect(named('one').overrides).toMatchObject({ source: 'workspace', format: 'qoder' });
  expect(named('explore')).toMatchObject({ source: 'home', format: 'claude', overrides: { source: 'builtin' } });
  expect([named('default').source, named('default').blockedBy]).toEqual(['builtin', undefined]);
  const imports = inactive.filter(({ definition }) => definition.format);
  expect(imports.map(({ definition, reason }) => `${relative(root, definition.file)} ${reason}`)).toEqual([
    'user/.copilot/agents/3.md reserved',
    'user/.claude/agents/1.md overridden',
    'shop/.qoder/agents/1.md overridden',
  ]);
});

test('an agent is switched off by its file or by either settings, and on again', async () => {
  const files = { '.claude/agents/a.md': agent('a'), '.cadre/agents/b.md': markdown('enabled: no') };
  const { homes, workspace, load } = await openAgents(files);
  const off = async () =>
    (await load()).inactive.map(({ definition, offIn }) => `${definition.name} ${offIn}`).toSorted();
  await switchAgent(homes, workspace, { name: 'A', enabled: false, where: 'workspace' });
  await switchAgent(homes, workspace, { name: 'explore', enabled: false });
  expect(await off()).toEqual(['a workspace', 'b file', 'explore home']);
  await switchAgent(homes, workspace, { name: 'a', enabled: true });
  expect(await off()).toEqual(['b file', 'explore home']);
  expect(readFileSync(join(workspace, '.claude/agents/a.md'), 'utf8')).toBe(agent('a'));
});

test('unchanged files are not read again, and a change to one that an agent only refers to is seen', async () => {
  const entry = { description: 'A.', prompt: '{file:p.md}' };
  const { workspace, load } = await openAgents({
    'opencode.json': JSON.stringify({ agent: { a: entry } }),
    'p.md': 'one',
  });
  // A file that has only just changed is never taken from the cache.
  await setTimeout(80);
  expect((await load()).named('a')).toBe((await load()).named('a'));
  writeFileSync(join(workspace, 'p.md'), 'two');
  expect((await load()).named('a').instructions).toBe('two');
});

test.each(Object.entries(JSON_SCHEMAS))('schemas/%s is current (npm run schemas)', (name, schema) => {
  expect(JSON.parse(readFileSync(new URL(`../../schemas/${name}`, import.meta.url), 'utf8'))).toEqual(schema);
});

test('a copy of an import as a Cadre file has the same rights', async () => {
  const rules = 'permissionRules: [{ toolName: write, behavior: ask, pattern: "*.lock" }]';
  const file = markdown(
    `description: "A: b"\ntools: ["*"]\ndisallowedTools: [bash_stdin]\npermissionMode: dontAsk\n${rules}`,
  );
  const { named, inspect } = await openAgents({ '.soloncode/agents/a.md': file });
  const { definition, findings } = await inspect('.cadre/agents/a.md', toCadreFile(named('a')));
  expect(findings).toEqual([]);
  expect(definition).toEqual({ ...named('a'), file: definition.file, format: undefined, warnings: [] });
});
