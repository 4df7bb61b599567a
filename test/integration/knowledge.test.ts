import { chmodSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { textsByLayer } from '../../agents/knowledge/layers.ts';
import { LAYERS } from '../../shared/knowledge.ts';
import { cadre } from '../support/cli.ts';
import { setUp } from '../support/engine.ts';
import { writeFiles } from '../support/folders.ts';
import { agents, call, inOrder, together } from '../support/model.ts';

const md = (fields, body) => `---\n${fields}\n---\n\n${body}\n`;
const skill = (name, body, more = '') => md(`name: ${name}\ndescription: About ${name}.\n${more}`, body);
const times = (text, piece) => text.split(piece).length - 1;
const read = (path) => call('read', { path });
const all = (request) => [request.system, ...request.messages.map(({ text }) => text)].join('\n');
const resultsOf = (model) => model.requests.slice(1).map(({ results }) => results.join('\n'));
const codesIn = async ({ engine, workspace }) =>
  (await engine.listGuides(workspace, true)).findings.map(({ problem }) => problem.code);

describe('instructions', () => {
  test('reach subagents too, each text once, with imports four deep and no hint for the model', async () => {
    const script = agents({
      *Lead() {
        yield call('task', { agent: 'explore', prompt: 'Look' });
      },
      Look: () => 'Seen.',
    });
    const world = await setUp(script, {
      homeFiles: { 'AGENTS.md': 'HOME' },
      userFiles: { '.claude/CLAUDE.md': 'HOME\r\n' },
      files: {
        'AGENTS.md': `TOP, see @docs/1.md. Not \`@code.md\`, me@code.md or @types/node.\n\`\`\`\n@code.md\n\`\`\`\n${'x\n'.repeat(200)}`,
        'CLAUDE.md': '@./AGENTS.md\n',
        'code.md': 'CODE',
        'opencode.jsonc': '{ "instructions": ["AGENTS.md", "guides/*.md"] /* both */ }',
        'guides/a.md': 'LISTED',
        ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`docs/${n}.md`, `LEVEL${n} @${(n % 5) + 1}.md`])),
      },
    });
    await world.run('Lead');
    for (const request of world.model.requests) {
      const pieces = ['HOME', 'TOP', 'LISTED', 'LEVEL1', 'LEVEL4', 'LEVEL5', 'CODE', 'CLAUDE.md">\n@', 'lines'];
      expect(pieces.map((piece) => times(all(request), piece))).toEqual([1, 1, 1, 1, 1, 0, 0, 0, 0]);
    }
    expect(world.model.requests).toHaveLength(3);
    expect(new Set(await codesIn(world))).toEqual(new Set(['instructionsLong', 'importTooDeep']));
  });

  test('take Markdown from outside only with trust, and nothing private ever', async () => {
    const files = {
      'AGENTS.md': '@../user/notes.md @.env @.git/config @../user/key',
      '.env': 'SECRET1',
      '.git/config': '#SECRET2',
      'a/x': '',
    };
    const userFiles = {
      key: 'SECRET7',
      'notes.md': 'SECRET3',
      'linked.md': 'SECRET4',
      'tool/SKILL.md': skill('SECRET5', ''),
      'deep.md': 'SECRET6',
    };
    const { engine, workspace, user, model, run } = await setUp(
      ({ result }) => (result === undefined ? read('a/x') : 'Done.'),
      { files, userFiles },
    );
    mkdirSync(join(workspace, '.claude/skills'), { recursive: true });
    symlinkSync(join(user, 'linked.md'), join(workspace, 'CLAUDE.md'));
    symlinkSync(join(user, 'tool'), join(workspace, '.claude/skills/tool'));
    symlinkSync(join(user, 'deep.md'), join(workspace, 'a/AGENTS.md'));
    await run('Go');
    expect(all(model.requests.at(-1))).not.toContain('SECRET');
    expect((await engine.readTrust(workspace)).waiting).toHaveLength(3);
    engine.setTrust(workspace, true);
    await run('Go');
    expect(new Set(all(model.requests.at(-1)).match(/(?<=SECRET)\d/g))).toEqual(new Set('3456'));
  });

  test("import nothing that the agent's own rules keep from it", async () => {
    const { model, run } = await setUp(inOrder('Done.'), {
      files: {
        'AGENTS.md': 'See @pay/rates.md',
        'pay/rates.md': 'RATES',
        '.claude/agents/temp.md': md('name: temp\ndescription: d\ndisallowedTools: Read(pay/**)', 'Work.'),
      },
    });
    await run('Go', { agent: 'temp' });
    await run('Go');
    expect(model.requests.map(({ system }) => system.includes('RATES'))).toEqual([false, true]);
  });

  test('that change during a chat arrive with the next message, and the prompt stays', async () => {
    const { engine, workspace, model, run } = await setUp(inOrder('Done.'), { files: { 'AGENTS.md': 'OLD' } });
    const { runId } = await run('Go');
    writeFiles(workspace, { 'AGENTS.md': 'NEW' });
    for (const text of ['Again', 'More']) await (await engine.send(runId, { text })).ended;
    expect(model.requests.map((request) => times(all(request), 'NEW'))).toEqual([0, 1, 1]);
    expect(model.requests[2].system).toBe(model.requests[0].system);
  });
});

