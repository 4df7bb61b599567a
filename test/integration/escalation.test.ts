import { describe, expect, test, vi } from 'vitest';
import { browse, browser, computer, refOf, serveSite } from '../fixtures/pages/site.ts';
import { findColour } from '../support/colour.ts';
import { failThrice, GOAL, near, openAndFail, PIECE, pressStart, START, startDesktop } from '../support/desktop.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError, together } from '../support/model.ts';

const PLAYER = [255, 128, 0];
const LEVEL = [0, 255, 255];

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

  test('types any text, works menus, and stays within the page', { tags: 'long' }, async () => {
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

  test('drags, hovers, zooms and uses both buttons on a canvas, and records where', { tags: 'long' }, async () => {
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
        const after = yield computer('drag', { ...piece, via: [{ x: 400, y: 60 }], toX: goal.x, toY: goal.y });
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
      via: [{ x: 400, y: 60 }],
      to: near({ x: 480, y: 300 }),
      scroll: { x: 0, y: 0 },
      url: site.url('board.html'),
      screenshot: images[0],
    });
  });

  test("answers the browser's own dialog", { tags: 'long' }, async () => {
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

  test('asks before it clicks in a remote frame or types a password, and records no password', async () => {
    const site = await serveSite();
    const asked = [];
    const { results } = await browse(
      function* () {
        yield browser('open', { url: 'index.html' });
        yield* failThrice();
      },
      {
        autonomy: 'ask',
        env: { http_proxy: site.url('') },
        settings: { allowedHosts: ['shop.test'] },
        files: {
          'index.html': `<input type="password" style="background: #00ffff" /><br />
            <iframe src="http://shop.test/board.html" width="700" height="500"></iframe>`,
        },
        respond: ({ access }) =>
          asked.push(access) && (access.kind === 'password' ? { kind: 'allow', scope: 'once' } : { kind: 'refuse' }),
        async *desktop({ images: [first] }) {
          expect((yield computer('double_click', await findColour(first, PIECE))).result).toContain('refused');
          yield computer('click', await findColour(first, LEVEL));
          yield computer('type', { text: 'hunter-22' });
        },
      },
    );
    expect(asked).toMatchObject([{ kind: 'page', host: 'shop.test', level: 'click' }, { kind: 'password' }]);
    expect(site.reports).toEqual([]);
    expect(results.at(-1).text).toContain('filled');
    expect(JSON.stringify([asked, results])).not.toContain('hunter');
  });

  test('takes coordinates on a grid, and drops old screenshots in batches', { tags: 'long' }, async () => {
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

  test('says so when the model takes no images, and clicks nothing', { tags: 'long' }, async () => {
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

  test('scrolls, and has no more rights than its caller', { tags: 'long' }, async () => {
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
    expect(results.at(-1).text).toContain('More above');
  });

  test('lets two agents escalate at once, one after the other', { tags: 'long' }, async () => {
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

  test('keeps its page in sight while another agent opens windows', { tags: 'long' }, async () => {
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

  test('stops during an escalation, and frees the display for the next', { tags: 'long' }, async () => {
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
});
