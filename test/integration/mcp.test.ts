import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { distPath } from '../../agents/paths.ts';
import { serveSite } from '../fixtures/pages/site.ts';
import { cadre } from '../support/cli.ts';
import { findColour } from '../support/colour.ts';
import { GOAL, PIECE, startDesktop, withoutXvfb } from '../support/desktop.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { processesMarked } from '../support/processes.ts';

/** The built CLI, with no model configured. */
async function connect(flags, env) {
  const { root, workspace, home, remove } = makeFolders();
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(async () => {
    await client.close();
    remove();
  });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [distPath('cli.js'), 'mcp', '--cwd', workspace, ...flags],
      env: { ...cleanEnv(), CADRE_HOME: home, TMPDIR: root, ...env },
    }),
  );
  const tool = (name) => async (action, rest) => {
    const { content, isError } = await client.callTool({ name, arguments: { action, ...rest } });
    return { isError, text: content[0].text, image: content[1] && Buffer.from(content[1].data, 'base64') };
  };
  const browser = tool('browser');
  const miss = (n) => browser('click', { ref: `e90${n}` });
  return { client, root, browser, miss, computer: tool('computer') };
}

const locked = { isError: true, text: expect.stringContaining('only after three failed') };

describe.runIf(process.platform === 'linux')('cadre mcp', () => {
  test('unlocks computer at the third failure, for that page, and leaves no process', { tags: 'long' }, async () => {
    const site = await serveSite();
    const { client, root, browser, miss, computer } = await connect(['--autonomy', 'auto']);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['browser', 'computer']);
    expect((await browser('open', { url: site.url('board.html') })).text).toContain('Rename');
    for (const n of [1, 2]) {
      expect(await miss(n)).toMatchObject({ isError: true, image: undefined });
      expect(await computer('screenshot')).toMatchObject(locked);
    }
    const { text, image } = await miss(3);
    expect(text).toContain('`computer` is unlocked');
    const [piece, goal] = await Promise.all([findColour(image, PIECE), findColour(image, GOAL)]);
    await browser('snapshot');
    expect(await computer('drag', { ...piece, toX: goal.x, toY: goal.y })).toMatchObject({ isError: false });
    expect(site.reports).toMatchObject([{ what: 'dropped', isTrusted: true }]);

    await browser('open', { url: site.url('game.html') });
    expect(await computer('screenshot')).toMatchObject(locked);
    expect(processesMarked(root).length).toBeGreaterThan(3);
    await client.close();
    await vi.waitFor(() => expect(processesMarked(root)).toEqual([]), 15_000);
  });

  test('applies the policy and checks the arguments as for any agent', async () => {
    const site = await serveSite();
    const { browser } = await connect(['--autonomy', 'suggest'], { CADRE_HEADLESS: '1' });
    expect((await browser('open', { url: site.url('game.html') })).isError).toBe(false);
    expect((await browser('click', { text: 'Count' })).text).toContain('proposed, not taken');
    expect((await browser('open', { url: 'https://shop.invalid' })).text).toContain('is not allowed');
    expect((await browser('open')).text).toContain('Wrong arguments');
  });

  test("works the user's own desktop only with --allow-desktop, until the stop key", { tags: 'long' }, async () => {
    const site = await serveSite();
    const desk = await startDesktop({ size: '1400x900', managed: true });
    async function failThrice(flags) {
      const server = await connect(flags, withoutXvfb(desk.env));
      await server.browser('open', { url: site.url('board.html') });
      await Promise.all([1, 2].map(server.miss));
      return { ...server, third: await server.miss(3) };
    }
    const without = await failThrice([]);
    expect(without.third).toMatchObject({ image: undefined, text: expect.stringContaining('nobody to ask') });
    await without.client.close();

    const { third, computer } = await failThrice(['--allow-desktop']);
    await computer('double_click', await findColour(third.image, PIECE));
    expect(site.reports).toMatchObject([{ what: 'double' }]);
    await desk.run('xdotool', 'key', 'ctrl+alt+s');
    await vi.waitFor(async () => expect(await computer('screenshot')).toMatchObject(locked), 15_000);
  });

  test('ends with its input, and names a folder that is missing', async () => {
    const { workspace, home, remove } = makeFolders();
    onTestFinished(remove);
    const world = { workspace, env: { ...cleanEnv(), CADRE_HOME: home } };
    expect(await cadre(world, ['mcp'])).toMatchObject({ code: 0, stdout: '' });
    const missing = await cadre(world, ['mcp', '--cwd', 'nowhere']);
    expect(missing).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('nowhere') });
  });
});
