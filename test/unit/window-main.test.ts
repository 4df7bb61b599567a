import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openCipher } from '../../electron/cipher.ts';
import { KeyStore } from '../../electron/keys.ts';
import { launchFolderOf } from '../../electron/launch-folder.ts';
import { RunFeed } from '../../electron/run-feed.ts';
import { vetLink } from '../../shared/links.ts';
import { makeFolders } from '../support/folders.ts';

describe('keys, on the asynchronous safeStorage of Electron 42 and later', () => {
  const storageMarking = (mark) => ({
    encryptStringAsync: async (text) => Buffer.concat([Buffer.from(mark), Buffer.from(text).reverse()]),
    async decryptStringAsync(bytes) {
      if (!bytes.toString().startsWith(mark)) throw new Error('Sealed with another key.');
      return { result: bytes.subarray(mark.length).reverse().toString() };
    },
  });

  function setUp() {
    const { home, remove } = makeFolders();
    onTestFinished(remove);
    const file = join(home, 'keys.json');
    return {
      file,
      open: (mark, platform = 'linux') => new KeyStore(file, () => openCipher(storageMarking(mark), platform)),
    };
  }

  test('are kept for each endpoint, and never in clear', async () => {
    const { file, open } = setUp();
    await open('v11').set('http://a/v1', 'sk-one');
    await open('v11').set('http://b/v1', 'sk-two');
    const keys = open('v11');
    expect(await Promise.all(['a', 'b', 'c'].map((host) => keys.get(`http://${host}/v1`)))).toEqual([
      'sk-one',
      'sk-two',
      undefined,
    ]);
    expect(readFileSync(file, 'utf8')).not.toContain('sk-');
  });

  test("stay in memory where Linux falls back to Chromium's built-in key", async () => {
    const { file, open } = setUp();
    const keys = open('v10');
    await keys.set('http://a/v1', 'sk-one');
    expect([await keys.canKeep(), await keys.get('http://a/v1'), existsSync(file)]).toEqual([false, 'sk-one', false]);
    expect(await open('v10', 'darwin').canKeep()).toBe(true);
  });

  test('count as missing once the keyring has changed or the file is damaged', async () => {
    const { file, open } = setUp();
    await open('v11').set('http://a/v1', 'sk-one');
    expect(await open('v12').get('http://a/v1')).toBeUndefined();
    writeFileSync(file, '{');
    expect(await open('v11').get('http://a/v1')).toBeUndefined();
  });
});

test('the feed batches the watched run, and never repeats what a snapshot covers', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const past = [];
  const sent = [];
  let listener;
  const emit = (runId, text, type = 'model.delta') => listener(past[past.push({ type, runId, text }) - 1]);
  const note = (kind) => (_runId, events) => sent.push(`${kind} ${events.map(({ text }) => text).join('')}`);
  const feed = new RunFeed(
    {
      subscribe: (given) => (listener = given),
      readRun: (id) => ({ events: past.filter(({ runId }) => runId === id) }),
    },
    {
      runLoaded: (runId, events) => note('loaded')(runId, JSON.parse(events)),
      runAdvanced: note('advanced'),
      runsChanged: () => sent.push('list'),
    },
  );

  emit('one', 'a');
  feed.watch('one');
  emit('one', 'b');
  feed.watch('one');
  emit('one', 'c');
  emit('two', 'x', 'turn.ended');
  emit('one', 'd');
  vi.runAllTimers();
  expect(sent).toEqual(['loaded a', 'loaded ab', 'advanced cd', 'list']);
});

test.each([
  [['electron', '.'], false, undefined],
  [['electron', '--no-sandbox', '.', '--disable-gpu', 'my shop'], false, 'my shop'],
  [['electron', '.', '.'], false, '.'],
  [['cadre-app', 'shop'], true, 'shop'],
])('the launch folder of %j', (argv, isPackaged, folder) => {
  expect(launchFolderOf(argv, '/code', isPackaged)).toBe(folder && resolve('/code', folder));
});

test('only plain web and mail links are handed to the system', () => {
  const fine = ['https://example.com/a', 'http://localhost:5173/', 'mailto:a@example.com'];
  const others = [
    'file:///a',
    ' JavaScript:1',
    'smb://host/a',
    'cadre://app/',
    '/a',
    'https://bank.example@example.com/',
  ];
  expect([...fine, ...others].filter(vetLink)).toEqual(fine);
});
