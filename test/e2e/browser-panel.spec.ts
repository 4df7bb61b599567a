import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agents, call } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

const SIGN_IN = `<!doctype html><meta charset="utf-8"><title>Sign in</title>
<body style="height:3000px;font:32px sans-serif" onscroll="moved.textContent='Scrolled'">
<h1 id="greeting">Who are you?</h1><p id="moved"></p>
<input id="who" aria-label="Name" style="position:fixed;left:40%;top:40%;width:20%;height:20%;font:inherit"
  onkeydown="if (event.key === 'Enter') greeting.textContent = 'Hello ' + who.value + ', ' + prompt('Which room?', '1')">`;

test('the person takes a page over and hands it back, and the proof says so', { tag: '@long' }, async ({ launch }) => {
  const held = Promise.withResolvers();
  const { app, page, panel, chat, send, command, model, root, restart } = await launch(
    agents({
      async *'Sign in'() {
        yield call('browser', { action: 'open', url: 'index.html' });
        await held.promise;
        yield call('browser', { action: 'wait', expect: 'Hello Ada 世界, 42' });
        yield call('browser', { action: 'screenshot', role: 'textbox' });
        return 'All 99 tests pass.';
      },
    }),
    {
      files: { 'index.html': SIGN_IN },
      homeFiles: { 'agents/default.md': '---\ntools: [browser]\nbrowser: type\n---\nWork.' },
    },
  );
  await command('Show the proof');
  await expect(panel).toContainText('with exit codes and screenshots');
  await command('Show the browser');
  await expect(panel).toContainText('When an agent opens a page');
  await send('Sign in');
  const picture = panel.getByRole('img', { name: 'The agent’s page' });
  await expect(picture).toHaveAttribute('src', /^blob:/, { timeout: 30_000 });
  await expect(panel).toContainText('index.html');

  await command('Take over or hand back the page');
  const controls = panel.getByRole('textbox', { name: 'Mouse and keys for the page' });
  await expect(controls).toBeFocused();
  held.resolve();
  await expect(panel).toContainText('Waiting for the page');
  const before = await picture.getAttribute('src');
  await controls.click();
  await page.keyboard.type('Adx');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('a ');
  const inputMethod = await page.context().newCDPSession(page);
  await inputMethod.send('Input.imeSetComposition', { text: 'shijie', selectionStart: 6, selectionEnd: 6 });
  await inputMethod.send('Input.insertText', { text: '世界' });
  await page.mouse.wheel(0, 40);
  await expect(picture).not.toHaveAttribute('src', before);
  await page.keyboard.press('Enter');
  const question = panel.getByRole('form', { name: 'The page asks' });
  await expect(question).toContainText('Which room?');
  await expectAccessible(page);
  await question.getByRole('textbox').fill('42');
  await page.keyboard.press('Enter');
  await expect(question).toBeHidden();

  await page.keyboard.press('ControlOrMeta+j');
  await expect(page.getByText('You have taken over the page of default')).toBeVisible();
  await command('Show the proof');
  expect(model.requests).toHaveLength(2);
  await page.getByRole('button', { name: 'Hand back' }).click();
  await expect(chat).toContainText('All 99 tests pass.');
  expect(model.requests[2].result).toMatch(
    /^The user took this page over and used it[^]*Hello Ada 世界, 42[^]*Scrolled/,
  );
  await expect(chat.getByRole('img', { name: 'Image 1' })).toBeVisible();

  await expect(panel).toContainText('Shows “Hello Ada 世界, 42”');
  await expect(panel).toContainText('A person took over a page');
  await expect(panel.getByRole('img', { name: /^Image/ })).toHaveCount(2);
  await expect(panel).not.toContainText('99 tests');
  await expectAccessible(page);
  const filePath = join(root, 'proof.html');
  await app.evaluate(({ dialog }, chosen) => void (dialog.showSaveDialog = async () => chosen), { filePath });
  await command('Export the proof…');
  await expect(panel).toContainText('Saved to');
  expect(readFileSync(filePath, 'utf8')).toContain('Shows “Hello Ada 世界, 42”');

  const again = await restart();
  await again.page.getByRole('button', { name: /^(Done )?Sign in/ }).click();
  await again.command('Show the browser');
  await expect(again.panel).toContainText('This is how the agent left it');
  await expect(again.panel.getByRole('img', { name: 'The agent’s page' })).toHaveJSProperty('naturalWidth', 1280);
});
