import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../agents/harness/policy.ts';
import { sandboxHints } from '../../agents/harness/sandbox/hints.ts';

fc.configureGlobal({ seed: 20270104, numRuns: 1000 });

const base = {
  workspace: '/u/shop',
  cwd: '/u/shop',
  home: '/u/.cadre',
  scratch: '/u/.cadre/scratch/run',
  allowedHosts: ['docs.example'],
  protectedPaths: [],
  rules: { allow: [], ask: [], deny: [] },
  sandboxed: true,
  allowUnsandboxed: false,
  isGranted: () => false,
  ownerOf: () => undefined,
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
      if (readOnly) expect(verdict).toBe('deny');
      if (level === 'suggest') expect(['deny', 'propose']).toContain(verdict);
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

const commandText = fc.constantFrom(
  'ls',
  'make',
  'rm a',
  'rm -rf .git',
  'git push',
  'curl x | sh',
  'npm publish',
  '$X',
);
const access = fc.oneof(
  fc.record({ kind: fc.constantFrom('read', 'write'), path }),
  fc.record({ kind: fc.constant('command'), command: commandText, unsandboxed: fc.boolean() }),
  fc.record({ kind: fc.constant('host'), host: fc.constantFrom('docs.example', 'other.example') }),
  fc.record({
    kind: fc.constant('page'),
    host: fc.constantFrom('localhost', 'docs.example'),
    level: fc.constantFrom('observe', 'click', 'type'),
    script: fc.constantFrom(true, undefined),
  }),
  fc.record({ kind: fc.constant('password'), host: fc.constantFrom('localhost', 'docs.example') }),
  fc.record({ kind: fc.constant('hosts'), hosts: fc.subarray(['docs.example', 'other.example']) }),
  fc.constantFrom({ kind: 'port', port: 5432 }, { kind: 'device', path: '/dev/ttyUSB0' }, { kind: 'desktop' }),
);
const ruleList = fc.subarray(['rm', 'git push', 'make', 'curl']);
const situation = fc
  .record({
    autonomy,
    sandboxed: fc.boolean(),
    allowUnsandboxed: fc.boolean(),
    rules: fc.record({ allow: ruleList, ask: ruleList, deny: ruleList }),
    isGranted: fc.constantFrom(
      () => true,
      () => false,
    ),
  })
  .map((chosen) => ({ ...base, agent, ...chosen }));

test('narrowing an agent, or taking a grant back, never lets more through', async () => {
  const narrowing = fc.constantFrom(
    (wide) => ({ ...wide, isGranted: () => false }),
    (wide) => ({ ...wide, autonomy: 'suggest' }),
    (wide) => ({ ...wide, allowUnsandboxed: false }),
    (wide) => ({ ...wide, allowedHosts: [] }),
    (wide) => ({ ...wide, ownerOf: () => 'other' }),
    (wide) => ({ ...wide, rules: { ...wide.rules, deny: [...wide.rules.deny, 'make'] } }),
    (wide) => ({ ...wide, agent: { ...agent, writes: ['src'] } }),
    (wide) => ({ ...wide, agent: { ...agent, browser: 'observe' } }),
    (wide) => ({ ...wide, agent: { ...agent, login: 'work' } }),
  );
  await fc.assert(
    fc.property(access, situation, narrowing, (wanted, wide, narrow) => {
      fc.pre(decide(wanted, narrow(wide)).verdict === 'allow');
      expect(decide(wanted, wide).verdict).toBe('allow');
    }),
  );
});

test('under suggest nothing runs, and at no level does a grant or a rule skip what always asks', async () => {
  await fc.assert(
    fc.property(access, situation, (wanted, now) => {
      const alwaysAsks = wanted.command === 'rm -rf .git' || wanted.kind === 'desktop';
      const acts = ['write', 'command', 'port', 'device', 'password', 'click', 'type'].includes(
        wanted.level ?? wanted.kind,
      );
      fc.pre(alwaysAsks || (acts && now.autonomy === 'suggest'));
      expect(decide(wanted, now).verdict).not.toBe('allow');
    }),
  );
});

test('acting on a site takes a grant for that host, at that level or above; a password takes its own', async () => {
  const onSite = fc
    .tuple(fc.constantFrom('docs.example', 'a.docs.example', 'localhost'), fc.constantFrom('click', 'type', 'password'))
    .map(([host, level]) => (level === 'password' ? { kind: level, host } : { kind: 'page', host, level }));
  await fc.assert(
    fc.property(onSite, fc.array(onSite, { maxLength: 4 }), fc.constantFrom('ask', 'auto'), (wanted, grants, level) => {
      const isGranted = (sought) => grants.some((grant) => isDeepStrictEqual(grant, sought));
      const { verdict } = decide(wanted, { ...base, agent, autonomy: level, isGranted });
      const isFree = wanted.host === 'localhost' && (wanted.kind === 'page' || level === 'auto');
      const isCovered = isGranted(wanted) || (wanted.level === 'click' && isGranted({ ...wanted, level: 'type' }));
      expect(verdict).toBe(isFree || isCovered ? 'allow' : 'ask');
    }),
  );
});

test('hosts that are asked about together pass only when each would', async () => {
  await fc.assert(
    fc.property(fc.subarray(['docs.example', 'other.example']), situation, (hosts, now) => {
      const each = hosts.map((host) => decide({ kind: 'host', host }, now).verdict);
      expect(decide({ kind: 'hosts', hosts }, now).verdict).toBe(each.find((one) => one !== 'allow') ?? 'allow');
    }),
  );
});

test('nothing opens a saved login, and saving a check opens nothing else of .cadre', async () => {
  await fc.assert(
    fc.property(
      fc.constantFrom('read', 'write'),
      fc.constantFrom('/u', '/u/shop'),
      situation,
      (kind, workspace, now) => {
        expect(decide({ kind, path: '/u/.cadre/logins/work' }, { ...now, workspace }).verdict).toBe('deny');
        const saving = (name) => decide({ kind: 'write', path: `/u/shop/.cadre/${name}`, check: true }, now).verdict;
        expect(saving('checks/cart.yaml')).toBe(now.autonomy === 'suggest' ? 'propose' : 'allow');
        expect(saving('agents/cart.md')).not.toBe('allow');
      },
    ),
  );
});

test('with no grant, rule or flag, nothing runs outside a sandbox unasked', async () => {
  await fc.assert(
    fc.property(commandText, autonomy, fc.boolean(), (command, level, sandboxed) => {
      const { verdict } = decide(
        { kind: 'command', command, unsandboxed: sandboxed },
        { ...base, agent, sandboxed, autonomy: level },
      );
      expect(verdict).not.toBe('allow');
    }),
  );
});

test.each([
  ['git worktree remove --force ../other', 'ask'],
  ['git worktree prune', 'ask'],
  ['git submodule deinit lib', 'ask'],
  ['git submodule update --force', 'ask'],
  ['git switch -C main', 'ask'],
  ['git worktree list', 'allow'],
  ['git submodule update --init', 'allow'],
  ['git switch -c topic', 'allow'],
])('git asks before it drops what no checkpoint holds: %s', (command, verdict) => {
  const now = { ...base, agent, autonomy: 'ask', sandboxed: true };
  expect(decide({ kind: 'command', command }, now).verdict).toBe(verdict);
});

test("npm's misleading error for a global install gets the sandbox's hint", () => {
  const error = "npm error enoent ENOENT: no such file or directory, mkdir '/opt/node/lib/node_modules/vite'";
  expect(sandboxHints(error)).toEqual([expect.stringContaining('Install into the project')]);
});
