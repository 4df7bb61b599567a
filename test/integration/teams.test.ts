import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createEngine } from '../../agents/engine.ts';
import { agents, call } from '../support/model.ts';
import { teamFile, withOutputs, withTeam } from '../support/teams.ts';

const write = (path, content) => call('write', { path, content });
const lastMessage = ({ messages }) => messages.at(-1).text;
const isStep = (type, id) => (event) => event.type === `step.${type}` && event.stepId === id;

test('steps run in series and side by side, and a failed gate redoes only what depends on its target', async () => {
  const bothBegun = Promise.withResolvers();
  let begun = 0;
  const meet = () => (++begun === 2 && bothBegun.resolve(), bothBegun.promise);
  const world = await withTeam(
    [
      { id: 'design', agent: 'plan', prompt: 'Design this: {{input}}' },
      { id: 'api', agent: 'general', needs: ['design'], writes: ['server/**'], prompt: 'API. {{steps.design.output}}' },
      { id: 'web', agent: 'general', needs: ['design'], writes: ['web/**'], prompt: 'Page.' },
      { id: 'test', run: 'cat server/a web/a; sh test.sh', needs: ['api', 'web'], onFail: { goto: 'api' } },
    ],
    agents({
      *'Design this: the job'() {
        yield call('list');
        return 'Two parts.\nVerified:\n- the folder is empty';
      },
      async *'API. Two parts.'({ task }) {
        expect(task).toContain('the folder is empty');
        await meet();
        expect((yield write('web/a', 'no')).result).toContain('You may write only to');
        yield write('server/a', 'broken\n');
        expect(lastMessage(yield 'API written.')).toMatch(/"test" failed[^]*broken\npage/);
        yield write('server/a', 'good\n');
        return 'API mended.';
      },
      async *'Page.'({ task }) {
        expect(task).toMatch(/this request:\nthe job[^]*<step id="design" status="passed">\nTwo parts/);
        await meet();
        yield write('web/a', 'page\n');
      },
    }),
    { files: { 'test.sh': 'grep -q good server/a' } },
  );
  const { runId, status, checked, text } = await world.play();
  expect({ status, checked }).toEqual({ status: 'done', checked: 'passed' });
  expect(world.started()).toEqual(['design', 'api', 'web', 'test', 'api', 'test']);
  expect(text).toContain('API mended.');
  expect(await world.engine.estimateTeam(world.workspace, 'crew')).toMatchObject({ runs: 1, dollars: undefined });
  expect(await world.engine.listTeamRuns(world.workspace, 'crew')).toMatchObject([{ runId }]);
});

test('with no goto the owner of the failing file gets it, up to the limit, and other branches still finish', async () => {
  const world = await withTeam(
    [
      { id: 'api', agent: 'general', prompt: 'API' },
      { id: 'web', agent: 'general', prompt: 'WEB' },
      { id: 'test', run: 'echo "at $PWD/web/chart.js:3"; test -f fixed', needs: ['api', 'web'], onFail: { max: 1 } },
      { id: 'ship', run: 'touch shipped', needs: ['test'] },
      { id: 'docs', run: 'touch docs' },
    ],
    ({ task, result, messages }) =>
      result || messages.length > 1 ? 'Done.' : write(task.startsWith('API') ? 'api/main.js' : 'web/chart.js', 'x'),
  );
  const { runId, status, text, checked } = await world.play();
  expect({ status, checked }).toEqual({ status: 'failed', checked: 'failed' });
  expect(world.teamOf(runId).sendBacks).toMatchObject([{ from: 'test', to: ['web'] }]);
  expect(world.statuses(runId)).toEqual({
    api: 'passed',
    web: 'passed',
    test: 'failed',
    ship: 'pending',
    docs: 'passed',
  });
  expect(text).toMatch(/Left to do: test, ship[^]*test still failed at try 2[^]*chart\.js:3/);

  writeFileSync(join(world.workspace, 'fixed'), '');
  const before = world.started().length;
  expect(await (await world.engine.resume(runId)).ended).toMatchObject({ status: 'done' });
  expect(world.started().slice(before)).toEqual(['test', 'ship']);
});

