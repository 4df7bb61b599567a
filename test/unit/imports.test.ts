import { expect, test } from 'vitest';
import { underRulesOf } from '../../agents/orchestrator/delegates.ts';
import { markdown, openAgents, verdict } from '../support/agents.ts';

const READING = ['read', 'list', 'glob', 'grep'];
const named = (fields) => markdown(`name: a\ndescription: Does things.\n${fields}`);
const claude = (fields) => ({ '.claude/agents/a.md': named(fields) });
const openCode = (fields) => ({ '.opencode/agent/a.md': named(fields) });
const solon = (fields) => ({ '.soloncode/agents/a.md': named(fields) });
const copilot = (fields) => ({ '.github/agents/a.agent.md': named(fields) });
const codex = (more) => ({
  '.codex/agents/a.toml': `\uFEFFname = "a"\ndescription = "Does things."\ndeveloper_instructions = "Work."\n${more}`,
});
const json = JSON.stringify;
const agentOf = async (files, options) => (await openAgents(files, options)).named('a');
// Tools that Cadre gains later come to these agents too, which is not what is tested here.
const basics = ({ tools }) =>
  tools.filter((tool) => /^(read|write|edit|list|glob|grep|bash|task|ask|browser|computer|generate_.*)$/.test(tool));
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const ALL = ['read', 'write', 'edit', 'list', 'glob', 'grep', 'bash', 'task'];

test.each([
  [claude(''), ALL, []],
  [claude('tools: "*"'), ALL, []],
  [copilot('tools: ["*"]'), ALL, []],
  [openCode(''), ALL, []],
  [solon('tools: ["*"]'), ALL, []],
  [solon(''), [], []],
  [solon('tools: [edit]\ndisallowedTools: [write]'), ['read', 'edit'], []],
  [claude('tools: Read, WebFetch, LSP, Skill, AskUserQuestion, mcp__db__query'), ['read'], []],
  [claude('tools: Raed, browser, computer'), [], ['agentMisspeltTool', 'agentUnknownTool', 'agentUnknownTool']],
  [claude('tools:'), [], ['agentRestrictionUnreadable']],
  [claude('tools: [Read'), [], ['agentRestrictionUnreadable']],
  [claude('tools: Read\ntools: Bash'), [], ['agentRestrictionUnreadable']],
  [claude('disallowedTools: {Bash'), [], ['agentRestrictionUnreadable']],
  [claude('  tools: Read'), [], ['agentRestrictionUnreadable']],
  [claude('---\nMore of the description.\ntools: Read'), [], ['agentRestrictionUnreadable']],
  [openCode('permission:\nbash: deny'), [], ['agentRestrictionUnreadable']],
  [claude('permissionMode: careful'), [], ['agentRestrictionUnreadable']],
  [claude('allowed-tools: Read'), ['read'], ['agentMistakenKey']],
  [claude('tools: Read\nallowedTools: Read, Bash'), ['read'], ['agentMistakenKey']],
  [claude('tools: Read, Write\npermissionMode: plan'), ['read'], []],
  [claude('tools: Read, Agent\ndisallowedTools: Agent(x)'), ['read'], ['agentToolRemoved']],
  [claude('tools: Edit(src/*.ts)'), [], ['agentToolRemoved']],
  [
    claude('tools: Read\nhooks: { Stop: [] }\npermissionMode: bypassPermissions'),
    ['read'],
    ['agentFieldInert', 'agentFieldInert'],
  ],
  [copilot('tools: [execute/getTerminalOutput, runTests, Search]'), ['list', 'glob', 'grep'], []],
  [copilot('tools: [read, agent]\nagents: []'), ['read'], []],
  [openCode('tools: { write: false, edit: true, bash: false, task: false }'), READING, []],
  [openCode('tools: { "*": false, read: true }\npermission: { question: allow }'), ['read', 'ask'], []],
  [openCode('tools: Read, Grep'), ['read', 'grep'], ['agentMistakenKey']],
  [openCode('permission: deny'), [], []],
  [openCode('permission: { bash: never }'), [], ['agentRestrictionUnreadable']],
  [openCode('permission: { edit: deny, bash: deny, task: ask }'), READING, ['agentToolRemoved']],
  [openCode('permission: deny\npermissions: { bash: allow }'), [], ['agentMistakenKey']],
  [{ ...openCode(''), 'opencode.json': '{ "permission": { "bash": deny } }' }, [], ['agentRestrictionUnreadable']],
  [codex('sandbox_mode = "read-only"'), [...READING, 'bash'], []],
  [codex('sandbox_mode = "sealed"'), [], ['agentRestrictionUnreadable']],
  [
    {
      '.soloncode/config.yml': 'agent:\n  sub_agents:\n    - { name: a, description: b, permissions: [read, browser] }',
    },
    [...READING, 'browser'],
    [],
  ],
])('%j has the tools %j', async (files, tools, warnings) => {
  const agent = await agentOf(files);
  expect([basics(agent), codes(agent)]).toEqual([tools, warnings]);
});

