import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDriver } from '../../agents/desktop/driver-process.ts';
import { distPath } from '../../agents/paths.ts';
import { browse, browser, serveSite } from '../fixtures/pages/site.ts';
import { failThrice, openAndFail, pressStart, startDesktop, withoutXvfb } from '../support/desktop.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { agents, startModel } from '../support/model.ts';
import { processesMarked } from '../support/processes.ts';

const nothingLeft = (mark) => vi.waitFor(() => expect(processesMarked(mark)).toEqual([]), 15_000);

describe.runIf(process.platform === 'linux')("the browser's display", () => {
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

  test(
    'replaces a tab, a display or a driver that has died, and leaves nothing when closed',
    { tags: 'long' },
    async () => {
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
    },
  );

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
