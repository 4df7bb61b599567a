import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../agents/harness/policy.ts';
import { isReadOnlyCommand } from '../../agents/harness/read-only-commands.ts';

fc.configureGlobal({ seed: 20270104, numRuns: 1000 });

const base = {
  workspace: '/u/shop',
  cwd: '/u/shop',
  home: '/u/.cadre',
  scratch: '/u/.cadre/scratch/run',
  allowedHosts: ['docs.example'],
};
const agent = { readOnly: false, browser: 'type' };
const path = fc
  .tuple(
    fc.constantFrom('/u', '/u/shop', base.home),
    fc.array(fc.constantFrom('shop', 'shop2', '.git', '.GIT', '.cadre', 'src', '..a'), { maxLength: 3 }),
  )
  .map(([start, parts]) => posix.join(start, ...parts));
const autonomy = fc.constantFrom('suggest', 'ask', 'auto');

test('a write goes through unasked only inside the workspace, away from git and Cadre', async () => {
  await fc.assert(
    fc.property(path, autonomy, fc.boolean(), (target, level, readOnly) => {
      const { verdict } = decide(
        { kind: 'write', path: target },
        { ...base, autonomy: level, agent: { ...agent, readOnly } },
      );
      const plain = `${target}/`.startsWith('/u/shop/') && !/\/\.(git|cadre)\b/i.test(target);
      expect(verdict === 'allow').toBe(plain && !readOnly && level !== 'suggest');
      if (readOnly || level === 'suggest') expect(verdict).toBe('deny');
    }),
  );
});

test("Cadre's home is never read unasked, even when the workspace holds it", async () => {
  await fc.assert(
    fc.property(path, autonomy, (target, level) => {
      const { verdict } = decide(
        { kind: 'read', path: target },
        { ...base, workspace: '/u', cwd: '/u', autonomy: level, agent },
      );
      expect(verdict === 'allow').toBe(!`${target}/`.startsWith('/u/.cadre/'));
    }),
  );
});

test.each([
  ['localhost', 'type', 'auto', 'allow'],
  ['[::1]', 'click', 'ask', 'allow'],
  ['localhost', 'click', 'suggest', 'deny'],
  ['127.0.0.1.example', 'observe', 'ask', 'ask'],
  ['192.168.0.1', 'observe', 'auto', 'deny'],
  ['docs.example', 'observe', 'auto', 'allow'],
  ['docs.example', 'click', 'auto', 'ask'],
])('a page on %s, to %s under %s: %s', (host, level, chosen, verdict) => {
  expect(decide({ kind: 'page', host, level }, { ...base, autonomy: chosen, agent }).verdict).toBe(verdict);
});

test.each([
  'git diff HEAD~1 -- src',
  'git log --oneline -5 | head -n 3',
  `grep -rn "a b" '说 明' && ls -la`,
  'cat a; wc -l b',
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
  "echo 'unclosed",
  '',
])('%j may change something', (command) => {
  expect(isReadOnlyCommand(command)).toBe(false);
});
