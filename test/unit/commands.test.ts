import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asksToAmend, gitBreach } from '../../agents/harness/commands/git-discipline.ts';
import { parseCommand } from '../../agents/harness/commands/parse.ts';
import { isReadOnlyCommand } from '../../agents/harness/commands/read-only.ts';
import { applyRules } from '../../agents/harness/commands/rules.ts';

fc.configureGlobal({ seed: 20270105, numRuns: 1000 });

const KINDS = { '.': 'folder', src: 'folder', 'src/a.ts': 'file', 'a.ts': 'file', '[id].tsx': 'file' };
const breachIn = (command, mayAmend = false) =>
  gitBreach(parseCommand(command), { kindOf: (path) => KINDS[path], mayAmend });
const ruling = (command, rules) =>
  applyRules(parseCommand(command), { allow: [], ask: [], deny: [], ...rules })?.verdict;

const quoted = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
const WRAPPINGS = [
  (inner) => `true && ${inner}`,
  (inner) => `echo a | { ${inner}; }`,
  (inner) => `echo "$( ${inner} )"`,
  (inner) => `cat <( ${inner} )`,
  (inner) => `( ${inner} )`,
  (inner) => `if true; then ${inner}; fi`,
  (inner) => `f() { ${inner}; }; f`,
  (inner) => `bash -lc ${quoted(inner)}`,
  (inner) => `env -i A=1 /bin/sh -c ${quoted(inner)}`,
  (inner) => `nohup timeout -k 1 5 sh -c ${quoted(inner)}`,
  (inner) => `eval ${quoted(inner)}`,
  (inner) => `bash <<< ${quoted(inner)}`,
  (inner) => `find . -exec sh -c ${quoted(inner)} \\;`,
];
const wrapped = (commands) =>
  fc
    .tuple(fc.constantFrom(...commands), fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 3 }))
    .map(([command, wrappings]) => wrappings.reduce((inner, wrap) => wrap(inner), command));

const FORBIDDEN = [
  'git add -A',
  'git add --al',
  'git add -vA',
  'git add .',
  'git add -- ./',
  'git add src',
  'git add src/',
  'git add :/',
  'git add "*.ts"',
  'git add *',
  'git add -u',
  'git stage .',
  'git -C src add .',
  '/usr/bin/git add -A',
  "g''it add -A",
  'mkdir new; git add new',
  'ls | xargs git add',
  'git commit -am x',
  'git reset --hard',
  'git reset HEAD~1 --har',
  'git checkout .',
  'git checkout HEAD -- .',
  'git checkout -f',
  'git restore .',
  'git switch --discard-changes main',
  'git clean -f',
  'git clean -xdf',
  'git push -f',
  'git push --force',
  'git push --force-with-lease',
  'git push origin +main',
  'git push -uf origin main',
  'git commit --no-verify -m x',
  'git commit -nm x',
  'git push --no-veri',
  'HUSKY=0 git commit -m x',
  'git -c core.hooksPath=/dev/null commit -m x',
  'git -c alias.a="add -A" a',
  'git commit --amend',
  'git commit --am',
  'git $VERB',
];
const ORDINARY = [
  'git add a.ts src/a.ts',
  'git add "[id].tsx"',
  'git add deleted.ts',
  'git commit -m "git add -A --no-verify"',
  'git commit -m -a',
  'git commit -m "$(cat message)"',
  'git checkout -b new',
  'git restore a.ts',
  'git restore --staged .',
  'git reset --soft HEAD~1',
  'git clean -n',
  'git push -u origin main',
  'echo git add -A',
  'git log --all',
  'git diff .',
];

test.each(FORBIDDEN)('%s is refused, with what to do instead', (command) => {
  expect(breachIn(command)?.advice).toMatch(/\w/);
});

test('no wrapping hides a breach of git discipline, or makes one of ordinary work', async () => {
  await fc.assert(fc.property(wrapped(FORBIDDEN), (command) => breachIn(command) !== undefined));
  await fc.assert(fc.property(wrapped(ORDINARY), (command) => breachIn(command) === undefined));
});

test('a denied program is found however it is wrapped, even when all else is allowed', async () => {
  await fc.assert(
    fc.property(wrapped(['curl x', '/usr/bin/curl', 'A=1 "curl" x']), (command) => {
      expect(ruling(command, { deny: ['curl'], allow: ['*'] })).toBe('deny');
      expect(isReadOnlyCommand(command)).toBe(false);
    }),
  );
});

test.each([
  ['npm test -- --watch', 'allow'],
  ['npm test | tail -5', 'allow'],
  ['sh -c "npm test"', 'allow'],
  ['npm testing', undefined],
  ['npm test; make', undefined],
  ['npm test $(make)', undefined],
  ['npm test > ~/.profile', undefined],
  ['NODE_OPTIONS=x npm test', undefined],
  ['./npm test', undefined],
  ['git -C web push', 'ask'],
  ['$TOOL x', 'ask'],
])('with "npm test:*" allowed and "git push" to ask, %s: %s', (command, verdict) => {
  expect(ruling(command, { allow: ['npm test:*'], ask: ['git push'] })).toBe(verdict);
});

test.each([
  ['Fix the typo and amend the commit', true],
  ['把这个改动并入上一个提交', true],
  ["Commit it, but don't amend", false],
  ['不要 amend', false],
  ['Commit it', false],
])('%j allows an amend: %s', (message, allowed) => {
  expect(breachIn('git commit --amend -m x', asksToAmend(message)) === undefined).toBe(allowed);
});

test.each([
  'git diff HEAD~1 -- src',
  'git log --oneline -5 | head -n 3',
  `grep -rn "a b" '说 明' && ls -la`,
  'cat a; wc -l b',
  'git --no-pager diff',
  'git branch --show-current',
])('%s only looks', (command) => {
  expect(isReadOnlyCommand(command)).toBe(true);
});

test.each([
  'rm a',
  'cat a > b',
  'ls; rm a',
  'ls\nrm a',
  'ls & rm a',
  'echo $(rm a)',
  'echo "`rm a`"',
  'echo "$(rm a)"',
  'cat <(rm a)',
  'PATH=. ls',
  'git -c core.pager=x log',
  'git diff --output=a',
  "git diff '--out'put=a",
  'git diff *',
  'git commit',
  'git branch new',
  "echo 'unclosed",
  '',
])('%j may change something', (command) => {
  expect(isReadOnlyCommand(command)).toBe(false);
});
