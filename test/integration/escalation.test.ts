import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDriver } from '../../agents/desktop/driver-process.ts';
import { distPath } from '../../agents/paths.ts';
import { browse, browser, computer, refOf, serveSite } from '../fixtures/pages/site.ts';
import { findColour } from '../support/colour.ts';
import { failThrice, GOAL, near, PIECE, startDesktop, withoutXvfb } from '../support/desktop.ts';
import { setUp } from '../support/engine.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { agents, call, httpError, startModel, together } from '../support/model.ts';
import { processesMarked } from '../support/processes.ts';

const START = [0, 192, 0];
const PLAYER = [255, 128, 0];
const LEVEL = [0, 255, 255];

const openAndFail = (site, page = 'game.html') =>
  function* () {
    yield browser('open', { url: site.url(page) });
    yield* failThrice();
  };

async function* pressStart({ images }) {
  yield computer('click', await findColour(images[0], START));
  return 'I pressed Start.';
}

const nothingLeft = (mark) => vi.waitFor(() => expect(processesMarked(mark)).toEqual([]), 15_000);

describe.runIf(process.platform === 'linux')('desktop control', () => {
  test('takes over at the third failure, and clicks a button drawn on a canvas', async () => {
    const site = await serveSite();
    const desk = await startDesktop();
    const resting = await desk.pointer();
    const { model, results, escalations, events } = await browse(
      async function* () {
        const { result: page } = yield browser('open', { url: site.url('game.html') });
        yield browser('click', { text: 'Start', goal: 'Start the game' });
        yield browser('click', { ref: refOf(page, 'canvas'), expect: 'Playing' });
        expect(site.reports).toEqual([]);
        const { result } = yield browser('click', { text: 'Start', expect: 'Playing' });
        expect(result).toMatch(/I pressed Start\.\n"Playing" is now in[^]*# Game\nPlaying/);
        expect((yield browser('click', { ref: 'e901' })).result).toContain('Failure 1 ');
      },
      { desktop: pressStart, env: { ...desk.env, CADRE_VISION_MODEL: 'scripted-vision' } },
    );
    expect(await desk.pointer()).toEqual(resting);
    expect(site.reports).toMatchObject([{ what: 'start', isTrusted: true }]);
    expect(results.at(-2).failure).toBeUndefined();
    const third = events.filter(({ type, agentId }) => type === 'tool.started' && agentId === 'main')[3];
    expect(escalations).toMatchObject([{ callId: third.callId, url: site.url('game.html'), failures: { length: 3 } }]);

    const { desktop, caller } = Object.groupBy(model.requests, ({ task }) =>
      task === 'Browse' ? 'caller' : 'desktop',
    );
    expect(desktop[0]).toMatchObject({
      tools: ['computer'],
      body: { model: 'scripted-vision' },
      images: { length: 1 },
    });
    expect(desktop[0].task).toMatch(
      /Goal: Start the game[^]*\(did not land\)\n.*canvas.*\(landed\)\n.*\(did not land\)/,
    );
    expect(desktop[1].images[0]).not.toBe(desktop[0].images[0]);
    expect(caller.at(-1).raw).not.toContain('data:image');
  });

  test('types any text, works menus, and stays within the page', async () => {
    const site = await serveSite();
    const symbols = 'Az 09 ~!@#$%^&*()_+`-=[]{}\\|;:\'",.<>/?';
    const typed = () => site.reports.findLast(({ what }) => what === 'typed');
    const { results } = await browse(openAndFail(site), {
      async *desktop({ images: [first] }) {
        yield computer('click', await findColour(first, PLAYER));
        yield computer('type', { text: symbols });
        await vi.waitFor(() => expect(typed()).toMatchObject({ value: symbols, isTrusted: true }), 10_000);
        yield computer('key', { key: 'Control+a' });
        yield computer('type', { text: 'Hello 世界!@:_?' });
        await vi.waitFor(() => expect(typed()).toMatchObject({ value: 'Hello 世界!@:_?', isTrusted: true }), 10_000);

        yield computer('click', await findColour(first, LEVEL));
        yield computer('key', { key: 'ArrowDown' });
        yield computer('key', { key: 'Enter' });

        expect((yield computer('click', { x: 300, y: -40 })).result).toContain('outside the screenshot');
        expect((yield computer('key', { key: 'Control+l' })).result).toContain('could leave the page');
      },
    });
    expect(results.at(-1).text).toMatch(/Level 2[^]*= "Hello 世界!@:_\?"/);
  });

  test('drags, hovers, zooms and uses both buttons on a canvas, and records where', async () => {
    const site = await serveSite();
    const { results } = await browse(openAndFail(site, 'board.html'), {
      async *desktop({ images: [first] }) {
        const [piece, goal] = await Promise.all([findColour(first, PIECE), findColour(first, GOAL)]);
        yield computer('move', goal);
        yield computer('double_click', piece);
        expect((yield computer('right_click', piece)).result).not.toContain('no menu');
        // Beside the canvas it is the browser's own menu that opens.
        expect((yield computer('right_click', { x: 900, y: 100 })).result).toContain('no menu of its own');
        const { images } = yield computer('zoom', { x: 40, y: 40, toX: 200, toY: 130 });
        expect(await findColour(images[0], PIECE)).toEqual(near({ x: 160, y: 160 }));
        const after = yield computer('drag', { ...piece, toX: goal.x, toY: goal.y });
        expect(await findColour(after.images[0], PIECE)).toEqual(near(goal));
      },
    });
    expect(site.reports).toMatchObject(
      ['hovered', 'double', 'menu', 'dropped'].map((what) => ({ what, isTrusted: true })),
    );
    const { view, images } = results.at(-2);
    expect(view).toEqual({
      kind: 'screen',
      action: 'drag',
      at: near({ x: 80, y: 80 }),
      to: near({ x: 480, y: 300 }),
      scroll: { x: 0, y: 0 },
      url: site.url('board.html'),
      screenshot: images[0],
    });
  });

  test("answers the browser's own dialog", async () => {
    const site = await serveSite();
    const { results } = await browse(openAndFail(site, 'board.html'), {
      async *desktop({ images: [first] }) {
        const { result } = yield computer('click', await findColour(first, START));
        expect(result).toContain('"New name?" is open');
        yield computer('type', { text: 'Hello 世界!@:_?' });
        expect((yield computer('key', { key: 'Enter' })).result).not.toContain('is open');
      },
    });
    await vi.waitFor(() => expect(site.reports).toMatchObject([{ what: 'renamed', value: 'Hello 世界!@:_?' }]));
    expect(results.at(-1).failure).toBeUndefined();
  });

  test('takes coordinates on a grid, and drops old screenshots in batches', async () => {
    const site = await serveSite();
    const { model } = await browse(openAndFail(site), {
      settings: { models: { coordinates: 'grid' } },
      async *desktop({ task, images }) {
        expect(task).toContain('from 0 to 1000');
        for (let look = 0; look < 9; look++) yield computer('screenshot');
        expect((yield computer('click', { x: 1001, y: 5 })).result).toContain('outside the screenshot');
        const { x, y } = await findColour(images[0], START);
        yield computer('click', { x: Math.round(x / 1.28), y: Math.round(y / 0.72) });
      },
    });
    expect(site.reports).toMatchObject([{ what: 'start' }]);
    const sent = model.requests.filter(({ task }) => task.includes('Goal:'));
    const counts = sent.map(({ messages }) => messages.flatMap(({ images }) => images).length);
    expect(counts).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 3, 4, 4, 5]);
  });

  test('says so when the model takes no images, and clicks nothing', async () => {
    const site = await serveSite();
    const { results, model } = await browse(openAndFail(site), {
      *desktop() {
        yield httpError(400, { message: 'image_url is not supported' });
      },
    });
    expect(results.at(-1)).toMatchObject({ failure: 'failed', problem: { code: 'noVisionModel' } });
    expect(results.at(-1).text).toContain('CADRE_VISION_MODEL');
    expect(model.requests.filter(({ task }) => task.includes('Goal:'))).toHaveLength(1);
  });

  test('scrolls, and has no more rights than its caller', async () => {
    const site = await serveSite();
    const { results } = await browse(
      function* () {
        yield browser('open', { url: site.url('long.html') });
        yield* failThrice();
      },
      {
        agent: 'clicker',
        homeFiles: { 'agents/clicker.md': '---\ndescription: Clicks.\ntools: [browser]\nbrowser: click\n---\nClick.' },
        *desktop() {
          yield computer('type', { text: 'x' });
          yield computer('scroll', { direction: 'down' });
        },
      },
    );
    expect(results.at(-3).failure).toBe('refused');
    expect(results.at(-1).text).toContain('lines above');
  });

  test('lets two agents escalate at once, one after the other', async () => {
    const site = await serveSite();
    const bothFailing = Promise.withResolvers();
    let arrived = 0;
    const player = (name) =>
      async function* () {
        yield browser('open', { url: site.url(`game.html?player=${name}`) });
        yield browser('click', { ref: 'e901' });
        yield browser('click', { ref: 'e902' });
        if (++arrived === 2) bothFailing.resolve();
        await bothFailing.promise;
        expect((yield browser('click', { ref: 'e903', goal: `Start for ${name}` })).result).toContain('Playing');
      };
    const cadre = await setUp(
      agents({
        'Start for ann': pressStart,
        'Start for bob': pressStart,
        'Play as ann': player('ann'),
        'Play as bob': player('bob'),
        *Both() {
          yield together(
            ...['ann', 'bob'].map((name) => call('task', { agent: 'browser', prompt: `Play as ${name}` })),
          );
        },
      }),
    );
    await cadre.run('Both', { parallel: 2 });
    expect(new Set(site.reports.map((report) => report.player))).toEqual(new Set(['ann', 'bob']));
    const turns = cadre.events.filter(
      ({ type, agentId }) => /^agent\.(started|ended)$/.test(type) && agentId.startsWith('desktop'),
    );
    expect(turns.map(({ type }) => type)).toEqual(['agent.started', 'agent.ended', 'agent.started', 'agent.ended']);
  });

  test('keeps its page in sight while another agent opens windows', async () => {
    const site = await serveSite();
    const [takenOver, opened] = [Promise.withResolvers(), Promise.withResolvers()];
    const cadre = await setUp(
      agents({
        async *'Goal:'(first) {
          yield computer('click', await findColour(first.images[0], PLAYER));
          takenOver.resolve();
          await opened.promise;
          const { images } = yield computer('screenshot');
          yield computer('type', { text: 'Ann' });
          yield* pressStart({ images });
        },
        Play: openAndFail(site),
        async *Shop() {
          await takenOver.promise;
          yield browser('open', { url: site.url('shop.html') });
          yield browser('click', { text: 'Help' });
          opened.resolve();
        },
        *Both() {
          yield together(...['Play', 'Shop'].map((prompt) => call('task', { agent: 'browser', prompt })));
        },
      }),
    );
    await cadre.run('Both');
    await vi.waitFor(() => expect(site.reports.slice(-2)).toMatchObject([{ value: 'Ann' }, { what: 'start' }]));
  });

  test('stops during an escalation, and frees the display for the next', async () => {
    const site = await serveSite();
    const takenOver = Promise.withResolvers();
    const cadre = await setUp(
      agents({
        *'Goal: Wait'() {
          takenOver.resolve();
          yield { text: 'Looking', end: 'hang' };
        },
        'Goal: Press': pressStart,
        *First() {
          yield browser('open', { url: site.url('game.html') });
          yield* failThrice('Wait');
        },
        Second: openAndFail(site),
      }),
    );
    const { runId, ended } = await cadre.engine.start(cadre.workspace, { text: 'First' }, { agent: 'browser' });
    await takenOver.promise;
    cadre.engine.stop(runId);
    expect((await ended).status).toBe('stopped');
    await cadre.run('Second', { agent: 'browser' });
    expect(site.reports).toMatchObject([{ what: 'start' }]);
  });

  test.each([
    ['no display', 'noDisplay', {}],
    ['a display that is gone', 'noDisplay', { DISPLAY: ':4095' }],
    ['Wayland', 'desktopWayland', { WAYLAND_DISPLAY: 'wayland-9' }],
  ])('with %s, gives the remedy and goes on', async (_, code, env) => {
    const site = await serveSite();
    const { results, escalations } = await browse(
      function* () {
        yield* openAndFail(site)();
        yield browser('click', { text: 'Count' });
      },
      { env: withoutXvfb(env) },
    );
    expect(results[3]).toMatchObject({
      failure: 'failed',
      problem: { code },
      text: expect.stringContaining('install Xvfb'),
    });
    expect(results[4].failure).toBeUndefined();
    expect(escalations).toEqual([]);
  });

  test('keeps its display from a client without the cookie, whose crash becomes a sentence', async () => {
    const { env, ...xvfb } = await startDesktop();
    const corner = { x: 0, y: 0, width: 100, height: 100 };
    await using insider = startDriver({ ...process.env, ...env });
    await using outsider = startDriver({ ...process.env, DISPLAY: env.DISPLAY, XAUTHORITY: '/dev/null' });
    await expect(insider.api.capture(corner)).resolves.toMatchObject({ width: 100, height: 100 });
    await expect(outsider.api.capture(corner)).rejects.toMatchObject({ problem: { code: 'desktopDriverFailed' } });
    await xvfb[Symbol.asyncDispose]();
    expect(existsSync(env.XAUTHORITY)).toBe(false);
  });

  test('replaces a tab, a display or a driver that has died, and leaves nothing when closed', async () => {
    const site = await serveSite();
    // As TMPDIR it is in the environment of every child, and in Chromium's arguments as the place of its profile.
    const { root: mark, remove } = makeFolders();
    vi.stubEnv('TMPDIR', mark);
    onTestFinished(() => {
      vi.unstubAllEnvs();
      remove();
    });
    async function kill(pattern) {
      const doomed = processesMarked(mark).filter(({ command }) => pattern.test(command));
      expect(doomed).not.toEqual([]);
      for (const { pid } of doomed) process.kill(pid, 'SIGKILL');
      await vi.waitUntil(() => doomed.every(({ pid }) => !existsSync(`/proc/${pid}`)), 15_000);
    }
    const { engine, outcome } = await browse(
      async function* () {
        yield browser('open', { url: site.url('shop.html') });
        await kill(/--type=renderer/);
        expect((yield browser('snapshot')).result).toContain('A tab crashed');
        expect((yield browser('open', { url: site.url('shop.html') })).result).toContain('Tea shop');
        await kill(/^\S*Xvfb /);
        await nothingLeft(mark);
        expect((yield browser('open', { url: site.url('game.html') })).result).toContain('browser was restarted');
        yield* failThrice();
      },
      {
        async *desktop(first) {
          await kill(/desktop-driver/);
          yield* pressStart(first);
        },
      },
    );
    expect(outcome.status).toBe('done');
    expect(site.reports).toMatchObject([{ what: 'start' }]);
    await engine.close();
    await nothingLeft(mark);
  });

  test('leaves no process behind when Cadre is killed', async () => {
    const site = await serveSite();
    const takenOver = Promise.withResolvers();
    const model = await startModel(
      agents({
        Browse: openAndFail(site),
        *'Goal:'() {
          takenOver.resolve();
          yield { text: 'Looking', end: 'hang' };
        },
      }),
    );
    const { root, workspace, home, remove } = makeFolders();
    const cadre = spawn(
      process.execPath,
      [distPath('cli.js'), 'run', '--agent', 'browser', '--cwd', workspace, 'Browse'],
      {
        env: { ...cleanEnv(), ...model.env, CADRE_HOME: home, TMPDIR: root },
        stdio: 'ignore',
      },
    );
    onTestFinished(async () => {
      cadre.kill('SIGKILL');
      await model.close();
      remove();
    });
    await takenOver.promise;
    const commands = processesMarked(root).map(({ command }) => command);
    for (const part of ['Xvfb', 'desktop-driver', '--type=renderer']) expect(commands.join('\n')).toContain(part);
    cadre.kill('SIGKILL');
    await nothingLeft(root);
  });
});
