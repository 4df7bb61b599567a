import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/folders.ts';
import { expect, expectAccessible, test } from './app.ts';

test(
  'a chat becomes a regression task, profiles are compared and switched, and a change is rolled back',
  { tag: '@long' },
  async ({ launch }) => {
    const { page, chat, send, command, home, model, workspace } = await launch(() => 'All is well.', {
      files: { 'notes.txt': 'one' },
      settings: { limits: { steps: 7 } },
    });
    const button = (name, within = page) => within.getByRole('button', { name, exact: true });
    const dialog = page.getByRole('dialog');
    await command('Single agent: turn on');
    await expect(page.getByText('Single agent is on')).toBeVisible();
    await send('Look at the notes');
    await expect(chat).toContainText('All is well.');
    expect(model.requests[0].raw).toContain('Subagents are switched off');

    await page.getByRole('button', { name: /Actions for/ }).click();
    await page.getByRole('menuitem', { name: 'Save as a regression task' }).click();
    await expect(dialog.getByLabel('Job', { exact: true })).toHaveValue('Look at the notes');
    await dialog.getByLabel('Name').fill('notes');
    await dialog.getByLabel('Check').fill('grep one notes.txt');
    await page.keyboard.press('Enter');
    const tests = page.getByRole('list', { name: 'Regression tasks' });
    await button('Record baselines').click();
    await expect(tests).toContainText('Recorded as the baseline', { timeout: 30_000 });
    writeFiles(workspace, { 'notes.txt': 'two' });
    await button('Run all').click();
    await expect(tests).toContainText(/Regression: no longer passes.*changed since the baseline, in notes.txt/, {
      timeout: 30_000,
    });

    await button('New profile').click();
    await dialog.getByLabel('Name').fill('bare');
    await dialog.getByRole('checkbox').uncheck();
    await button('Create').click();
    await button('Compare bare').click();
    await expect(dialog).toContainText('singleAgent');
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await expectAccessible(page);
    await button('Use bare').click();
    await button('Use default').click();
    await expect(button('Use bare')).toBeVisible();

    const settings = () => readFileSync(join(home, 'settings.jsonc'), 'utf8');
    writeFiles(home, { 'settings.jsonc': `// by hand\n${settings()}` });
    const history = page.getByRole('list', { name: 'History' });
    await button('Roll back', history).click();
    await expect(dialog).toContainText(/Changed outside Cadre.*by hand/);
    await button('Roll back anyway').click();
    await expect(history.getByRole('listitem')).toHaveCount(2);
    expect(settings()).toBe('{"limits":{"steps":7}}');
    await button('Roll back', history).first().click();
    await expect.poll(settings).toContain('by hand');
  },
);