describe('rules', () => {
  const files = {
    '.cursor/rules/sql.mdc': md(
      'description: On SQL: be safe\nglobs: {**/*.sql,*.ddl}, !old/**\nalwaysApply: false',
      'SQLRULE',
    ),
    '.claude/rules/sql.md': md('paths: [web]', 'WEBRULE'),
    '.cadre/rules/tests.md': md('description: When writing tests', 'TESTRULE'),
    '.cursor/rules/tone.mdc': 'TONERULE',
    'web/AGENTS.md': 'NESTED',
    'node_modules/p/AGENTS.md': 'FOREIGN',
    ...Object.fromEntries(
      ['a.sql', 'b.ddl', 'old/c.sql', 'web/ui/x.ts', 'node_modules/p/i.js'].map((path) => [path, '-']),
    ),
  };

  test('load once as their paths are touched, and not again after a restart', async () => {
    const replies = [
      together(read('old/c.sql'), read('node_modules/p/i.js')),
      together(read('a.sql'), read('b.ddl')),
      call('bash', { command: 'cat web/ui/x.ts' }),
      'Done.',
      together(read('a.sql'), read('web/ui/x.ts')),
      'Done.',
    ];
    const { engine, env, model, run } = await setUp(inOrder(...replies), { files });
    const { runId } = await run('Go', { allowUnsandboxed: true });
    await engine.close();
    const again = createEngine({ env, interactive: false });
    await (
      await again.send(runId, { text: 'More' })
    ).ended;
    await again.close();
    const seen = model.requests.map(
      (request) =>
        all(request)
          .match(/\w+RULE|NESTED|FOREIGN/g)
          ?.join() ?? '',
    );
    expect(seen).toEqual(['', '', 'SQLRULE', ...Array(3).fill('SQLRULE,NESTED,WEBRULE')]);
  });

  test('come again after a compaction', async () => {
    const next = inOrder(
      read('a.sql'),
      read('old/c.sql'),
      read('old/c.sql'),
      read('old/c.sql'),
      read('a.sql'),
      'Done.',
    );
    const { model, run } = await setUp((request) => (request.tools.length > 0 ? next() : 'Summary.'), {
      files: { ...files, '.cadre/agents/brief.md': md('description: d\ntools: [read]\nsummaryWindowSize: 6', 'Work.') },
    });
    await run('Go', { agent: 'brief' });
    const steps = model.requests.filter(({ tools }) => tools.length > 0);
    expect(steps.map((request) => times(all(request), 'SQLRULE'))).toEqual([0, 1, 1, 0, 0, 1]);
  });

  test('load by the choice of the model, by hand, and for a mentioned file', async () => {
    const script = inOrder(call('skill', { name: 'tests' }), call('skill', { name: 'tone' }), 'Done.');
    const { model, run } = await setUp(script, { files });
    await run('Go');
    expect(model.requests[0].system).toContain('- tests: When writing tests');
    expect(resultsOf(model)).toEqual([expect.stringContaining('TESTRULE'), expect.stringContaining('Only the user')]);
    await run('/tone see @a.sql');
    expect(all(model.requests.at(-1)).match(/\w+RULE/g)).toEqual(['TONERULE', 'SQLRULE']);
  });
});

