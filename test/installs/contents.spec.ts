import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { cleanEnv } from '../support/folders.ts';

const { PACKAGED_APP, PACKAGED_CLI } = process.env;

test('the packaged app holds no sources, and its rarely used native code loads', () => {
  const archive = join(dirname(PACKAGED_CLI), '../app.asar');
  const report = execFileSync(PACKAGED_APP, [join(import.meta.dirname, 'probe.mjs'), archive], {
    env: { ...cleanEnv(), ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  const { files, watched, llama } = JSON.parse(report);
  expect(files.filter((path) => !/[/\\]/.test(path)).toSorted()).toEqual([
    'LICENSE',
    'dist',
    'node_modules',
    'package.json',
    'resources',
    'schemas',
  ]);
  expect(files.filter((path) => /\.(map|ts|c|cpp)$|-cuda.*\.(so|dll)$|prebuilds.linuxmusl/.test(path))).toEqual([]);
  expect(watched).toBe(true);
  expect(llama).toBe('prebuilt');
});
