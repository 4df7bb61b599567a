import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test('a missing folder gets its sentence, and a second launch hands over its folder', async ({ launch }) => {
  const { page, composer, root, workspace, launchAgain, send } = await launch(inOrder('Hi.'), {
    folder: (made) => join(made.root, 'gone'),
  });
  await expect(page.getByRole('alert')).toContainText(`The folder ${join(root, 'gone')} does not exist`);
  await expect(page.getByRole('button', { name: 'Open folder…' })).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss' }).click();

  await launchAgain(workspace);
  await expect(page.getByRole('button', { name: 'Folder: shop' })).toBeVisible();
  rmSync(workspace, { recursive: true });
  await send('Still there?');
  await expect(page.getByRole('alert')).toContainText(`The folder ${workspace} does not exist`);
  await expect(composer).toHaveValue('Still there?');
});

test(
  'a broken agent file is reported, and hides neither the other agents nor the chat',
  { tag: '@long' },
  async ({ launch }) => {
    const files = {
      '.cadre/agents/broken.md': '---\nname: [broken\n---\n',
      '.cadre/agents/tester.md': '---\nname: tester\ndescription: Writes tests.\ntools: [read, teleport]\n---\nTest.',
    };
    const { page, chat, send } = await launch(inOrder('Hi.'), { files });
    const skipped = page.getByText(/broken\.md was skipped because of line/);
    await expect(skipped).toBeVisible();
    await send('Hello');
    await expect(chat).toContainText('Hi.');

    await page.getByRole('button', { name: 'Agents', exact: true }).click();
    await page.getByRole('option', { name: /^tester/ }).click();
    await expect(page.getByRole('group', { name: 'Tools' })).toContainText('“teleport” is not a tool');
    await page.getByRole('option', { name: /broken.*Cannot be read/ }).click();
    await expect(skipped).toBeVisible();
    await expectAccessible(page);
  },
);

test('a broken settings file is reported and left alone, and once mended the chat works', async ({ launch }) => {
  const { page, chat, composer, home, send } = await launch(inOrder('Hi.'), {
    homeFiles: { 'settings.jsonc': '{\n  "theme": ,\n}' },
  });
  const banner = page.getByRole('status').filter({ hasText: 'settings.jsonc has a mistake on line 2' });
  await expect(banner).toBeVisible();
  await send('Hello');
  await expect(page.getByRole('alert')).toContainText('has a mistake on line 2');
  await page.keyboard.press('ControlOrMeta+,');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await page.getByRole('button', { name: 'Dismiss' }).click();
  expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toContain('"theme": ,');

  rmSync(join(home, 'settings.jsonc'));
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect(banner).toBeHidden();
  expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toContain('"dark"');
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+1');
  await composer.press('Enter');
  await expect(chat).toContainText('Hi.');
});