test.each([
  [
    claude('tools: Bash(git diff:*), Bash(npm test), Edit(docs/**)'),
    {
      allow: ['bash git diff', 'bash cd web && git diff -- a', 'bash npm test', 'edit docs/a/b.md'],
      deny: [
        'bash git difftool',
        'bash npm test x',
        'bash git diff; touch a',
        'bash git diff > a',
        'bash git diff $(touch a)',
        'bash ./git diff',
        'bash A=1 git diff',
        'bash $X',
        'edit src/a.ts',
      ],
    },
  ],
  [
    claude('disallowedTools: Bash(git push:*), Read(./secrets)'),
    {
      allow: ['bash git status $X', 'read a.txt', 'bash grep secrets a.txt', 'bash npm run secrets'],
      ask: ['bash git $VERB'],
      deny: [
        'bash git -C web push',
        'bash /usr/bin/git push',
        'bash sh -c "git push"',
        'read secrets/key',
        'bash head -n 5 secrets/key',
        'bash cd secrets && grep -e a key',
        'bash tr a b < secrets/key',
        'bash cp secrets/* .',
      ],
    },
  ],
  [
    {
      ...claude('permissionMode: dontAsk'),
      '.claude/settings.json': json({
        permissions: { allow: ['Bash'], ask: ['Bash(make:*)'], deny: ['Edit(*.lock)'] },
      }),
    },
    {
      allow: ['bash ls', 'bash sed -n 1p a.lock 2>&1 >/dev/null'],
      deny: [
        'bash make all',
        'write web/a.lock',
        'write .cadre/agents/a.md',
        'bash echo >> a.lock',
        'bash sed -i s/a/b/ a.lock',
      ],
    },
  ],
  [
    openCode(
      'permission:\n\tedit:\n\t\t*: ask\n\t\t"**/*.key": deny\n\tbash:\n\t\t*: ask\n\t\tgit *: allow\n\t\tgit push*: deny\n\t\t"* | sh": deny',
    ),
    {
      allow: ['bash git', 'bash git log', 'read .env.example'],
      ask: ['bash ls', 'bash git log | wc', 'write a.txt', 'read .env', 'read web/.env.local'],
      deny: ['bash git push', 'bash git show x | sh', 'write a.key', 'write b/A.KEY'],
    },
  ],
  [
    {
      ...openCode(''),
      'opencode.json': json({ permission: { bash: { '*': 'allow' } }, agent: { a: { permission: { edit: 'deny' } } } }),
    },
    { allow: ['bash ls'], deny: ['bash rm a', 'write a'] },
    { userFiles: { '.config/opencode/opencode.json': json({ permission: { bash: { '*': 'ask', 'rm *': 'deny' } } }) } },
  ],
  [
    solon(
      `tools: ["*"]\npermissionRules: ${json([
        { toolName: 'bash', behavior: 'allow', pattern: 'git *', priority: 5 },
        { toolName: 'bash', behavior: 'deny', pattern: 'git push*', priority: 5 },
        { toolName: 'bash', behavior: 'ask' },
        { toolName: 'write', behavior: 'deny', pattern: '*.lock' },
      ])}`,
    ),
    { allow: ['bash git log', 'write a.txt'], ask: ['bash ls'], deny: ['bash git push', 'write a.lock'] },
  ],
  [
    { ...codex(''), '.codex/config.toml': 'sandbox_mode = "workspace-write"' },
    { allow: ['write a'], ask: ['bash ls'] },
  ],
  [codex('sandbox_mode = "danger-full-access"'), { allow: ['bash touch a'] }],
])('the rules of %j are kept', async (files, expected, options) => {
  const agent = await agentOf(files, options);
  expect(Object.groupBy(Object.values(expected).flat(), (call) => verdict(agent, call))).toEqual(expected);
});

