import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../agents/browser/executable.ts';
import { startDriver } from '../../agents/desktop/driver-process.ts';
import { browse, browser, computer, serveSite } from '../fixtures/pages/site.ts';
import { findColour } from '../support/colour.ts';
import { failThrice, GOAL, near, PIECE, startDesktop, withoutXvfb, writeScript } from '../support/desktop.ts';
import { setUp } from '../support/engine.ts';
import { agents, call, httpError, together } from '../support/model.ts';

const TEXT = 'Hello 世界!@:_?';
/** More different characters than a keyboard has keys to spare. */
const POEM = '床前明月光，疑是地上霜。举头望明月，低头思故乡。Ünï ф😀\n\tEnd';
const ALLOW = { kind: 'allow', scope: 'once' };
const [WORKING, PAUSED] = [
  [180, 35, 24],
  [71, 84, 103],
];

const operator = (tools, more = '') => ({
  'agents/operator.md': `---\ndescription: Works programs.\ntools: [${tools}]\n${more}\n---\nWork.`,
});
const resultsOf = ({ events }) => events.filter(({ type }) => type === 'tool.ended').map(({ result }) => result);
const until = (condition) => vi.waitFor(condition, 15_000);

/** The colour of the banner, if one is up, as a person would see it. */
function watchBanner(driver) {
  return async () => {
    const { png } = await driver.api.capture({ x: 322, y: 2, width: 4, height: 4 }, { restMs: 1 });
    const has = (colour) => findColour(Buffer.from(png), colour).then(Boolean, () => false);
    return (await has(WORKING)) ? 'working' : (await has(PAUSED)) ? 'paused' : 'none';
  };
}

describe.runIf(process.platform === 'linux')('a program on a private display', () => {
  test('is started in the sandbox, typed into, and saves through its own dialog', { tags: 'long' }, async () => {
    const desk = await startDesktop();
    const resting = await desk.pointer();
    const cadre = await setUp(
      agents({
        async *Write() {
          yield call('bash', {
            command: 'printf copied | xclip -selection clipboard; echo Copied; l3afpad',
            until: 'Copied',
          });
          yield call('bash', { command: 'xdotool search --sync --onlyvisible --class l3afpad' });
          expect((yield computer('type', { text: 'blind' })).result).toContain('Take a screenshot first');
          const before = yield computer('screenshot');
          const after = yield computer('type', { text: `${TEXT}\n` });
          expect(after.images[0]).not.toBe(before.images[0]);
          yield computer('type', { text: POEM });
          yield computer('key', { key: 'ctrl+S' });
          const dialog = "xdotool search --sync --onlyvisible --name 'Save As'";
          yield call('bash', { command: `${dialog} >/dev/null` });
          yield computer('key', { key: 'Control+a' });
          yield computer('type', { text: '笔记.txt\n' });
          await until(() => expect(cadre.read('笔记.txt')).toBe(`${TEXT}\n${POEM}`));
          expect((yield call('bash', { command: 'xclip -selection clipboard -o' })).result).toBe('copied');
          // The user's display is as far out of a command's reach as ever.
          const { DISPLAY } = desk.env;
          expect((yield call('bash', { command: `ls /tmp/.X11-unix/X${DISPLAY.slice(1)}` })).result).toContain(
            'No such',
          );
        },
      }),
      { homeFiles: operator('computer, bash'), env: { ...desk.env, LANG: 'C.UTF-8' } },
    );
    expect(await cadre.run('Write', { agent: 'operator' })).toMatchObject({ status: 'done' });
    expect(await desk.pointer()).toBe(resting);
  });
});

