// Only macOS can enforce a profile. These tests see what Cadre would hand it, through a stand-in for sandbox-exec.
import { chmodSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { seatbeltProfile } from '../../agents/harness/sandbox/macos/profile.ts';
import { drive, makeUserHome } from '../support/shell.ts';

test('a profile is closed by default, quotes its paths, and puts inner rules after outer ones', () => {
  const mounts = [
    { kind: 'protect', path: '/w/.git/config' },
    { kind: 'write', path: '/w' },
    { kind: 'device', path: '/dev/cu.usb' },
    { kind: 'hide', path: '/a") (allow default) \\' },
  ];
  const profile = seatbeltProfile(mounts, { sockets: '/t', closedPorts: [] });
  expect(profile).toMatch(/^\(version 1\)\n\(deny default\)\n/);
  expect(profile.split('\n').filter((rule) => /"\/(w|a|dev\/cu)/.test(rule))).toEqual([
    '(allow file-read* file-write* (subpath "/w"))',
    '(allow file-read* file-write* file-ioctl (subpath "/dev/cu.usb"))',
    '(allow file-read* (subpath "/w/.git/config"))',
    '(deny file-write* (subpath "/w/.git/config"))',
    String.raw`(deny file-read* file-write* (subpath "/a\") (allow default) \\"))`,
    '(deny file-write-unlink (literal "/w/.git"))',
  ]);
  for (const rule of profile.replaceAll(/"(\\.|[^"\\])*"/g, '').split('\n')) {
    expect(rule.split('(')).toHaveLength(rule.split(')').length);
  }
});

test.skipIf(process.platform !== 'linux')('each command goes through sandbox-exec and the proxy', async () => {
  const HOME = makeUserHome({ 'bin/sandbox-exec': '#!/bin/sh\nexport PROFILE="$2"; shift 2; exec "$@"' });
  chmodSync(join(HOME, 'bin/sandbox-exec'), 0o755);
  const env = { HOME, PATH: `${HOME}/bin${delimiter}${process.env.PATH}`, https_proxy: 'localhost:7890' };
  const { sh, workspace, home, listed } = await drive({ env });
  mkdirSync(join(workspace, '.git'));
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: 'linux' }));

  const profile = await sh('cat "$PROFILE"');
  expect(profile).toContain(`(allow file-read* file-write* (subpath "${workspace}"))`);
  for (const path of ['.cadre', '.git/hooks', '.git/config'])
    expect(profile).toContain(`(deny file-write* (subpath "${workspace}/${path}"))`);
  for (const path of [home, `${HOME}/.ssh`, `${HOME}/Library/Keychains`])
    expect(profile).toContain(`(deny file-read* file-write* (subpath "${path}"))`);
  expect(profile).toContain('(deny network-outbound (remote ip "localhost:7890"))');

  expect(await sh('curl -s http://shop.test/')).toContain('The sandbox blocked shop.test');
  expect(await sh('echo ready; cat', { until: 'ready' })).toContain('process 1');
  expect(listed()).toMatchObject([{ confined: true }]);
});