describe('skills', () => {
  test("in the home have their files read and their scripts run, and open nothing else of Cadre's", async () => {
    const world = await setUp(
      agents({
        *Go() {
          const { result } = yield call('skill', { name: 'Ship' });
          const folder = /start at (.*);/.exec(result)[1];
          yield read(`${folder}/notes.md`);
          yield call('bash', { command: `${folder}/go.sh` });
          yield read(`${folder}/../../private.txt`);
          yield call('write', { path: `${folder}/new.md`, content: 'x' });
          yield call('skill', { name: 'ship' });
        },
      }),
      {
        homeFiles: {
          'skills/ship/SKILL.md': skill('ship', 'STEPS'),
          'skills/ship/notes.md': 'NOTES',
          'skills/ship/go.sh': '#!/bin/sh\necho SHIPPED',
          'private.txt': 'PRIVATE',
        },
      },
    );
    chmodSync(join(world.home, 'skills/ship/go.sh'), 0o755);
    await world.run('Go', { allowUnsandboxed: true });
    expect(world.model.requests[0].system).not.toContain('STEPS');
    const expected = ['STEPS', 'NOTES', 'SHIPPED', 'not allowed', 'approval', 'already'];
    expect(resultsOf(world.model)).toEqual(expected.map((piece) => expect.stringContaining(piece)));
  });

  test('take tools away until the next message, and never add one', async () => {
    const write = call('write', { path: 'a.txt', content: 'x' });
    const script = inOrder(
      call('skill', { name: 'look' }),
      write,
      call('bash', { command: 'true' }),
      'Done.',
      write,
      'Done.',
      write,
      'Done.',
    );
    const { engine, workspace, model, run } = await setUp(script, {
      files: {
        '.claude/skills/look/SKILL.md': skill('look', 'Look.', 'allowed-tools: Bash\ndisallowed-tools: Write, Edit'),
        '.cadre/agents/scribe.md': md('description: d\ntools: [write, skill]', 'Work.'),
      },
    });
    const { runId } = await run('Go', { agent: 'scribe' });
    expect(resultsOf(model).slice(1)).toEqual([
      expect.stringContaining('forbids write'),
      expect.stringContaining('no tool named bash'),
    ]);
    await (
      await engine.send(runId, { text: '/look' })
    ).ended;
    expect(existsSync(join(workspace, 'a.txt'))).toBe(false);
    await (
      await engine.send(runId, { text: 'Now write' })
    ).ended;
    expect(existsSync(join(workspace, 'a.txt'))).toBe(true);
  });

  test("of an agent's own are in its prompt, and the workspace's replaces the home's", async () => {
    const world = await setUp(inOrder('Done.'), {
      userFiles: { '.claude/skills/style/SKILL.md': skill('style', 'FAR') },
      files: {
        '.agents/skills/style/SKILL.md': skill('style', 'NEAR'),
        '.cadre/agents/poet.md': md('description: d\nskills: [style, gone]', 'Work.'),
      },
    });
    await world.run('Go', { agent: 'poet' });
    expect(world.model.requests[0].system.match(/NEAR|FAR/g)).toEqual(['NEAR']);
    expect(await codesIn(world)).toEqual(['skillMissing']);
  });

  test('cost little when built in, at most 1,000 tokens by the hundred, and are found by search', async () => {
    const search = together(call('skill', { name: 'zebra stripes' }), call('skill', { name: '数据库迁移' }));
    const { workspace, model, run } = await setUp(inOrder('Done.', search, 'Done.'));
    await run('Go');
    const [plain] = model.requests;
    const spec = plain.body.tools.find((tool) => tool.function.name === 'skill');
    expect(countTokens(JSON.stringify(spec) + /Skills:(\n.+)+/.exec(plain.system)[0])).toBeLessThan(90);

    const about = (n) =>
      (n % 2
        ? `Handles case ${n} of the billing pipeline, with retries. `
        : `处理第 ${n} 种账单情形，并在失败时重试。`
      ).repeat(4);
    for (let n = 0; n < 100; n++)
      writeFiles(workspace, {
        [`.claude/skills/s${n}/SKILL.md`]: md(`description: ${n === 99 ? 'Paints a zebra' : about(n)}`, 'Steps.'),
        [`.cursor/rules/r${n}.mdc`]: md(`description: ${n === 99 ? '编写数据库迁移时' : about(n)}`, 'Rule.'),
      });
    await run('Go');
    const [, full, searched] = model.requests;
    expect(countTokens(full.raw) - countTokens(plain.raw)).toBeLessThanOrEqual(1000);
    expect(full.system).not.toMatch(/s99|r99/);
    expect(searched.results).toEqual([expect.stringContaining('- s99:'), expect.stringContaining('- r99:')]);
  });
});

