import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fillCommand, referencesAsCode } from '../../agents/teams/command-text.ts';
import { setUp } from '../support/engine.ts';
import { teamFile } from '../support/teams.ts';

async function inspector(files) {
  const world = await setUp(() => 'Done.', { files });
  const inspect = (text, name = '.cadre/teams/crew.yaml') =>
    world.engine.inspectTeam(world.workspace, { file: join(world.workspace, name), text });
  return { ...world, inspect };
}

const brief = ({ findings }) => findings.map(({ line, problem, severity }) => `${line} ${severity} ${problem.code}`);

test.each([
  ['- { id: a, run: x, needs: b }\n- { id: b, run: x, needs: a }', ['2 error teamCycle', '3 error teamCycle']],
  ['- { id: a, run: x }\n- { id: a, run: x, needs: [gone] }', ['3 error teamNoSuchStep', '3 error teamIdTaken']],
  ['- { id: a, agent: nobody }', ['2 warning teamNoGate', '2 error teamNoSuchAgent']],
  ['- { id: a, run: "echo {{steps.b.output}}" }\n- { id: b, run: x }', ['2 error teamLaterStep']],
  [
    '- { id: a, run: x }\n- { id: b, needs: a, run: "x {{steps.a.outputs.n}} {{item}}" }',
    ['3 error teamBadReference', '3 error teamItemOutsideList'],
  ],
  ['- { id: a, run: "x {{step.a.output}} {{.Id}}" }', ['2 warning teamNotAReference']],
  ['- { id: a, run: x, writes: src }\n- { id: b, run: x, writes: ["src/*.c"] }', ['3 warning teamSharedPaths']],
  ['- { id: a, run: x, onFail: { goto: b } }\n- { id: b, run: x }', ['2 error teamGotoLater']],
  ['- { id: a, run: x, agent: general }', ['2 warning teamNoGate', '2 error teamStepKind']],
  ['- id: a\n  run: x\n  isolation: worktree', ['4 error teamFieldNotForKind']],
  ['- id: a\n  run: x\n  neds: [b]', ['4 error teamUnknownField']],
  ['- id: a\n  run: x\n  if: input == a && b', ['4 error teamBadCondition']],
  ['- { id: a, run: x, workingDir: ../up }', ['2 error teamFolderOutside']],
  ['- { id: a, run: x, env: { BASH_ENV: ./x } }', ['2 error teamNeedsTrust']],
  ['- { id: a, team: crew }', ['2 error teamInItself']],
  ['- { id: a, check: absent }', ['2 error teamNoSuchCheck']],
  ['- { id: a, run: x }\n- { id: b, run: x }\n- { id: c, run: x, needs: a, b }', ['4 error teamStrayText']],
  ['- { id: a, approve: Ship it, or wait }', ['2 error teamStrayText']],
  ['- id: a\n  approve: Close issue #12\n- id: b\n  run: x # a remark', ['3 warning teamTextCut']],
  ['- { id: a, run: x\n- id: b', ['3 error teamSyntax']],
  [Array.from({ length: 201 }, (_, at) => `- { id: s${at}, run: x }`).join('\n'), ['2 error teamTooLarge']],
])('fault %# is found at its line', async (steps, expected) => {
  const { inspect } = await inspector(teamFile({ name: 'crew', steps: [{ id: 'a', run: 'x' }] }));
  expect(brief(await inspect(`steps:\n${steps}\n`))).toEqual(expected);
});

test('an invalid team is refused with its step and line before anything is stored or run', async () => {
  const { run, engine, workspace } = await inspector({
    'a.yaml': 'steps:\n- { id: first, run: touch ran }\n- { id: last, agent: nobody }\n',
  });
  await expect(run('go', { team: { name: 'a.yaml' } })).rejects.toMatchObject({
    problem: { code: 'teamInvalid', params: { line: 3, detail: expect.stringMatching(/^last: .*nobody/) } },
  });
  expect(engine.listRuns(workspace)).toEqual([]);
});

test('a team as people type it reads as the clean one', async () => {
  const { inspect } = await inspector();
  const clean = `env: { V: "1.10" }\nsteps:\n  - { id: "1", agent: plan, prompt: "{{input}}", maxTurns: 3 }\n  - { id: b, agent: plan, prompt: "Do this: it" }\n  - { id: c, needs: ["1", b], run: "a\\nrun: b: c\\n" }\n`;
  const typed =
    '```yaml\r\nEnv:\r\n  V: 1.10\r\nSteps:\r\n  - ID: 1\r\n\u00A0\u00A0  agent: plan\r\n    prompt: {{input}}\r\n    max_turns: 3\r\n    needs:\r\n  - id: b\r\n    agent: plan\r\n    prompt: Do this: it\r\n  - id: c\r\n    needs: 1，b\r\n    run: |\r\n      a\r\n      run: b: c\r\n```\r\n';
  const { team } = await inspect(clean);
  expect(team.steps).toHaveLength(3);
  expect((await inspect(typed)).team).toEqual(team);
});

test('a command or a condition that begins with ! keeps it', async () => {
  const { inspect } = await inspector();
  const { team } = await inspect(
    'steps:\n- id: a\n  run: ! grep -q TODO a.c\n  if: !input\n  title: {{input}} # why\n',
  );
  expect(team.steps).toMatchObject([{ run: '! grep -q TODO a.c', if: '!input', title: '{{input}}' }]);
});

