import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { inOrder } from '../support/model.ts';
import { expect, test } from './app.ts';
import { noteOpenedLinks, startWitness } from './outside.ts';

test("markup in a model's or a user's text stays text, and loads nothing", async ({ launch }) => {
  await using witness = await startWitness();
  const markup = `<img src="${witness.url}/tag" onerror="document.title='ran'">`;
  const reply = [
    markup,
    `<script>document.title='ran'</script>`,
    `<iframe src="${witness.url}/frame"></iframe>`,
    `![chart](${witness.url}/image)`,
    `[script](javascript:document.title='ran') [file](file:///nowhere) [near](/index.html) [docs](${witness.url}/docs)`,
  ];
  const { app, page, chat, send } = await launch(inOrder(reply.join('\n\n')));
  const opened = await noteOpenedLinks(app);
  await send(markup);
  await expect(chat.getByRole('link')).toHaveText(['Image not loaded: chart', 'docs']);
  await expect(chat).toContainText(`<script>document.title='ran'</script>`);
  await expect(page.locator('main').locator('img, script, iframe')).toHaveCount(0);

  await chat.getByRole('link', { name: 'docs' }).click();
  await expect.poll(opened).toEqual([`${witness.url}/docs`]);
  await expect(page).toHaveTitle('shop – Cadre');
  expect(witness.seen).toEqual([]);
});

test('the page is sandboxed, and can reach only its own files and calls', async ({ launch }) => {
  await using witness = await startWitness();
  const { app, page, composer, home, pageErrors } = await launch(inOrder('Hi.'));
  await expect(composer).toBeVisible();
  const opened = await noteOpenedLinks(app);
  expect(
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences()),
  ).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
    webviewTag: false,
  });
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.cadre)])).toEqual([
    'undefined',
    'undefined',
    ['platform', 'pathOf', 'post', 'listen'],
  ]);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');

  const statusOf = (path) => app.evaluate(async ({ net }, url) => (await net.fetch(url)).status, `cadre://app/${path}`);
  const paths = [
    'index.html',
    '../main.js',
    '..%2Fmain.js',
    'assets/..%2F..%2Fmain.js',
    'assets/..%5C..%5Cmain.js',
    'images/none',
  ];
  expect(await Promise.all(paths.map(statusOf))).toEqual([200, 404, 404, 404, 404, 404]);

  const ask = (m, ...a) =>
    page.evaluate(
      (request) =>
        new Promise((resolve) => {
          window.cadre.listen(({ i, r, e }) => i === request.i && resolve(e ? 'no such call' : r));
          window.cadre.post(request);
        }),
      { t: 'q', i: m, m, a },
    );
  expect(await ask('savePreferences', { autonomy: 'auto' })).toHaveProperty('problem');
  expect(await ask('openWorkspace', 7)).toHaveProperty('problem');
  expect(await ask('updateSettings', {})).toBe('no such call');
  expect(await ask('constructor')).toBe('no such call');
  expect(existsSync(join(home, 'settings.jsonc'))).toBe(false);

  const attempts = await page.evaluate(async (url) => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    const fetched = await fetch(url).catch(() => 'blocked');
    return [window.ran, fetched, window.open('file:///nowhere')];
  }, witness.url);
  expect(attempts).toEqual([undefined, 'blocked', null]);

  const navigation = await app.evaluateHandle(({ BrowserWindow }) => {
    const { promise, resolve } = Promise.withResolvers();
    BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
      resolve(event.defaultPrevented),
    );
    return { prevented: promise };
  });
  await page.evaluate((url) => location.assign(url), witness.url);
  expect(await navigation.evaluate(({ prevented }) => prevented)).toBe(true);
  expect([app.windows().length, await opened(), witness.seen]).toEqual([1, [], []]);
  expect(pageErrors.splice(0).join()).toContain('Content Security Policy');
});
