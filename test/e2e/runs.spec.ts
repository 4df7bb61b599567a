import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call, httpError } from '../support/model.ts';
import { filesWith } from '../support/records.ts';
import { expect, expectAccessible, test } from './app.ts';

test('a run is found, stepped through, charted, exported and deleted', async ({ launch }) => {
  const { app, page, chat, panel, send, model, root, home } = await launch(
    agents({
      *Repair() {
        yield httpError(503, {}, { 'retry-after-ms': '1' });
        yield call('read', { path: '.env' });
        return '登录页面已修复 <b>flamingo</b>';
      },
      Greet: () => 'Hello there.',
    }),
    { files: { '.env': 'API_TOKEN=abc123def456' } },
  );
  const press = (key) => page.keyboard.press(key);
  const rows = page.getByRole('listbox').getByRole('option');
  await page.getByRole('button', { name: /^Runs/ }).click();
  await page.getByRole('button', { name: 'New chat' }).click();
  await send('Repair the page');
  await expect(chat).toContainText('flamingo');
  await press('ControlOrMeta+n');
  await send('Greet me');
  await expect(chat).toContainText('Hello there.');

  await press('ControlOrMeta+5');
  await expect(rows).toHaveText([/Greet me.*unknown/, /Repair the page/]);
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'Charts' }).click();
  await expect(page.getByRole('table', { name: 'By agent' })).toContainText(/default.*unknown100%/);
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'List' }).click();

  await page.getByRole('searchbox').fill('登录');
  await expect(rows).toHaveCount(1);
  await press('Enter');
  await expect(panel).toContainText('<b>flamingo</b>');
  await press('ArrowRight');
  await expect(panel).toContainText('Attempts that failed');
  await press('ArrowDown');
  await expect(panel).toContainText('abc123def456');
  await press('End');
  await panel.getByRole('radio', { name: 'JSON' }).click();
  await expect(panel.locator('pre').last()).toHaveText(JSON.stringify(model.requests[2].body, undefined, 2));
  await expectAccessible(page);

  const filePath = join(root, 'run.jsonl');
  await app.evaluate(({ dialog }, chosen) => void (dialog.showSaveDialog = async () => chosen), { filePath });
  await page.getByRole('button', { name: 'Export' }).click();
  await expect(page.getByText('Saved to')).toBeVisible();
  expect(readFileSync(filePath, 'utf8')).toContain('API_TOKEN=[hidden]');
  await page.getByRole('button', { name: 'Open as chat' }).click();
  await expect(chat).toContainText('flamingo');

  await press('ControlOrMeta+5');
  await page.getByRole('button', { name: 'Back to the runs' }).click();
  await page.getByRole('button', { name: 'Retention' }).click();
  await page.getByLabel('Most runs to keep').fill('1');
  await page.getByRole('button', { name: 'Save and delete 1 run' }).click();
  await expect(page.getByText('No run matches')).toBeVisible();
  expect(filesWith(home, 'flamingo')).toEqual([]);

  await page.getByRole('searchbox').fill('');
  await rows.click();
  await page.getByRole('button', { name: 'Delete the run' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'No runs yet' })).toBeVisible();
});