test.each([
  '{{input}} now',
  '$(echo {{input}})',
  'echo {{input}} | sh',
  'echo {{input}} | xargs -I@ sh -c "echo @"',
  'x={{input}}; y=$x; eval "$y"',
  'n={{input}}; echo $((n + 1))',
  `sh -c 'eval "$1"' sh {{input}}`,
  'docker exec db sh -c "echo {{input}}"',
  `awk 'BEGIN { print "{{input}}" }'`,
  'sed "s/a/{{input}}/" notes',
  'source <(echo {{input}})',
  'echo \\{{input}}',
  'sh -c "echo {{input}}"',
  'timeout 5 bash -c "echo {{input}}"',
  'eval echo {{input}}',
  `node -e "console.log('{{input}}')"`,
  'echo $(( {{input}} + 1 ))',
  '[[ {{input}} -gt 3 ]]',
  'ssh board echo {{input}}',
  "cat <<'EOF'\n{{input}}\nEOF",
  'python3 - <<EOF\nprint("{{input}}")\nEOF',
])('a value that would be run is refused: %s', (command) => {
  expect(referencesAsCode(command)).toEqual(['input']);
});

test.each([
  '"${TOOLCHAIN}gcc" {{input}}',
  'node cli.js -p {{input}}',
  'x={{input}}; echo "$x" | python3 count.py',
  `awk -v x={{input}} '{ print x }' {{input}}`,
])('a value that is only read is let through: %s', (command) => {
  expect(referencesAsCode(command)).toEqual([]);
});

test('a reference may be written as in a GitHub workflow', () => {
  const command = fillCommand('echo "${{ input }}" \'${{input}}\'', () => '5');
  expect(execFileSync('bash', ['-c', command], { encoding: 'utf8' })).toBe('5 $5\n');
});

test('a value that is only an argument is let through', () => {
  expect(
    referencesAsCode(`sh -c 'echo "$1"' sh {{input}}; node -e "1" {{input}}; [ {{input}} -gt 3 ]; grep -c {{input}} x`),
  ).toEqual([]);
});

const MARKDOWN = `# 记账团队

## 成员

### **analyst**（需求分析师）
- 职责：整理需求
### api-dev (Service developer)
Responsibilities: endpoints
### web-dev（页面开发）
### checker

## 流程

\`\`\`
Phase 1（串行）：analyst 整理需求
- **Phase 2 (Parallel)**: api-dev＋web-dev各自开发
阶段 3（串行）: checker + analyst sign off
\`\`\`
`;

test('a Markdown team runs as it is, and a member with a file keeps its restrictions', async () => {
  const files = {
    'books-team.md': MARKDOWN,
    'meet-the-team.md': '# Meet the team\n\n### Founding\n\nLong ago.\n',
    '.cadre/agents/checker.md': '---\ndescription: Checks.\ntools: [read]\n---\nCheck.',
  };
  const { engine, workspace, run, model, inspect } = await inspector(files);
  const own = (await engine.listTeams(workspace)).filter(({ source }) => source !== 'builtin');
  expect(own).toMatchObject([{ name: '记账团队', format: 'markdown' }]);
  const { team, yaml } = await inspect(MARKDOWN, 'books-team.md');
  const order = ({ steps }) => steps.map(({ id, needs }) => `${id}<${needs}`);
  expect(order(team)).toEqual([
    'analyst<',
    'api-dev<analyst',
    'web-dev<analyst',
    'checker<api-dev,web-dev',
    'analyst-2<checker',
  ]);
  expect((await inspect(yaml)).team.steps).toEqual(team.steps);

  expect(await run('做一个账本', { team: { name: '记账团队' } })).toMatchObject({ status: 'done' });
  const [first] = model.requests;
  expect(first.task).toMatch(/做一个账本[^]*职责：整理需求/);
  expect(first.tools).toContain('edit');
  expect(model.requests[3].tools).toEqual(['read']);

  const exported = await engine.teamAsMarkdown(workspace, {
    file: 'a.yaml',
    text: `${yaml}  - { id: test, run: x, needs: checker }\n`,
  });
  expect(exported.dropped).toEqual(['test']);
  expect(order((await inspect(exported.text, 'again-team.md')).team)).toEqual(order(team));
  expect(brief(await inspect(MARKDOWN.replace('＋web-dev', '＋web-de'), 'books-team.md'))).toEqual([
    '16 error teamNoSuchMember',
  ]);
});

test.each([
  'Phase 2 (parallel): api, web build their parts',
  'Phase 2 [parallel] - api and web',
  'Phase 2 parallel: api builds the API + web builds the page',
  '第二阶段（并行）api、web 分头实现',
  '### Phase 2 (parallel)\n\n- api: the API\n- web: the page',
])('no member of a phase is lost: %s', async (phase) => {
  const { inspect } = await inspector();
  const text = `# T\n### lead\nOwns \`src/**\` and \`docs/**\`\n### api\n### web\n## Flow\nPhase 1: lead, with api's help\nPhase 2 must end by May.\n${phase}\n`;
  const { team } = await inspect(text, 'a-team.md');
  expect(team.steps.map(({ id, needs }) => `${id}<${needs.join()}`)).toEqual(['lead<', 'api<lead', 'web<lead']);
  expect(team.steps[0].prompt).toContain('Owns src/** and docs/**');
});
