import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call, httpError, inOrder } from '../support/model.ts';
import { isRunning } from '../support/processes.ts';
import { expect, expectAccessible, test } from './app.ts';

test('a reply streams as Markdown, and leaving and coming back repeats none of it', async ({ launch }) => {
  const hold = Promise.withResolvers();
  const text = '## Totals\n\nThey are **summed** here:\n\n```js\nconst total = 1;\n```';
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

  await expect(chat.locator('pre span').first()).toHaveText('const');
  await chat.getByRole('button', { name: 'Copy' }).first().click();
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('const total = 1;');
  await expect(chat).not.toContainText('Then add.');
  await chat.getByRole('button', { name: /Reasoning/ }).click();
  await expect(chat).toContainText('Then add.');
});

test('tool calls show their diff, live output, plan and cost, and a server can be stopped', async ({ launch }) => {
  const { page, chat, panel, send, workspace } = await launch(
    inOrder(
      call('todo', { items: [{ text: 'Raise the price', status: 'doing' }] }),
      call('read', { path: 'price.js' }),
      call('edit', { path: 'price.js', old: '10', new: '12' }),
      call('bash', { command: 'echo step $((1+1)); until [ -e go ]; do sleep 0.05; done; exit 3' }),
      call('bash', { command: 'echo $$ > pid; exec sleep 600', background: true }),
      { text: 'Raised.', usage: { output: 1_000_000 } },
    ),
    {
      files: { 'price.js': 'export const price = 10;\n' },
      settings: { prices: { scripted: { input: 0, output: 2 } } },
    },
  );
  await page.getByRole('button', { name: 'Autonomy: Ask' }).click();
  await page.getByRole('menuitemradio', { name: /^Auto/ }).click();
  await send('Raise it');
  const diff = { name: 'Changes to price.js' };
  await expect(chat.getByRole('group', diff)).toHaveText('1-export const price = 10;1+export const price = 12;');
  await expect(page.getByRole('button', { name: 'Plan Raise the price 0 of 1 done' })).toBeVisible();
  await expect(chat).toContainText('step 2');
  writeFileSync(join(workspace, 'go'), '');
  await expect(chat.getByText('exit 3', { exact: true })).toBeVisible();
  await expect(page.getByText('1M tokens · $2.00')).toBeVisible();

  await page.getByRole('button', { name: 'Changes 1' }).click();
  await expect(panel.getByRole('group', diff)).toContainText('price = 12');
  await expectAccessible(page);
  await panel.getByRole('tab', { name: 'Processes' }).click();
  const pid = Number(readFileSync(join(workspace, 'pid'), 'utf8'));
  await panel.getByRole('button', { name: /^Stop echo/ }).click();
  await expect(panel).toContainText('Commands left running');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('a retry is announced, and a failed turn can be tried again', async ({ launch }) => {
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

test('SIGTERM ends running commands, and the chat and its draft go on after a restart', async ({ launch }) => {
  const first = await launch(
    inOrder(call('bash', { command: 'echo $$ > pid; echo up $((1+1)); exec sleep 600' }), 'Resumed.', 'Again.'),
    {
      settings: { autonomy: 'auto' },
    },
  );
  await first.send('Remember teal');
  await expect(first.chat).toContainText('up 2');
  await first.composer.fill('And then?');
  const pid = Number(readFileSync(join(first.workspace, 'pid'), 'utf8'));
  const closed = first.app.waitForEvent('close');
  first.app.process().kill('SIGTERM');
  await closed;
  await expect.poll(() => isRunning(pid)).toBe(false);

  const { page, chat, composer, model } = await first.restart();
  await page.getByRole('button', { name: 'Stopped Remember teal' }).click();
  await chat.getByRole('button', { name: 'Resume' }).click();
  await expect(chat).toContainText('Resumed.');
  await expect(composer).toHaveValue('And then?');
  await composer.press('Enter');
  await expect(chat).toContainText('Again.');
  expect(model.requests.at(-1).task).toContain('Remember teal');
});

test('chats are renamed, found from the palette and deleted', async ({ launch }) => {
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

test('a long transcript mounts few rows, and follows the end only until the user scrolls up', async ({ launch }) => {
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
});
