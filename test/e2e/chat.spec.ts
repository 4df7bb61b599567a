import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call, httpError, inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test('a reply streams as Markdown, and leaving and coming back repeats none of it', async ({ launch }) => {
  const hold = Promise.withResolvers();
  // A small grammar: Shiki leaves a line plain after half a second, which compiling JavaScript's can take on a busy machine.
  const text = '## Totals\n\nThey are **summed** here:\n\n```lua\nlocal total = 1\n```';
  const { page, app, chat, composer, send } = await launch(
    inOrder({ reasoning: 'First look.\nThen add.', text, hold: hold.promise }),
  );
  await expect(composer).toBeFocused();
  await expectAccessible(page);
  await send('How are totals made?');
  await expect(chat.getByRole('heading', { name: 'Totals' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Stop all agents' })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+n');
  await expect(chat).toBeHidden();
  await page.getByRole('button', { name: 'Working How are totals made?' }).click();
  await expect(chat.locator('strong')).toHaveText(['summed']);
  hold.resolve();
  await expect(page.getByText(/tokens · price unknown/)).toBeVisible();
  await expect(chat.locator('strong')).toHaveText(['summed']);

  await expect(chat.locator('pre span').first()).toHaveText('local');
  await chat.getByRole('button', { name: 'Copy' }).first().click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('local total = 1');
  await expect(chat).not.toContainText('Then add.');
  await chat.getByRole('button', { name: /Reasoning/ }).click();
  await expect(chat).toContainText('Then add.');
});

test('tool calls show their diff, live output, plan and cost', async ({ launch }) => {
  const { page, chat, panel, send, workspace } = await launch(
    inOrder(
      call('todo', { items: [{ text: 'Raise the price', status: 'doing' }] }),
      call('read', { path: 'price.js' }),
      call('edit', { path: 'price.js', old: '10', new: '12' }),
      call('bash', { command: 'echo step $((1+1)); until [ -e go ]; do sleep 0.05; done; exit 3' }),
      { text: 'Raised.', usage: { output: 1_000_000 } },
    ),
    {
      files: { 'price.js': 'export const price = 10;\n' },
      settings: { prices: { scripted: { input: 0, output: 2 } } },
    },
  );
  await send('Raise it');
  const diff = { name: 'Changes to price.js' };
  await expect(chat.getByRole('group', diff)).toHaveText('1-export const price = 10;1+export const price = 12;');
  await expect(page.getByRole('button', { name: 'Plan Raise the price 0 of 1 done' })).toBeVisible();
  await expect(chat).toContainText('step 2');
  writeFileSync(join(workspace, 'go'), '');
  await expect(chat.getByText('exit 3', { exact: true })).toBeVisible();
  await expect(page.getByText('1M tokens · $2.00')).toBeVisible();

  await page.getByRole('button', { name: /^Changes \d/ }).click();
  await expect(panel.getByRole('group', diff)).toContainText('price = 12');
  await expectAccessible(page);
});

test('a retry is announced, and a failed turn can be tried again', { tag: '@long' }, async ({ launch }) => {
  const second = Promise.withResolvers();
  const { page, chat, send } = await launch(
    inOrder(httpError(503, {}, { 'retry-after-ms': '1' }), second.promise, 'Here now.'),
  );
  await send('Hello');
  await expect(chat.getByRole('status')).toContainText('Retry 1');
  second.resolve(httpError(401));
  await expect(chat.getByRole('alert')).toContainText('refused the API key');
  await expect(chat.getByRole('button', { name: 'Open Settings' })).toBeVisible();
  await expectAccessible(page);
  await chat.getByRole('button', { name: 'Retry' }).click();
  await expect(chat).toContainText('Here now.');
  await expect(chat.getByRole('button', { name: 'Retry' })).toBeHidden();
});

test('chats are renamed, found from the palette and deleted', { tag: '@long' }, async ({ launch }) => {
  const { page, chat, send, workspace } = await launch(
    inOrder(call('write', { path: 'kept.txt', content: 'x' }), 'Written.'),
  );
  const list = page.getByRole('navigation', { name: 'Chats' });
  await send('Write it');
  await expect(chat).toContainText('Written.');
  await list.getByRole('button', { name: 'Actions for Write it' }).click();
  await page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(list.getByRole('textbox', { name: 'Chat name' })).toBeFocused();
  await page.keyboard.type('Ledger');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Ledger');

  await page.keyboard.press('ControlOrMeta+n');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('combobox')).toBeFocused();
  await page.keyboard.type('ledg');
  await expect(page.getByRole('option')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect(chat).toContainText('Written.');

  await list.getByRole('button', { name: 'Actions for Ledger' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(list.getByRole('listitem')).toHaveCount(0);
  await expect(chat).toBeHidden();
  expect(existsSync(join(workspace, 'kept.txt'))).toBe(true);
});

test(
  'a long transcript mounts few rows, and follows the end only until the user scrolls up',
  { tag: '@long' },
  async ({ launch }) => {
    const more = Promise.withResolvers();
    const { page, chat, send } = await launch(
      agents({
        async *Count() {
          for (let step = 1; step <= 150; step++) {
            if (step === 141) await more.promise;
            yield { text: `Line ${step}.`, ...call('grep', { pattern: `p${step}` }) };
          }
          return { text: 'The end.', usage: { output: 9_000_000 } };
        },
      }),
      { settings: { limits: { steps: 200 } } },
    );
    await send('Count');
    await expect(chat.getByText('Line 140.')).toBeInViewport();
    expect(await chat.getByText(/^Line \d+\.$/).count()).toBeLessThan(50);

    await chat.hover();
    await page.mouse.wheel(0, -100_000);
    await expect(chat.getByText('Line 1.')).toBeInViewport();
    more.resolve();
    await expect(page.getByText(/M tokens/)).toBeVisible();
    await expect(chat.getByText('Line 1.')).toBeInViewport();
    await page.getByRole('button', { name: 'Jump to latest' }).click();
    await expect(chat.getByText('The end.')).toBeInViewport();
  },
);

test(
  'a check command holds the turn open until it passes, and each ending says how it was checked',
  { tag: '@long' },
  async ({ launch }) => {
    const write = (content) => call('write', { path: 'price.txt', content });
    const { page, chat, composer, send, command } = await launch(
      inOrder(
        write('10'),
        'Set.',
        write('11'),
        'Raised.',
        write('12'),
        'Raised again.',
        write('13'),
        call('bash', { command: 'sh -c "cmp price.txt missing.txt; ./run-tests"' }),
        'It fails.',
      ),
    );
    await send('Set a price');
    await expect(chat).toContainText('Not checked1 file changed');

    await command('Set a check command');
    await expect(page.getByRole('textbox', { name: 'Done only when this passes' })).toBeFocused();
    await page.keyboard.type('grep 12 price.txt');
    await page.keyboard.press('Enter');
    await expect(composer).toBeFocused();
    await send('Raise it');
    await expect(chat.getByText('Checked', { exact: true })).toBeVisible();
    await expect(chat.getByRole('button', { name: /^Check grep 12/ })).toHaveText([/exit 1/, /exit 0/]);
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Remove the check' }).click();
    await send('Once more');
    await expect(chat).toContainText('Check failed1 file changed');
  },
);

test('a compaction is shown with its summary, and the older rows stay', { tag: '@long' }, async ({ launch }) => {
  let steps = 0;
  const { chat, send } = await launch(
    ({ tools }) => {
      if (tools.length === 0) return 'Nothing found so far.';
      return ++steps <= 4 ? call('grep', { pattern: `needle${steps}` }) : 'No needle.';
    },
    {
      files: {
        '.cadre/agents/default.md': '---\ndescription: Brief.\ntools: [grep]\nsummaryWindowSize: 8\n---\nWork.',
      },
    },
  );
  await send('Search');
  await expect(chat).toContainText('No needle.');
  await chat.getByRole('button', { name: /^Summarised/ }).click();
  await expect(chat).toContainText('Nothing found so far.');
  await expect(chat.getByRole('button', { name: /^Search needle/ })).toHaveCount(4);
});
