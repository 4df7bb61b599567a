import { createServer } from 'node:http';
import { once } from 'node:events';
import { call, inOrder } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

test(
  'a password is asked for, a chat is saved as a check, and a login is saved and removed',
  { tag: '@long' },
  async ({ launch }) => {
    await using site = createServer((_, response) =>
      response.setHeader('set-cookie', 'session=1').end('<script>fetch("/in")</script>'),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const signedIn = new Promise((resolve) => site.on('request', ({ url }) => url === '/in' && resolve()));
    const { page, chat, send, command } = await launch(
      inOrder(
        call('browser', { action: 'open', url: 'form.html' }),
        call('browser', { action: 'type', label: 'Word', text: 'c0rrect-horse', expect: 'Strong' }),
        'It works.',
      ),
      {
        env: { CADRE_HEADLESS: '1' },
        files: { 'form.html': `<input aria-label=Word type=password oninput="this.after('Strong')">` },
        homeFiles: { 'agents/default.md': '---\ndescription: Looks.\ntools: [browser]\n---\nLook.' },
      },
    );
    await send('Try the form');
    const approval = page.getByRole('region', { name: 'Approval needed' });
    await expect(approval).toContainText('wants to use a password field', { timeout: 30_000 });
    await expect(approval).not.toContainText('horse');
    await approval.getByRole('button', { name: 'Always here' }).click();
    await expect(chat).toContainText('It works.');

    await page.getByRole('button', { name: /Actions for/ }).click();
    await page.getByRole('menuitem', { name: 'Save as a check' }).click();
    await page.getByLabel('Name of the check').fill('form');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toContainText(/form\.yaml.*CADRE_CHECK_PASSWORD/);
    await page.keyboard.press('Escape');

    await command('Settings');
    await expect(page.getByRole('list', { name: 'Always allowed' })).toContainText('Passwordslocalhost');
    await page.getByLabel('Login name').fill('work');
    await page.getByLabel('Address to sign in at').fill(`127.0.0.1:${site.address().port}`);
    await page.keyboard.press('Enter');
    await signedIn;
    await page.getByRole('button', { name: 'I have signed in' }).click();
    const logins = page.getByRole('list', { name: 'Saved logins' });
    await expect(logins).toContainText('work127.0.0.1');
    await expectAccessible(page);
    await logins.getByRole('button', { name: 'Remove work' }).click();
    await expect(logins).toBeHidden();
  },
);
