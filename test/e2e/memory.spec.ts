import { call, inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test('a fact is learned, corrected, pinned, recalled and forgotten', async ({ launch }) => {
  const { page, chat, send, model } = await launch(
    inOrder(call('memory', { fact: 'Deploying needs the VPN.' }), 'Noted.', 'Fine.'),
  );
  const fact = page.getByRole('listitem').filter({ hasText: /^Deploying needs/ });
  const showMemory = () => page.keyboard.press('ControlOrMeta+6');
  await send('Learn how we release');
  await expect(chat).toContainText('Noted.');

  await showMemory();
  await page.getByRole('searchbox').fill('vpn');
  await expect(page.getByRole('main').getByRole('listitem')).toHaveCount(1);
  await fact.getByRole('button', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Fact' }).fill('Deploying needs the office VPN.');
  await page.getByRole('button', { name: 'Save' }).click();
  await fact.getByRole('button', { name: /^Pin/ }).click();
  await expect(fact).toContainText(/office VPN.*Pinned/);
  await expectAccessible(page);

  await page.keyboard.press('ControlOrMeta+n');
  await send('Hello');
  await chat.getByRole('button', { name: /Recalled/ }).click();
  await expect(chat).toContainText(/office VPN.*Fine\./);
  expect(model.requests.at(-1).task).toContain('office VPN');

  await showMemory();
  await fact.getByRole('button', { name: 'Forget' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([/Hello/, /Learn how we release/]);
});
