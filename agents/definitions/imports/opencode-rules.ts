import { z } from 'zod';
import { RULE_ACTIONS, type RuleAction } from '../../../shared/agent.ts';
import { matchesWildcard } from '../../files/wildcard.ts';
import { flag, oneOf } from '../values.ts';
import type { Draft, Patterns } from './draft.ts';
import { OPENCODE } from './tool-tables.ts';

/** From the name of a permission, which may hold wildcards, to one action or to patterns with actions. In order. */
export type Permissions = Record<string, RuleAction | Record<string, RuleAction>>;

const action = oneOf(RULE_ACTIONS);
const EDITING = ['edit', 'write', 'patch', 'multiedit', 'apply_patch'];
const NOT_OF_SERVERS = ['apply_patch', 'external_directory', 'doom_loop', 'plan_enter', 'plan_exit'];
const lowerKeys = <T>(map: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key.toLowerCase(), value]));

export const permissionsSchema: z.ZodType<Permissions> = z.union(
  [
    action.transform((all) => ({ '*': all })),
    z.record(z.string(), z.union([action, z.record(z.string(), action)])).transform(lowerKeys),
  ],
  'expected allow, ask or deny, for all tools, for each, or for each of its patterns',
);

/** The older map of switches. The tools that edit share one permission, and one of them off is all of them off. */
export const switchesSchema: z.ZodType<Permissions> = z.record(z.string(), flag).transform((switches) => {
  const permissions = new Map<string, RuleAction>();
  for (const [name, isOn] of Object.entries(lowerKeys(switches))) {
    const key = EDITING.includes(name) ? 'edit' : name;
    permissions.set(key, isOn && permissions.get(key) !== 'deny' ? 'allow' : 'deny');
  }
  return Object.fromEntries(permissions);
});

const asPatterns = (rule: Permissions[string] = {}): Record<string, RuleAction> =>
  typeof rule === 'string' ? { '*': rule } : rule;

/** As OpenCode merges its files: a pattern that is given again keeps its first place in the order. */
export function merged(layers: Permissions[]): Permissions {
  const result = new Map<string, Permissions[string]>();
  for (const [key, rule] of layers.flatMap((layer) => Object.entries(layer)))
    result.set(key, typeof rule === 'string' ? rule : { ...asPatterns(result.get(key)), ...rule });
  return Object.fromEntries(result);
}

const rulesIn = (layer: Permissions): { key: string; patterns: Patterns }[] =>
  Object.entries(layer).map(([key, rule]) => ({
    key,
    patterns: Object.entries(asPatterns(rule)).map(([match, each]) => ({
      match: match.replace(/^\$HOME(?=\/|$)/, '~'),
      action: each,
    })),
  }));

/** Holds the agent to `layers`, of which the last matching rule wins. A warning goes to the field `key`. */
export function applyPermissions(draft: Draft, layers: Permissions[], key: string): void {
  const rules = layers.flatMap(rulesIn);
  const patternsFor = (applies: (key: string) => boolean): Patterns =>
    rules.filter((rule) => applies(rule.key)).flatMap(({ patterns }) => patterns);
  const named = (name: string): Patterns => patternsFor((each) => matchesWildcard(each, name));
  for (const [name, tools] of OPENCODE) {
    const patterns = named(name);
    const rule = `${name}: ${patterns.findLast((each) => each.action !== 'allow')?.action}`;
    for (const tool of tools) if (!draft.restrict(tool, patterns)) draft.giveUp([tool], key, rule);
  }
  // OpenCode has no such permissions, but whoever wrote one meant it.
  for (const name of EDITING.slice(1)) {
    for (const tool of ['write', 'edit'])
      draft.restrict(
        tool,
        patternsFor((each) => each === name),
      );
  }
  // An MCP tool's permission is `server_tool`, and is asked for with the pattern `*`.
  const ofServers = rules
    .filter((rule) => /[_*?]/.test(rule.key) && !NOT_OF_SERVERS.includes(rule.key))
    .flatMap((rule) =>
      rule.patterns.filter(({ match }) => /^\*+$/.test(match)).map((each) => ({ ...each, match: rule.key })),
    );
  draft.restrict('mcp', ofServers);
  // Cadre asks there anyway.
  const outside = named('external_directory');
  if (outside.some((each) => each.action === 'deny')) draft.addRules('outside', outside);
}
