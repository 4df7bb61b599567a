import { agents, call, inOrder, together } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';
import { startWitness } from './outside.ts';

test('two agents share one queue, a grant can be revoked, and autonomy changes mid-turn', async ({ launch }) => {
  await using database = await startWitness();
  const port = Number(new URL(database.url).port);
  const query = call('bash', { command: `: > /dev/tcp/127.0.0.1/${port} && echo reached`, ports: [port] });
  const firstAsked = Promise.withResolvers();
  const { page, chat, composer, send, command, file } = await launch(
    agents({
      *Tidy() {
        yield together(
          call('task', { agent: 'general', prompt: 'Clear the logs' }),
          call('task', { agent: 'general', prompt: 'Query the database' }),
        );
        yield 'Tidied.';
        expect((yield query).result).toContain('reached');
        yield 'Granted still.';
        expect((yield query).result).not.toContain('reached');
        return 'Revoked.';
      },
      *Clear() {
        yield call('bash', { command: 'rm old.log' });
      },
      async *Query() {
        await firstAsked.promise;
        expect((yield query).result).toContain('reached');
      },
    }),
    { files: { 'old.log': 'old' } },
  );
  await send('Tidy up');
  const approval = page.getByRole('region', { name: 'Approval needed' });
  await expect(approval).toContainText('rm old.logIt may delete or publish something.');
  firstAsked.resolve();
  await expect(approval).toContainText('1 of 2');

  // By keyboard alone, and from another chat.
  await page.keyboard.press('ControlOrMeta+n');
  await expect(approval).toBeHidden();
  await page.keyboard.press('ControlOrMeta+g');
  await expect(approval).toBeFocused();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(approval).toContainText('general-2 wants to reach a port of your computer');
  await expect(approval).toContainText(`localhost:${port}`);
  await expectAccessible(page);
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(approval).not.toContainText('of 2');
  await expect(composer).toBeFocused();
  expect(file('old.log')).toBe('old');

  await page.getByRole('button', { name: 'Autonomy: Ask' }).click();
  await page.getByRole('menuitemradio', { name: /^Auto/ }).click();
  await expect(chat).toContainText('Tidied.');
  expect(file('old.log')).toBeUndefined();
  await expect(chat).toContainText('1 file changed');
  await send('Query again');
  await expect(chat).toContainText('Granted still.');

  await command('Permissions and trust');
  const grants = page.getByRole('list', { name: 'Always allowed' }).getByRole('listitem');
  await expect(grants).toHaveText([`Port${port}Revoke`]);
  await expectAccessible(page);
  await grants.getByRole('button').click();
  await expect(grants).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+1');
  await send('And again');
  await expect(chat).toContainText('Revoked.');
});

test('at its spending limit a turn asks, goes on once, and then stops', { tag: '@long' }, async ({ launch }) => {
  const costly = (pattern) => ({ ...call('grep', { pattern }), usage: { output: 1_000_000 } });
  const { page, chat, send, model } = await launch(inOrder(costly('a'), costly('b'), 'Found.'), {
    settings: { prices: { scripted: { input: 0, output: 2 } }, limits: { dollars: 2 } },
  });
  await send('Search');
  const limit = page.getByRole('region', { name: 'Limit reached' });
  await expect(limit).toContainText('its limit of $2');
  await expectAccessible(page);
  await limit.getByRole('button', { name: 'Allow as much again' }).click();
  await expect(page.getByText('$4.00')).toBeVisible();
  await limit.getByRole('button', { name: 'Stop here' }).click();
  await expect(chat.getByRole('button', { name: 'Resume' })).toBeVisible();
  expect(model.requests).toHaveLength(2);
});

test("a folder's allowances wait for trust, and with no sandbox each command asks", async ({ launch }) => {
  const { page, chat, send, command, file } = await launch(
    ({ results, messages }) =>
      results.length > 0 ? `Ended ${messages.at(-3).text}.` : call('bash', { command: 'touch made' }),
    {
      settings: { sandbox: { enabled: false } },
      files: { '.cadre/settings.jsonc': '{ "permissions": { "allow": ["touch *"] } }' },
    },
  );
  const sandbox = page.getByRole('status').filter({ hasText: 'No sandbox' });
  const trust = page.getByRole('status').filter({ hasText: 'ask for more rights' });
  await expect(sandbox).toContainText('set "sandbox.enabled" to true');
  await expect(trust.getByRole('listitem')).toHaveText('.cadre/settings.jsonc permissions.allow: ["touch *"]');
  await send('one');
  const approval = page.getByRole('region', { name: 'Approval needed' });
  await expect(approval).toContainText('There is no sandbox');
  await expectAccessible(page);
  await approval.getByRole('button', { name: 'Refuse' }).click();
  await expect(chat).toContainText('Ended one.');
  expect(file('made')).toBeUndefined();

  await sandbox.getByRole('button', { name: 'Dismiss' }).click();
  await trust.getByRole('button', { name: 'Trust this folder' }).click();
  await expect(trust).toBeHidden();
  await send('two');
  await expect(chat).toContainText('Ended two.');
  expect(file('made')).toBe('');

  await command('Permissions and trust');
  await expect(sandbox).toBeVisible();
  await page.getByRole('button', { name: 'Stop trusting' }).click();
  await page.keyboard.press('ControlOrMeta+1');
  await expect(trust).toBeVisible();
  await expect(sandbox).toBeHidden();
});

test(
  'under Suggest nothing changes until a proposal is applied, alone or with all the rest',
  { tag: '@long' },
  async ({ launch }) => {
    const { page, chat, send, command, file } = await launch(
      agents({
        *Raise() {
          yield call('read', { path: 'price.js' });
          yield call('edit', { path: 'price.js', old: '10', new: '12' });
          yield call('task', { agent: 'general', prompt: 'Note the change' });
          yield call('bash', { command: 'cp notes.md copy.md' });
          return 'Here is what I would do.';
        },
        *Note() {
          yield call('write', { path: 'notes.md', content: 'Dearer.\n' });
        },
      }),
      { files: { 'price.js': 'export const price = 10;\n' } },
    );
    await command('Autonomy: Suggest');
    await send('Raise the price');
    await expect(page.getByRole('region', { name: '3 proposals' })).toBeVisible();
    await expect(chat.getByRole('group', { name: 'Changes to price.js' })).toContainText('price = 12');
    expect([file('price.js'), file('notes.md')]).toEqual(['export const price = 10;\n', undefined]);

    await chat.getByRole('button', { name: 'Apply price.js' }).click();
    const rest = page.getByRole('region', { name: '2 proposals' });
    await expect(rest).toBeVisible();
    expect([file('price.js'), file('notes.md')]).toEqual(['export const price = 12;\n', undefined]);

    await command('Review proposals');
    await expect(rest).toContainText('$ cp notes.md copy.md');
    await expectAccessible(page);
    await rest.getByRole('button', { name: 'Apply all' }).click();
    await expect.poll(() => file('copy.md')).toBe('Dearer.\n');
    await expect(chat.getByText('Applied', { exact: true })).toHaveCount(2);
    await expect(page.getByRole('button', { name: 'Autonomy: Suggest' })).toBeVisible();
  },
);
