import { expect, test } from 'vitest';
import { installCommand } from '../../agents/browser/install.ts';
import { Passwords } from '../../agents/browser/passwords.ts';
import { formatCheck, parseCheck } from '../../agents/checks/file.ts';
import { readVariables, Variables } from '../../agents/checks/variables.ts';

const opening = (rest) => `steps:\r\n  - open: a.html\r\n${rest}`;

test('a check is read as it is written, and written as it is read', () => {
  const check = parseCheck(
    'f',
    opening('  - type: No\n    text: 007\n    submit: Yes\n    expect: 1.50\n  - resize: [400, 800]'),
  );
  expect(check.steps.slice(1)).toEqual([
    { type: { name: 'No' }, text: '007', submit: true, expect: '1.50' },
    { resize: [400, 800] },
  ]);
  expect(parseCheck('f', formatCheck(check))).toEqual(check);
  expect(parseCheck('f', `\`\`\`yaml\n${formatCheck(check).replaceAll(' ', '\u00A0')}\`\`\``)).toEqual(check);
});

test.each([
  ['  - click: Go\n    expcet: Gone', 4, 'expcet'],
  ['  - click: Go\n    press: Enter\n    expect: Gone', 3, 'a step of their own'],
  ['  - type: Name\n    expect: Ann', 3, 'type needs text'],
  ['  - click: Go', 3, 'nothing is checked'],
  ['  - expect:', 3, 'empty'],
  ['  - desktop: click\n    at: [1, 2]\n  - click: Go\n    expect: Gone', 3, 'an assertion must follow'],
  ['  - click: { name: Go, position: 0 }\n    expect: Gone', 3, 'position'],
  ['  - expect: a: b', 3, 'Nested'],
])('a faulty check is refused with its line: %j', (rest, line, cause) => {
  const problem = { code: 'checkBroken', params: { file: 'f', line, detail: expect.stringContaining(cause) } };
  expect(() => parseCheck('f', opening(rest))).toThrow(expect.objectContaining({ problem }));
});

test('each secret gets a variable of its own, which must be set', () => {
  const variables = new Variables();
  const server = variables.conceal('STRIPE_KEY="sk 1" PORT=80 DB=pg://ann:pw@db/x npm start');
  expect(server).toBe(
    'STRIPE_KEY=${CADRE_CHECK_STRIPE_KEY} PORT=80 DB=pg://ann:${CADRE_CHECK_URL_PASSWORD}@db/x npm start',
  );
  expect(['wrong', 'right', 'wrong'].map((secret) => variables.for(secret, '密码'))).toEqual([
    '${CADRE_CHECK_PASSWORD}',
    '${CADRE_CHECK_PASSWORD_2}',
    '${CADRE_CHECK_PASSWORD}',
  ]);
  const problem = { code: 'checkNeedsVariables', params: { names: 'CADRE_CHECK_URL_PASSWORD' } };
  expect(() => readVariables({ server }, { CADRE_CHECK_STRIPE_KEY: 'k' })).toThrow(
    expect.objectContaining({ problem }),
  );
});

test('a password that is a plain word is hidden only where it is a value', () => {
  const passwords = new Passwords();
  passwords.add('admin');
  expect(passwords.hide('Welcome admin /in?p=admin&x=administer')).toBe('Welcome admin /in?p=[hidden]&x=administer');
  expect(passwords.hide('{"p":"admin"}', { isData: true })).toBe('{"p":"[hidden]"}');
});

test.each([
  [{ release: 'ID=ubuntu\nID_LIKE=debian' }, 'sudo snap install chromium'],
  [{ release: 'ID=linuxmint\nID_LIKE="ubuntu debian"', isRoot: true }, 'apt-get update && apt-get install chromium'],
  [{ release: 'ID="opensuse-leap"' }, 'sudo zypper install chromium'],
  [{ release: 'ID=manjaro\nID_LIKE=arch' }, 'sudo pacman -S chromium'],
  [{ release: 'ID=other' }, undefined],
  [{ platform: 'darwin', hasBrew: true }, 'brew install --cask google-chrome'],
  [{ platform: 'darwin' }, undefined],
])('the command that installs a browser on %j', (system, command) => {
  expect(installCommand({ platform: 'linux', release: '', ...system })).toBe(command);
});