test('outputs are checked and repaired once, and feed conditions and lists', async () => {
  const world = await withTeam(
    [
      { id: 'find', agent: 'explore', prompt: 'FIND', outputs: { files: 'list', risk: 'low|high' } },
      { id: 'each', run: 'echo {{inputs.times}} > {{item}}', needs: ['find'], forEach: '{{steps.find.outputs.files}}' },
      { id: 'alarm', run: 'touch alarm', needs: ['find'], if: 'steps.find.outputs.risk == high' },
      { id: 'lint', run: 'exit 3', onFail: 'continue' },
      {
        id: 'count',
        run: `echo '{"n": 2}'`,
        needs: ['alarm', 'each', 'lint'],
        if: 'steps.lint.status == failed',
        outputs: { n: 'number' },
      },
      { id: 'many', run: 'touch many', needs: ['count'], if: 'steps.count.outputs.n >= 2' },
    ],
    agents({
      *FIND() {
        expect(lastMessage(yield withOutputs({ files: 'a', risk: 'low' }))).toContain('files: ');
        return withOutputs({ files: ['a b.txt', '甲.txt'], risk: 'low' });
      },
    }),
    { team: { inputs: { times: { type: 'number' } } } },
  );
  await expect(world.play('go', { times: 'often' })).rejects.toMatchObject({ problem: { code: 'teamBadInput' } });
  const { runId, status } = await world.play('go', { times: '3' });
  expect(status).toBe('done');
  expect(world.statuses(runId)).toMatchObject({ alarm: 'skipped', lint: 'failed', many: 'passed' });
  expect([world.read('a b.txt'), world.read('甲.txt')]).toEqual(['3\n', '3\n']);
});

test('a value stays one piece of text in a command, whatever quotes it holds or stands in', async () => {
  const value = `a'b"c $(touch pwned) \`touch pwned\` * ; \\ {{input}}\nEOF\n$HOME 中`;
  const run = `printf '%s|' {{input}} "<{{input}}>" '<{{input}}>' "$(printf %s {{input}})" > out; cat >> out <<EOF\n{{input}}\nEOF`;
  const world = await withTeam([{ id: 'say', run }]);
  expect(await world.play(value)).toMatchObject({ status: 'done' });
  expect(world.read('out')).toBe(`${value}|<${value}>|<${value}>|${value}|${value}\n`);
  expect(existsSync(join(world.workspace, 'pwned'))).toBe(false);
});

test('an agent gate cannot pass on hearsay, and a rejection goes back with its reason', async () => {
  const answers = ['Use a table.', 'Approve'];
  const world = await withTeam(
    [
      { id: 'make', agent: 'general', prompt: 'MAKE' },
      { id: 'review', agent: 'code-review', needs: ['make'], prompt: 'REVIEW', gate: true, onFail: {} },
      { id: 'ok', approve: 'Ship {{input}}?', needs: ['review'], onFail: { goto: 'make' } },
    ],
    agents({
      *REVIEW() {
        expect(lastMessage(yield withOutputs({ passed: true }))).toContain('nothing was looked at');
        yield withOutputs({ passed: false }, 'Off by one.');
        for (;;) {
          yield call('list');
          yield withOutputs({ passed: true });
        }
      },
      *MAKE() {
        expect(lastMessage(yield 'Made.')).toContain('Off by one.');
        expect(lastMessage(yield 'Made.')).toContain('Use a table.');
      },
    }),
    { respond: ({ question }) => question === 'Ship the job?' && { kind: 'reply', text: answers.shift() } },
  );
  expect(await world.play()).toMatchObject({ status: 'done' });
  expect(answers).toEqual([]);
});

test('a step that could not run is not sent back, and one that is not repeatable asks first', async () => {
  const steps = [
    { id: 'build', run: 'true' },
    { id: 'flash', run: 'echo once >> board', needs: ['build'], repeatable: false, onFail: { goto: 'build' } },
    { id: 'test', run: 'false', needs: ['flash'], onFail: { goto: 'build', max: 5 } },
  ];
  const answers = ['Run it again', 'Go on without it', 'Stop here'];
  const world = await withTeam(steps, undefined, { respond: () => ({ kind: 'reply', text: answers.shift() }) });
  const { runId, text } = await world.play();
  expect(world.read('board')).toBe('once\nonce\n');
  expect(text).toContain('you chose not to run it again');
  expect(world.teamOf(runId).sendBacks).toHaveLength(3);
});

test('work in worktrees is merged before the gate, and a team can be a step', async () => {
  const inner = {
    name: 'inner',
    inputs: { names: { type: 'list' } },
    steps: [{ id: 'see', run: 'cat {{item}}', forEach: '{{inputs.names}}' }],
  };
  const world = await withTeam(
    [
      { id: 'each', agent: 'general', forEach: ['a', 'b'], isolation: 'worktree', prompt: '{{item}}' },
      { id: 'gate', team: 'inner', needs: ['each'], with: { names: '{{steps.each.files}}' } },
    ],
    ({ task, result }) => (result ? 'Done.' : write(`${task[0]}.txt`, `is ${task[0]}`)),
    { files: teamFile(inner) },
  );
  const { runId, status } = await world.play();
  expect(status).toBe('done');
  expect(world.teamOf(runId).steps.gate.result.output).toBe('[a.txt]\nis a\n\n[b.txt]\nis b');
});