describe.runIf(process.platform === 'linux')("the user's own desktop", () => {
  for (const { scale, tags } of [
    { scale: 1, tags: ['long'] },
    { scale: 1.5, tags: [] },
    { scale: 2, tags: ['long'] },
  ])
    test(`is lent for one page with consent, and aims true at the scale ${scale}`, { tags }, async () => {
      const site = await serveSite();
      const desk = await startDesktop({ size: '1920x1200', managed: true });
      const scaled = `exec "${findBrowser(undefined, process.env)}" --force-device-scale-factor=${scale} "$@"`;
      const answers = [{ kind: 'refuse' }, ALLOW];
      const { results, escalations } = await browse(
        function* () {
          yield browser('open', { url: site.url('board.html') });
          yield* failThrice();
          yield* failThrice();
        },
        {
          async *desktop({ images: [first] }) {
            const [piece, goal] = await Promise.all([findColour(first, PIECE), findColour(first, GOAL)]);
            yield computer('drag', { ...piece, toX: goal.x, toY: goal.y });
            yield computer('click', await findColour(first, [255, 128, 0]));
            yield computer('type', { text: TEXT });
            yield computer('key', { key: 'Enter' });
          },
          autonomy: 'ask',
          env: withoutXvfb({ ...desk.env, CADRE_BROWSER: writeScript('browser', scaled) }),
          respond: ({ reason }) => reason === 'desktop' && answers.shift(),
        },
      );
      expect(results[3].failure).toBe('refused');
      expect(escalations).toHaveLength(1);
      const goal = near({ x: 480, y: 300 });
      expect(site.reports).toMatchObject([{ what: 'dropped', isTrusted: true, ...goal }, { value: TEXT }]);
      expect(results.find(({ view }) => view?.action === 'drag').view.to).toEqual(goal);
    });

  test('shows a banner, types through Caps Lock, pauses for the mouse, and stops at the stop key', async () => {
    const desk = await startDesktop({ managed: true });
    await using eyes = startDriver({ ...process.env, ...desk.env });
    const banner = watchBanner(eyes);
    const file = join(desk.root, 'note.txt');
    const copying = desk.start('xclip', '-selection', 'clipboard');
    copying.stdin.end('copied');
    await once(copying, 'exit');
    desk.start('l3afpad', file);
    await desk.run('xdotool', 'search', '--sync', '--onlyvisible', '--class', 'l3afpad', 'windowactivate', '--sync');
    await desk.run('xdotool', 'key', 'Caps_Lock');

    const cadre = await setUp(
      agents({
        async *Write() {
          expect(await banner()).toBe('none');
          yield computer('screenshot');
          expect(await banner()).toBe('working');
          yield computer('type', { text: TEXT });
          yield computer('key', { key: 'Control+s' });
          await until(() => expect(readFileSync(file, 'utf8')).toBe(TEXT));

          await desk.run('xdotool', 'mousemove', '30', '700');
          const movedAt = performance.now();
          await until(async () => expect(await banner()).toBe('paused'));
          expect((yield computer('click', { x: 600, y: 400 })).result).toContain('nothing was done');
          expect(performance.now() - movedAt).toBeGreaterThan(1500);
          expect(await desk.pointer()).toBe('x:30 y:700');
          yield computer('screenshot');
          yield computer('move', { x: 600, y: 400 });
          expect(await desk.pointer()).toBe('x:600 y:400');

          yield { text: 'Looking', end: 'hang', hold: desk.run('xdotool', 'key', 'ctrl+alt+s') };
        },
      }),
      {
        homeFiles: operator('computer'),
        env: desk.env,
        respond: ({ reason }) => reason === 'wholeDesktop' && ALLOW,
      },
    );
    expect(await cadre.run('Write', { agent: 'operator', autonomy: 'ask' })).toMatchObject({ status: 'stopped' });
    expect(cadre.events.filter(({ type }) => type === 'request.asked')).toHaveLength(1);
    expect(await desk.run('xclip', '-selection', 'clipboard', '-o')).toBe('copied');
    await until(async () => expect(await banner()).toBe('none'));
  });

  test('is had by one agent at a time, which sends nothing while a request is open', async () => {
    const desk = await startDesktop();
    await using eyes = startDriver({ ...process.env, ...desk.env });
    const banner = watchBanner(eyes);
    const [looked, asked] = [Promise.withResolvers(), Promise.withResolvers()];
    const order = [];
    const requests = [];
    const cadre = await setUp(
      agents({
        async *First() {
          yield computer('screenshot');
          looked.resolve();
          await asked.promise;
          const answering = until(async () => expect(await banner()).toBe('paused')).then(() => {
            order.push('answered');
            return cadre.engine.answer(requests[1].runId, requests[1].requestId, ALLOW);
          });
          order.push((yield computer('click', { x: 9, y: 99 })).result);
          await answering;
          yield computer('screenshot');
          order.push('first is done');
        },
        async *Second() {
          await looked.promise;
          yield computer('screenshot');
          order.push('second looked');
        },
        *Both() {
          yield together(...['First', 'Second'].map((prompt) => call('task', { agent: 'operator', prompt })));
        },
      }),
      {
        homeFiles: operator('computer'),
        env: desk.env,
        respond: (_, event) => (requests.push(event) === 1 ? ALLOW : asked.resolve()),
      },
    );
    await cadre.run('Both', { autonomy: 'ask' });
    expect(order).toEqual(['answered', expect.stringContaining('nothing was done'), 'first is done', 'second looked']);
  });

  test('passes from an agent to its own subagent', async () => {
    const desk = await startDesktop();
    const cadre = await setUp(
      agents({
        *Lead() {
          yield computer('screenshot');
          yield call('task', { agent: 'operator', prompt: 'Help' });
        },
        *Help() {
          yield computer('screenshot');
        },
      }),
      { homeFiles: operator('computer, task'), env: desk.env, respond: () => ALLOW },
    );
    await cadre.run('Lead', { agent: 'operator', autonomy: 'ask' });
    expect(resultsOf(cadre).map(({ view }) => view.kind)).toEqual(['screen', 'screen', 'report']);
  });

  test.each([
    ['under auto', { autonomy: 'auto' }, { failure: 'refused' }],
    ['to a read-only agent', { more: 'readOnly: true' }, { failure: 'refused' }],
    ['under Wayland', { env: { WAYLAND_DISPLAY: 'wayland-9' } }, { problem: { code: 'ownDesktopWayland' } }],
    ['where there is none', { env: { DISPLAY: '' } }, { problem: { code: 'ownDesktopMissing' } }],
  ])('is not lent %s', async (_, { autonomy = 'ask', more, env }, result) => {
    const desk = await startDesktop();
    const cadre = await setUp(({ results }) => (results.length > 0 ? 'Done.' : computer('screenshot')), {
      homeFiles: operator('computer', more),
      env: { ...desk.env, WAYLAND_DISPLAY: '', ...env },
      respond: () => ALLOW,
    });
    await cadre.run('Look', { agent: 'operator', autonomy });
    expect(resultsOf(cadre)).toMatchObject([result]);
    expect(existsSync(join(cadre.home, 'desktop.lock'))).toBe(false);
  });
});

test('the vision agent reads an image for a model that takes none, and can change nothing', async () => {
  const script = agents({
    'The image is attached': () => 'A blue square.',
    *Describe() {
      expect((yield call('read', { path: 'icon.png' })).result).toContain('A blue square.');
      return (yield call('task', { agent: 'vision', prompt: 'What is in icon.png?' })).result;
    },
    *'What is in'({ tools }) {
      expect(tools).toEqual(['read', 'list', 'glob', 'bash', 'process']);
      expect((yield call('read', { path: 'icon.png' })).images).toHaveLength(1);
      return 'A logo.';
    },
  });
  const cadre = await setUp(
    (request) =>
      request.body.model === 'scripted' && request.raw.includes('data:image') ? httpError(400) : script(request),
    { files: { 'icon.png': readFileSync('resources/icons/icon.png') }, env: { CADRE_VISION_MODEL: 'scripted-vision' } },
  );
  expect((await cadre.run('Describe')).text).toContain('A logo.');
});
