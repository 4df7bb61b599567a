import iconv from 'iconv-lite';
import { call, inOrder } from '../support/model.ts';
import { fixtureServer, guardedServer, mcpFile, serve } from '../support/outside.ts';
import { expect, expectAccessible, test } from './app.ts';

const KEY = 'search-key-0123456789';

test(
  'servers are trusted and signed in to, a search service is added, and an agent uses them',
  { tag: '@long' },
  async ({ launch }) => {
    using cloud = await guardedServer();
    using site = await serve(({ method, headers }) => {
      if (method === 'GET')
        return new Response(iconv.encode('<p>串口校验</p>', 'gbk'), {
          headers: { 'content-type': 'text/html; charset=gbk' },
        });
      const results = [{ url: 'https://docs.test/', title: 'Parity' }];
      return Response.json({ results }, { status: headers['x-api-key'] === KEY ? 200 : 401 });
    });
    const { app, page, chat, send, command, model } = await launch(
      inOrder(
        call('websearch', { query: 'parity' }),
        call('webfetch', { url: site.origin }),
        call('mcp', { action: 'call', tool: 'db/echo', args: { id: 'order-7' } }),
        'All three work.',
      ),
      {
        files: mcpFile({ db: fixtureServer() }),
        homeFiles: mcpFile({
          cloud: { type: 'http', url: cloud.url },
          absent: { command: 'no-such-server', args: ['--dir', 'my files'] },
        }),
      },
    );
    // In place of the user's browser.
    await app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void fetch(url)));
    await expect(page.getByRole('list', { name: 'What needs trust' })).toContainText('mcp-server.mjs');
    await page.getByRole('button', { name: 'Trust this folder' }).click();

    await command('Settings');
    const row = page.getByRole('listitem', { name: 'cloud' });
    await row.getByRole('button', { name: 'Start' }).click();
    await row.getByRole('button', { name: 'Sign in' }).click();
    await expect(row).toContainText(/Running.*Sign out.*1 tool/);
    const absent = page.getByRole('listitem', { name: 'absent' });
    await absent.getByRole('button', { name: 'Start' }).click();
    await expect(absent.getByRole('alert')).toContainText('no-such-server');

    const search = page.getByRole('form', { name: 'Web search' });
    await search.getByRole('radio', { name: 'Exa' }).click();
    await search.getByLabel('Search address').fill(site.origin);
    for (const [key, answer] of [
      ['wrong', 'refused the key'],
      [KEY, 'Agents search with Exa'],
    ]) {
      await search.getByLabel('Exa key').fill(key);
      await page.keyboard.press('Enter');
      await expect(search).toContainText(answer);
    }
    await expectAccessible(page);

    await command('New chat');
    await send('Look it up');
    const approval = page.getByRole('region', { name: 'Approval needed' });
    await expect(approval).toContainText(/wants to call an MCP tool.*db\/echo.*"id": "order-7"/s);
    await approval.getByRole('button', { name: 'Allow once' }).click();
    await expect(chat).toContainText('All three work.');
    expect(model.requests.map(({ result }) => result).join()).toMatch(/Parity.*串口校验.*order-7/s);
  },
);
