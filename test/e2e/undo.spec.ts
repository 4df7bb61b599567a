import { writeFiles } from '../support/folders.ts';
import { agents, call, inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

const MENU = 'tea 10\n\n\n\n\ncake 8\n';
const FILES = { 'menu.txt': MENU, 'hours.txt': '9 to 5\n', 'draft.txt': 'An idea.\n' };

const reprice = () =>
  agents({
    *Reprice() {
      yield call('read', { path: 'menu.txt' });
      yield call('edit', { path: 'menu.txt', old: '10', new: '12' });
      yield call('task', { agent: 'general', prompt: 'Extend the hours' });
      return 'Repriced.';
    },
    *Extend() {
      yield call('bash', { command: 'echo "8 to 6" > hours.txt; mv draft.txt news.txt' });
    },
  });

test("undo covers commands, keeps the user's edits, shows conflicts, and can be taken back", async ({ launch }) => {
  const { page, chat, send, file, workspace } = await launch(reprice(), { files: FILES });
  const folder = () => ['menu.txt', 'hours.txt', 'draft.txt', 'news.txt'].map(file);
  await send('Reprice the menu');
  await expect(chat).toContainText('4 files changed');
  writeFiles(workspace, { 'menu.txt': file('menu.txt').replace('cake', 'pie'), 'hours.txt': '7 to 7\n' });
  const before = folder();

  await chat.getByRole('button', { name: 'Undo…' }).click();
  const dialog = page.getByRole('dialog');
  const tick = (name) => dialog.getByRole('checkbox', { name });
  await expect(dialog).toContainText('Conflict: it has changed since.');
  await expect(dialog.getByRole('group', { name: 'Changes to hours.txt' })).toHaveText('1-7 to 71+9 to 5');
  await expect(tick('hours.txt')).not.toBeChecked();
  await expect(dialog.getByRole('button', { name: 'menu.txt Restore, keeping later edits' })).toBeVisible();
  await tick('news.txt').uncheck();
  await expectAccessible(page);
  expect(folder()).toEqual(before);
  await dialog.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(chat).toContainText('4 files changed · 2 undone');
  const undone = [MENU.replace('cake', 'pie'), '7 to 7\n', 'An idea.\n', 'An idea.\n'];
  expect(folder()).toEqual(undone);

  await page.keyboard.press('ControlOrMeta+u');
  await expect(dialog).toContainText('Your own edits are kept');
  await tick('hours.txt').check();
  await expect(dialog).toContainText('that you ticked will go');
  await dialog.getByRole('button', { name: 'Undo', exact: true }).click();
  await expect(chat).toContainText('4 files changed · Undone');
  expect(folder()).toEqual([undone[0], '9 to 5\n', 'An idea.\n', undefined]);

  await page.getByRole('button', { name: 'Redo…' }).click();
  await dialog.getByRole('button', { name: 'Redo' }).click();
  await expect(chat).toContainText('2 undone');
  expect(folder()).toEqual(undone);
});

test('the Changes panel lists by file and by agent, and reverts one file', { tag: '@long' }, async ({ launch }) => {
  const { page, chat, panel, send, file } = await launch(reprice(), { files: FILES });
  await send('Reprice the menu');
  await chat.getByRole('button', { name: 'Review' }).click();
  await expect(panel.getByRole('heading')).toHaveText(['4 files changed+3−3']);
  await expect(panel.getByRole('group', { name: 'Changes to hours.txt' })).toHaveText('1-9 to 51+8 to 6');
  await expect(panel.getByRole('button', { name: /^Deleted draft\.txt/ })).toBeVisible();
  await expectAccessible(page);

  await panel.getByRole('radio', { name: 'By agent' }).click();
  await expect(panel.getByRole('heading')).toHaveText([/^general-13 files/, /^default1 file/]);
  await panel.getByRole('button', { name: 'Revert hours.txt…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revert' }).click();
  await expect(panel.getByRole('button', { name: 'Changed hours.txt Undone' })).toBeVisible();
  await expect(panel.getByRole('tab', { name: 'Changes 3' })).toBeVisible();
  expect([file('hours.txt'), file('menu.txt')]).toEqual(['9 to 5\n', MENU.replace('10', '12')]);
  await expectAccessible(page);
});

test(
  'turns leave the conversation, with or without their files, and come back',
  { tag: '@long' },
  async ({ launch }) => {
    const write = (path) => call('write', { path, content: 'x' });
    const { page, chat, composer, send, command, file, model } = await launch(
      inOrder('Hello.', write('a.txt'), 'Wrote A.', write('b.txt'), 'Wrote B.', 'Fresh start.'),
    );
    const dialog = page.getByRole('dialog');
    const confirm = (name) => dialog.getByRole('button', { name, exact: true }).click();
    for (const [asked, reply] of [
      ['Greet me', 'Hello.'],
      ['Make A', 'Wrote A.'],
      ['Make B', 'Wrote B.'],
    ]) {
      await send(asked);
      await expect(chat).toContainText(reply);
      await expect(page.getByRole('button', { name: 'Stop all agents' })).toBeHidden();
    }

    await chat.getByRole('button', { name: 'Go back to before this message…' }).nth(1).click();
    await expect(dialog).toContainText('These 2 turns, from this one on, leave the conversation.');
    await confirm('Undo');
    await expect(chat).not.toContainText('Make A');
    await expect(composer).toHaveValue('Make A');
    expect([file('a.txt'), file('b.txt')]).toEqual([undefined, undefined]);

    await command('Take back the last undo…');
    await confirm('Redo');
    await expect(chat).toContainText('Wrote B.');
    await expect(composer).toHaveValue('');
    expect([file('a.txt'), file('b.txt')]).toEqual(['x', 'x']);

    await command('Undo a turn…');
    await dialog.getByRole('combobox', { name: 'Turn' }).selectOption('3. Make B');
    await dialog.getByRole('radio', { name: 'Conversation' }).click();
    await expect(dialog).toContainText('No file changes. This turn leaves the conversation.');
    await confirm('Undo');
    await expect(composer).toHaveValue('Make B');
    await send('Something else');
    await expect(chat).toContainText('Fresh start.');
    expect(file('b.txt')).toBe('x');
    expect(model.requests.at(-1).raw).toContain('Make A');
    expect(model.requests.at(-1).raw).not.toContain('Make B');
  },
);