test('a pause lets the step under way finish and starts no other', async () => {
  const reply = Promise.withResolvers();
  const world = await withTeam(
    [
      { id: 'one', agent: 'general' },
      { id: 'two', run: 'true', needs: ['one'] },
    ],
    () => reply.promise,
  );
  const turn = world.play();
  const { runId, teamId } = await world.when(isStep('staffed', 'one'));
  world.engine.pauseTeam(runId, teamId, true);
  await world.when(({ type }) => type === 'team.paused');
  reply.resolve('Done.');
  await world.when(isStep('ended', 'one'));
  await new Promise(setImmediate);
  expect(world.started()).toEqual(['one']);
  world.engine.pauseTeam(runId, teamId, false);
  expect(await turn).toMatchObject({ status: 'done' });
});

test('after Cadre ends, finished steps are not redone, a server is started again, and an open approval can be answered', async () => {
  const serve = `node -e "require('http').createServer((_, reply) => reply.end('up')).listen(4811)"`;
  const world = await withTeam(
    [
      { id: 'once', run: 'echo x >> count' },
      { id: 'server', run: serve, serve: 4811, needs: ['once'] },
      { id: 'ok', approve: 'Go?', needs: ['server'] },
      { id: 'probe', run: 'curl -sf localhost:4811', needs: ['ok'] },
    ],
    undefined,
    { respond: () => undefined },
  );
  void world.play();
  const { runId, requestId } = await world.when(({ type }) => type === 'request.asked');
  await world.engine.close();

  const engine = createEngine({ env: world.env, interactive: true });
  try {
    const ended = new Promise((resolve) =>
      engine.subscribe((event) => event.type === 'turn.ended' && event.status !== 'interrupted' && resolve(event)),
    );
    await engine.answer(runId, requestId, { kind: 'reply', text: 'Approve' });
    const { status, text } = await ended;
    expect(status).toBe('done');
    expect(world.read('count')).toBe('x\n');
    expect(await (await fetch(/Running at (\S+)/.exec(text)[1])).text()).toBe('up');
  } finally {
    await engine.close();
  }
});

test("running again from a step starts from the files that it first found, and keeps the others' work", async () => {
  let round = 0;
  const world = await withTeam(
    [
      { id: 'first', run: 'echo first > log' },
      { id: 'second', agent: 'general', needs: ['first'] },
      { id: 'third', run: 'echo third >> log', needs: ['second'] },
    ],
    ({ result }) => (result ? 'Done.' : call('bash', { command: `echo second${++round} >> log; touch made${round}` })),
  );
  const { runId } = await world.play();
  const target = { teamId: world.teamOf(runId).id, from: 'second' };
  await world.engine.undo(runId, { kind: 'steps', ...target });
  expect(world.read('log')).toBe('first\n');
  expect(await (await world.engine.continueTeam(runId, target)).ended).toMatchObject({ status: 'done' });
  expect(world.read('log')).toBe('first\nsecond2\nthird\n');
  expect(existsSync(join(world.workspace, 'made1'))).toBe(false);

  for (const { turn } of (await world.engine.listTurns(runId)).turns.toReversed())
    await world.engine.undo(runId, { kind: 'turn', turn, what: 'files' });
  expect(existsSync(join(world.workspace, 'log'))).toBe(false);
});

test("the chat's agent can hand a job to a team, and can be asked about a team that the user ran", async () => {
  const world = await withTeam(
    [{ id: 'say', run: 'echo {{input}}' }],
    agents({
      *Please({ system }) {
        expect(system).toContain('- crew: A team. Echoes.');
        return (yield call('task', { agent: 'crew', prompt: 'hello there' })).result;
      },
      direct({ messages }) {
        return messages.at(-2).text;
      },
    }),
    { team: { description: 'Echoes.' } },
  );
  expect((await world.run('Please')).text).toMatch(/crew passed[^]*hello there/);
  const { runId } = await world.play('direct');
  expect((await (await world.engine.send(runId, { text: 'Well?' })).ended).text).toContain('crew passed');
});