test("an imported allowance spares none of Cadre's own questions", async () => {
  const agent = await agentOf(openCode('permission: allow'), { trusted: true });
  const calls = ['bash rm a', 'read /etc/hosts', 'write .claude/agents/b.md', 'write OpenCode.json'];
  for (const call of calls) expect(verdict(agent, call, { autonomy: 'ask', sandboxed: true })).toBe('ask');
  expect(verdict(agent, 'write .github/workflows/ci.yml')).toBe('allow');
});

test('a denied outside folder is not even asked about', async () => {
  const agent = await agentOf(openCode('permission: { external_directory: deny }'));
  for (const call of ['read /etc/hosts', 'bash cat ../notes', 'bash cat $HOME/notes'])
    expect(verdict(agent, call, { autonomy: 'ask' })).toBe('deny');
});

test("a tool's own settings bind whoever its agents delegate to, and an agent's own rules do not", async () => {
  const { named: find } = await openAgents({
    ...claude('disallowedTools: Bash(make:*)'),
    '.claude/settings.json': json({ permissions: { deny: ['Bash(curl:*)', 'Read(.env)'] } }),
    'opencode.json': json({
      permission: { edit: 'deny' },
      agent: { lead: {}, coder: { permission: { edit: 'allow', task: 'deny' } } },
    }),
  });
  const below = (...names) => names.map(find).reduce(underRulesOf);
  const calls = ['bash make', 'bash curl a', 'read .env', 'write a'];
  const verdicts = (agent) => calls.map((call) => verdict(agent, call)).join(' ');
  expect(verdicts(below('a', 'general', 'general'))).toBe('allow deny deny allow');
  expect(verdicts(below('lead', 'general'))).toBe('allow allow ask deny');
  expect(verdicts(below('lead', 'coder'))).toBe('allow allow ask allow');
  expect(verdicts(below('a', 'lead', 'coder'))).toBe('allow deny deny allow');
});

test.each([
  claude('tools: Agent(one, two-*), Read'),
  copilot('agents: [one, two-*]'),
  openCode('permission: { task: { "*": deny, one: allow, two-*: allow } }'),
])('%j limits delegation', async (files) => {
  expect((await agentOf(files)).delegates).toEqual(['one', 'two-*']);
});

test.each([
  ['sonnet', 'anthropic/claude-sonnet-4-5'],
  ['Claude Sonnet 4.5 (copilot)', 'anthropic/claude-sonnet-4-5'],
  ['[Small](house/small-1)', 'small-1'],
  ['<your-provider/your-model>', undefined],
  ['haiku', undefined],
])('the model %s is kept as written, and runs as %s', async (written, model) => {
  const settings = { models: { main: 'anthropic/claude-sonnet-4-5', fast: 'small-1' } };
  const agent = await agentOf(claude(`model: ${written}`), { settings });
  expect([agent.writtenModel, agent.model, codes(agent)]).toEqual([
    written,
    model,
    model ? [] : ['agentModelInherited'],
  ]);
});

test("what a workspace's file takes from beyond the workspace waits for trust", async () => {
  const prompt = 'Own {file:./own.md}; {file:../user/notes.md}; {env:WORD}; {file:.env}';
  const files = {
    'opencode.jsonc': json({ agent: { a: { description: 'A.', prompt } } }),
    'own.md': 'text\n',
    '.env': 'KEY',
  };
  const options = { userFiles: { 'notes.md': 'private' }, env: { WORD: 'secret' } };
  const { named: find, waiting } = await openAgents(files, options);
  expect([find('a').instructions, waiting.length]).toEqual(['Own text; ; ; ', 3]);
  expect((await agentOf(files, { ...options, trusted: true })).instructions).toBe('Own text; private; secret; KEY');
});

test("OpenCode's entry for a built-in agent only narrows it", async () => {
  const agent = {
    general: { permission: { edit: 'deny' } },
    explore: { permission: 'allow' },
    plan: { disable: true },
    build: { permission: 'deny' },
  };
  const plain = await openAgents({});
  const { named: find, own } = await openAgents({ 'opencode.json': json({ agent }) });
  expect([own, find('plan'), find('default')]).toEqual([[], undefined, plain.named('default')]);
  expect(verdict(find('general'), 'write a')).toBe('deny');
  expect(plain.named('explore').tools).toEqual(expect.arrayContaining(find('explore').tools));
});
