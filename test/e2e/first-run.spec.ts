import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../../agents/browser/executable.ts';
import { makeFolders } from '../support/folders.ts';
import { agents, call, startModel } from '../support/model.ts';
import { expect, expectAccessible, test } from './app.ts';

const KEY = 'sk-first-run-5f0c2a9e71d44b38';
const UNCONFIGURED = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, CADRE_MODEL: undefined };

const script = () =>
  agents({
    'Call the tool': () => ({ next: () => ({ value: call('confirm', { word: 'ready' }) }) }),
    'Name the two colours': () => 'Green and yellow.',
    Greet: () => 'Hello.',
    *'Show the environment'() {
      // To a file, because results are cleaned of keys before anyone sees them.
      yield call('bash', { command: 'env > env.txt' });
      return 'It is in env.txt.';
    },
  });

const filesHolding = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => ['utf8', 'utf16le'].some((encoding) => readFileSync(file).includes(Buffer.from(text, encoding))));

async function connect(page, { endpoint, key }) {
  await page.getByLabel('Provider').selectOption('');
  await page.getByLabel('Endpoint').fill(endpoint);
  await page.getByLabel('API key').fill(key);
  await page.getByRole('textbox', { name: 'Model' }).fill('scripted');
  await page.getByRole('button', { name: 'Test and save' }).click();
}

test('the first run tests the endpoint for real, and with no keyring writes the key nowhere', async ({ launch }) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a keychain.');
  const cadre = await launch(script(), { key: KEY, env: UNCONFIGURED, settings: { autonomy: 'auto' } });
  const { page, model, home, workspace } = cadre;
  const alert = page.getByRole('alert');

  await connect(page, { endpoint: 'not an address', key: KEY });
  await expect(alert).toContainText('is not an endpoint address');
  await connect(page, { endpoint: model.url.replace('/v1', '/wrong'), key: KEY });
  await expect(alert).toContainText('does not answer like a model API');
  await connect(page, { endpoint: model.url, key: 'sk-wrong' });
  await expect(alert).toContainText('refused the API key');
  await expect(page.getByText('kept only until Cadre quits')).toBeVisible();
  expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).not.toContain('endpoint');
  await expectAccessible(page);

  await page.getByLabel('API key').fill(KEY);
  await page.getByRole('button', { name: 'List models' }).click();
  await page.getByRole('button', { name: 'scripted-vision' }).click();
  await page.getByRole('button', { name: 'Test and save' }).click();
  await cadre.send(`Show the environment`);
  await expect(cadre.chat).toContainText('It is in env.txt.');
  expect(model.requests.at(-1).body.model).toBe('scripted-vision');

  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Add a model' }).click();
  await expect(page.getByLabel('API key')).toHaveAttribute('placeholder', /keep the current key/);
  expect(await page.content()).not.toContain(KEY);
  await cadre.app.close();
  expect(readFileSync(join(workspace, 'env.txt'), 'utf8')).toContain('PATH=');
  expect(filesHolding(cadre.root, KEY)).toEqual([]);
  expect(readdirSync(home)).not.toContain('keys.json');
});