test(
  "a saved browser check reaches the team's own server, and its failure goes back with the console's error",
  { tags: 'long' },
  async () => {
    const server = `require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(require('fs').readFileSync('page.html'))).listen(4812)`;
    const world = await withTeam(
      [
        { id: 'page', agent: 'general', prompt: 'PAGE' },
        { id: 'server', run: 'node server.cjs', serve: 4812, needs: ['page'] },
        { id: 'look', check: 'home', needs: ['server'], onFail: { goto: 'page' } },
      ],
      agents({
        *PAGE() {
          yield write('page.html', '<h1>Sales</h1><script>drawChart()</script>');
          expect(lastMessage(yield 'Written.')).toContain('drawChart is not defined');
          yield write('page.html', '<h1>Sales</h1>');
        },
      }),
      {
        env: { CADRE_HEADLESS: '1' },
        files: {
          'server.cjs': server,
          '.cadre/checks/home.yaml': 'steps:\n  - open: http://localhost:4812/\n    expect: Sales\n',
        },
      },
    );
    const { runId, status, checked } = await world.play();
    expect({ status, checked }).toEqual({ status: 'done', checked: 'passed' });
    expect(world.engine.readProof(runId)[0].checks.map(({ verdict }) => verdict)).toEqual(['failed', 'passed']);
  },
);

test('a list that tries itself again keeps the entries that passed, and no message is no job', async () => {
  const run = 'echo {{item}}{{input}} >> log; [ {{item}} = a ] || [ $(grep -c b log) = 2 ]';
  const world = await withTeam([{ id: 'each', forEach: ['a', 'b'], run, onFail: { goto: 'each' } }]);
  expect(await world.play('')).toMatchObject({ status: 'done' });
  expect(world.read('log').split('\n').toSorted()).toEqual(['', 'a', 'b', 'b']);
});

test('going on after a stop also tries the step that had failed', async () => {
  const world = await withTeam([
    { id: 'gate', run: 'test -e ready' },
    { id: 'slow', run: 'test -e ready || sleep 60' },
  ]);
  const playing = world.play();
  const { runId, teamId } = await world.when(isStep('ended', 'gate'));
  world.engine.stop(runId);
  await playing;
  writeFileSync(join(world.workspace, 'ready'), '');
  await (
    await world.engine.continueTeam(runId, { teamId })
  ).ended;
  expect(world.statuses(runId)).toEqual({ gate: 'passed', slow: 'passed' });
});

test("the user's rules see a command with its values", async () => {
  const settings = { permissions: { deny: ['bash(touch secret*)'] } };
  const world = await withTeam([{ id: 'make', run: 'touch {{input}}' }], undefined, { settings });
  expect(await world.play('notes')).toMatchObject({ status: 'done' });
  expect(await world.play('secret')).toMatchObject({ status: 'failed' });
  expect(existsSync(join(world.workspace, 'secret'))).toBe(false);
});

test('a team is not offered to its own steps, and cannot start itself through subagents or other teams', async () => {
  const to = (agent, prompt = 'Again') => call('task', { agent, prompt });
  const offered = {};
  const refusals = [];
  const trying = (who, ...next) =>
    function* ({ system }) {
      offered[who] = ['crew', 'helpers'].filter((name) => system.includes(`- ${name}: A team`));
      refusals.push((yield to('crew')).result);
      for (const each of next) yield each;
      return 'Tried.';
    };
  const world = await withTeam(
    [{ id: 'lead', agent: 'boss', prompt: 'Lead' }],
    agents({
      Lead: trying('step', to('boss', 'Assist'), to('helpers', 'x'), to('wrapper', 'x')),
      Assist: trying('subagent'),
      Help: trying('inner'),
    }),
    {
      files: {
        '.cadre/agents/boss.md': '---\ndescription: Leads.\ntools: [task]\n---\nWork.',
        ...teamFile({ name: 'helpers', steps: [{ id: 'help', agent: 'boss', prompt: 'Help' }] }),
        ...teamFile({ name: 'wrapper', steps: [{ id: 'wrap', team: 'crew' }] }),
      },
    },
  );
  const { runId, status } = await world.play();
  expect([status, offered]).toEqual(['done', { step: ['helpers'], subagent: ['helpers'], inner: [] }]);
  expect(refusals).toEqual(Array.from({ length: 3 }, () => expect.stringContaining('cannot start itself')));
  const teams = Object.values(world.view(runId).teams);
  expect(teams.map(({ team }) => team.name)).toEqual(['crew', 'helpers', 'wrapper']);
  expect(teams[2].steps.wrap.result.problem.code).toBe('teamStartsItself');
});