describe('slash commands', () => {
  const files = {
    '.claude/commands/git/fix.md': md(
      'argument-hint: [issue] [who]\narguments: [issue]',
      'Fix $issue for $2 at $9.99: $ARGUMENTS\nState: !`touch ran`',
    ),
    '.claude/skills/bad/SKILL.md': skill('bad', 'x', 'disallowed-tools: { Write'),
  };

  test('fill in arguments and run nothing, from the CLI', async () => {
    const world = await setUp(inOrder('Done.'), { files });
    expect((await cadre(world, ['run', '/fix $2 "Li Lei"'])).code).toBe(0);
    const [{ task }] = world.model.requests;
    expect(task).toContain('Fix $2 for Li Lei at $9.99: $2 "Li Lei"');
    expect(task).toMatch(/State: \[first run this with bash.*`touch ran`/);
    expect(existsSync(join(world.workspace, 'ran'))).toBe(false);

    const [listed, checked] = await Promise.all([cadre(world, ['skills']), cadre(world, ['validate'])]);
    expect(listed.stdout).toMatch(/\/fix +By hand · .*commands\/git\/fix\.md/);
    expect(checked).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('.claude/skills/bad/SKILL.md:4:1: error'),
    });
  });

  test('refuse a slip or a broken file, and let a path through', async () => {
    const { engine, workspace, model, run } = await setUp(inOrder('Done.'), { files });
    await expect(run('/comit')).rejects.toMatchObject({
      problem: { code: 'commandUnknown', params: { meant: 'commit' } },
    });
    await expect(run('/bad')).rejects.toMatchObject({ problem: { code: 'guideFieldBroken' } });
    expect(engine.listRuns(workspace)).toEqual([]);
    for (const text of ['/tmp is full', '/fix/a.ts fails', '/init']) await run(text);
    expect(model.requests.map(({ task }) => task)).toEqual([
      '/tmp is full',
      '/fix/a.ts fails',
      expect.stringContaining('Write `AGENTS.md`'),
    ]);
  });
});

test.each([
  ['settings.jsonc', '{ "limits": { "steps": "many" } }', '{ "limits": { "steps": 9 } }'],
  ['agents/a.md', md('description: d\nmaxTurns: many', 'Work.'), md('description: d\ntools: [read]', 'Work.')],
  [
    'teams/t.yaml',
    'name: t\nsteps: [{ id: a, agent: nobody, prompt: x }]',
    'name: t\nsteps: [{ id: a, agent: plan, prompt: x }]',
  ],
  ['rules/r.md', md('trigger: sometimes', 'Rule.'), md('trigger: manual', 'Rule.')],
  ['../.mcp.json', '{ "mcpServers": { "a": {} } }', '{ "mcpServers": { "a": { "command": "a" } } }'],
])('%s is saved only when it is valid', async (name, wrong, right) => {
  const path = join('.cadre', name);
  const script = inOrder(...[wrong, right].map((content) => call('write', { path, content })), 'Done.');
  const world = await setUp(script, { respond: () => ({ kind: 'allow' }) });
  await world.run('/configure it', { autonomy: 'ask' });
  expect(world.model.requests[0].task).toContain(world.home);
  expect(resultsOf(world.model)).toEqual([expect.stringMatching(/Nothing was saved.*\nLine \d/), `Created ${path}.`]);
  expect(world.read(path)).toBe(right);
});

test('the meter puts each text in its layer', async () => {
  const { engine, workspace, model, run } = await setUp(
    inOrder(read('a.ts'), call('skill', { name: 'commit' }), 'Done.'),
    {
      files: {
        'AGENTS.md': 'one\n\nSkills:\ntwo '.repeat(50),
        '.cadre/rules/ts.md': md('paths: "*.ts"', 'word '.repeat(300)),
        'a.ts': '-',
      },
    },
  );
  const before = await engine.measureContext(workspace);
  const after = await engine.measureContext(workspace, (await run('Go')).runId);
  expect(before).toMatchObject({
    rules: 0,
    memory: 0,
    conversation: 0,
    tools: after.tools,
    agents: after.agents,
    instructions: after.instructions,
  });
  expect(after.rules).toBeGreaterThan(300);
  expect(after.skills - before.skills).toBeGreaterThan(200);
  expect(after.conversation).toBeLessThan(100);
  const inPrompt = before.system + before.instructions + before.skills + before.agents;
  expect(Math.abs(inPrompt - countTokens(model.requests[0].system))).toBeLessThan(40);

  const messages = [{ role: 'user', text: 'Go', attached: '<memory>\n- A fact\n</memory>' }];
  expect(textsByLayer({ system: '', tools: [], messages })[LAYERS.indexOf('memory')]).toContain('A fact');
});