/** An unlocked GNOME Keyring on a session bus of its own. */
async function startKeyring() {
  const { root, remove } = makeFolders();
  const env = { PATH: process.env.PATH, HOME: root, XDG_RUNTIME_DIR: root };
  const session = `printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
      string:org.freedesktop.secrets >/dev/null 2>&1; do :; done
    echo "$DBUS_SESSION_BUS_ADDRESS"; read -r _`;
  const bus = spawn('dbus-run-session', ['--', 'sh', '-c', session], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  const [address] = await once(bus.stdout, 'data');
  return {
    env: { DBUS_SESSION_BUS_ADDRESS: String(address).trim() },
    async [Symbol.asyncDispose]() {
      bus.stdin.end();
      await once(bus, 'exit');
      remove();
    },
  };
}

test('with a keyring, the key is stored encrypted and works after a restart', async ({ launch }) => {
  const missing = ['gnome-keyring-daemon', 'dbus-run-session', 'dbus-send'].filter(
    (name) => !findOnPath(name, process.env),
  );
  test.skip(missing.length > 0, `It needs ${missing.join(' and ')}.`);
  await using keyring = await startKeyring();
  const first = await launch(script(), {
    key: KEY,
    env: { ...UNCONFIGURED, ...keyring.env },
    settings: { autonomy: 'auto' },
    switches: ['--password-store=gnome-libsecret'],
  });
  await connect(first.page, { endpoint: `${first.model.url}/`, key: KEY });
  await expect(first.composer).toBeVisible();
  expect(statSync(join(first.home, 'keys.json')).mode & 0o777).toBe(0o600);

  const second = await first.restart();
  await second.send('Show the environment');
  await expect(second.chat).toContainText('It is in env.txt.');
  await second.app.close();
  expect(filesHolding(second.root, KEY)).toEqual([]);
  expect(filesHolding(second.root, btoa(KEY))).toEqual([]);
});

test(
  'Chinese can be chosen on the first screen, and reaches problems, the menu and the next launch',
  { tag: '@long' },
  async ({ launch }) => {
    const first = await launch(script(), { env: UNCONFIGURED });
    const { page, app } = first;
    await page.getByLabel('Endpoint').fill('没有地址');
    await page.getByRole('radio', { name: '简体中文' }).click();
    await expect(page.getByLabel('接口地址')).toHaveValue('没有地址');
    await page.getByRole('button', { name: '测试并保存' }).click();
    await expect(page.getByRole('alert')).toContainText('不是有效的接口地址');
    expect(await app.evaluate(({ Menu }) => Menu.getApplicationMenu().items.map(({ label }) => label))).toContain(
      '文件',
    );

    const second = await first.restart();
    await second.page.getByRole('button', { name: '稍后设置' }).click();
    await expect(second.page.locator('html')).toHaveAttribute('lang', 'zh-CN');
    await second.send('你好');
    await expect(second.page.getByRole('alert')).toContainText('还没有选择模型');
    await expect(second.composer).toHaveValue('你好');
  },
);

test(
  'a server that is found gives a first answer in two clicks, and a second model takes over the chat',
  { tag: '@long' },
  async ({ launch }) => {
    const server = await startModel(script(), {
      routes: { '/v1/models': () => ({ data: [{ id: 'small', max_model_len: 32_000 }] }) },
    });
    const { page, chat, send, model, home } = await launch(script(), {
      env: { ...UNCONFIGURED, VLLM_BASE_URL: server.url },
    });
    const button = (name) => page.getByRole('button', { name });
    await button(/vLLM/).click();
    await expect(page.getByRole('textbox', { name: 'Model' })).toHaveValue('small');
    await button('Test and save').click();
    await send('Greet me');
    await expect(chat).toContainText('Hello.');

    await button('Settings').click();
    await button('Add a model').click();
    await connect(page, { endpoint: model.url, key: '' });
    await expect(page.getByRole('listitem').filter({ hasText: 'scripted' })).toContainText(
      'tools · images · price unknown',
    );
    await page.getByLabel('Fallback').selectOption('scripted');
    await button('Settings of scripted').click();
    await page.getByLabel('Input price').fill('2');
    await page.getByLabel('Output price').fill('8');
    await page.getByLabel('Effort').selectOption('low');
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await expectAccessible(page);
    expect(readFileSync(join(home, 'settings.jsonc'), 'utf8')).toContain('"fallback": "scripted"');

    await page.keyboard.press('ControlOrMeta+1');
    await button('Model: small').click();
    await page.getByRole('menuitemradio', { name: /scripted.*\$2 in, \$8 out/ }).click();
    await send('And again');
    await expect.poll(() => model.requests.at(-1).body.reasoning_effort).toBe('low');
    expect(model.requests.at(-1).raw).toContain('Hello.');

    await button('Settings').click();
    await button('Remove scripted').click();
    await expect(button('Remove scripted')).toBeHidden();
    await page.keyboard.press('ControlOrMeta+1');
    await expect(button('Model: small')).toBeVisible();
    await send('Once more');
    await expect.poll(() => server.requests.at(-1).raw).toContain('Once more');
    await server.close();
  },
);
