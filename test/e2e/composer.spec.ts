import { readFileSync } from 'node:fs';
import { resourcePath } from '../../agents/paths.ts';
import { call, inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test('Enter sends, but not with Shift or while an input method composes', async ({ launch }) => {
  const { page, chat, composer, model } = await launch(inOrder('好的'));
  await composer.pressSequentially('one');
  await composer.press('Shift+Enter');
  const devtools = await page.context().newCDPSession(page);
  const enter = (code) =>
    devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: code });
  await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  await enter(13);
  await devtools.send('Input.insertText', { text: '你好' });
  // Some input methods end the composition first, and mark the key with 229.
  await enter(229);
  await expect(composer).toHaveValue('one\n你好');

  await composer.press('Enter');
  await expect(chat).toContainText('好的');
  await expect(composer).toHaveValue('');
  await expect(composer).toBeFocused();
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].task).toContain('one\n你好');
});

test('@ completes a path with spaces, and the file reaches the model', async ({ launch }) => {
  const files = { 'docs/release notes.md': 'Version nine is out.', 'readme.md': 'Unrelated.' };
  const { page, chat, composer, model } = await launch(inOrder('Read.'), { files });
  await composer.pressSequentially('See @notes');
  await expect(page.getByRole('option')).toHaveText(['docs/release notes.md']);
  await composer.press('Enter');
  await composer.pressSequentially('please');
  await expect(composer).toHaveValue('See @"docs/release notes.md" please');
  await composer.press('Enter');
  await expect(chat).toContainText('Read.');
  expect(model.requests[0].task).toContain('Version nine is out.');
});

test(
  'a chat keeps subagents switched off, and a message goes to a team with its inputs',
  { tag: '@long' },
  async ({ launch }) => {
    const team =
      'name: ship\ninputs: {version: {}}\nsteps:\n  - {id: a, agent: general, prompt: "Tag {{inputs.version}}"}\n';
    const { page, chat, model, send } = await launch(
      inOrder(call('task', { agent: 'general', prompt: 'Help' }), 'Alone.', 'Tagged.'),
      { files: { '.cadre/teams/ship.yaml': team } },
    );
    const noSubagents = page.getByRole('switch', { name: 'No subagents' });
    await noSubagents.click();
    await send('Do it');
    await expect(chat).toContainText('Alone.');
    expect(model.requests[1].result).toMatch(/subagents/i);
    await expect(noSubagents).toBeChecked();
    await page.keyboard.press('ControlOrMeta+n');
    await expect(noSubagents).not.toBeChecked();

    await page.getByRole('button', { name: 'Send to a team' }).click();
    await page.getByRole('menuitemradio', { name: /^ship/ }).click();
    await send('Release');
    await expect(page.getByRole('alert')).toContainText('The team needs version');
    await page.getByRole('textbox', { name: 'version' }).fill('1.2');
    await page.getByRole('button', { name: 'Send', exact: true }).click();
    await expect.poll(() => model.requests[2]?.task).toContain('Tag 1.2');
    await expect(page.getByRole('group', { name: 'To the team ship' })).toBeHidden();
  },
);

test('pasted and dropped images are sent, and a draft that fails is kept', { tag: '@long' }, async ({ launch }) => {
  const { page, chat, composer, model, send } = await launch(inOrder('Two icons.'));
  const icon = [...readFileSync(resourcePath('icons', 'icon.png'))];
  const give = (how, bytes, type) =>
    composer.evaluate(
      (box, [how, bytes, type]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], 'file', { type }));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        box.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
      },
      [how, bytes, type],
    );

  await give('drop', [1], 'application/zip');
  await expect(page.getByRole('alert')).toContainText('use a PNG');
  await give('paste', icon, 'image/png');
  await give('drop', icon, 'image/png');
  await give('paste', [1, 2, 3], 'image/png');
  await expect(page.getByRole('alert')).toBeHidden();
  await send('What are these?');
  await expect(page.getByRole('alert')).toContainText('An image could not be read');
  await expect(composer).toHaveValue('What are these?');

  await page.getByRole('button', { name: 'Remove image 3' }).click();
  await composer.press('Enter');
  await expect(chat).toContainText('Two icons.');
  expect(model.requests[0].images).toHaveLength(2);
  await expect(chat.getByRole('img', { name: 'Image 2' })).toHaveJSProperty('naturalWidth', 512);
});

test(
  '/ completes a skill, and the meter shows what it costs and where it is from',
  { tag: '@long' },
  async ({ launch }) => {
    const files = {
      'AGENTS.md': 'Be brief.\n'.repeat(201),
      '.claude/skills/release/SKILL.md': '---\ndescription: Cuts a release\nargument-hint: version\n---\nTag $1.',
    };
    const { page, chat, composer, model } = await launch(inOrder('Tagged.'), {
      files,
      env: { CADRE_CONTEXT_WINDOW: '20000' },
    });
    await composer.pressSequentially('/rel');
    await expect(page.getByRole('option')).toHaveText(['/releaseversionCuts a release']);
    await composer.press('Enter');
    await composer.pressSequentially('2.1');
    await composer.press('Enter');
    await expect(chat).toContainText('Tagged.');
    expect(model.requests[0].task).toContain('Tag 2.1.');

    await page.getByRole('button', { name: /^Context \d+%/ }).click();
    const dialog = page.getByRole('dialog', { name: 'Context' });
    await expect(dialog).toContainText('of 20,000 tokens');
    await expect(dialog.getByRole('row', { name: /^AGENTS.md/ })).toContainText(/\d{3}/);
    await expect(dialog).toContainText('AGENTS.md has 201 lines');
    await expect(dialog).toContainText('.claude/skills/release/SKILL.md');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  },
);

test(
  'a dropped file is mentioned, a dropped folder is opened, and the window opens as it was left',
  { tag: '@long' },
  async ({ launch }) => {
    const first = await launch(inOrder('Unused.'), { files: { 'my notes.txt': 'Notes' } });
    const { app, page, composer, workspace, user } = first;
    await composer.fill('Read');
    const devTools = await page.context().newCDPSession(page);
    async function drop(...files) {
      for (const type of ['dragEnter', 'dragOver', 'drop'])
        await devTools.send('Input.dispatchDragEvent', {
          type,
          x: 600,
          y: 200,
          data: { items: [], files, dragOperationsMask: 1 },
        });
    }
    await drop(`${workspace}/my notes.txt`, resourcePath('agents', 'plan.md'));
    await expect(composer).toHaveValue('Read @"my notes.txt" ');
    await expect(page.getByRole('alert')).toContainText('“plan.md” is outside the open folder');
    await drop(user);
    await expect(page).toHaveTitle('user – Cadre');

    const sizeIn = (each) => each.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(950, 640));
    await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThanOrEqual(950);
    const left = await sizeIn(app);
    const second = await first.restart();
    await expect.poll(() => sizeIn(second.app)).toEqual(left);
  },
);
