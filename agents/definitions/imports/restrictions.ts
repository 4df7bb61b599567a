import { z } from 'zod';
import { RULE_ACTIONS } from '../../../shared/agent.ts';
import { matchesWildcard } from '../../files/wildcard.ts';
import { isMcpName } from '../tool-names.ts';
import { flag, integer, oneOf, words } from '../values.ts';
import type { Draft } from './draft.ts';
import { applyPermissions, permissionsSchema } from './opencode-rules.ts';
import { holdListed, keepListed } from './tool-lists.ts';
import { deniedBy, OPENCODE, SOLONCODE, type ToolTable } from './tool-tables.ts';

const permissionMode = oneOf(['default', 'manual', 'acceptEdits', 'auto', 'dontAsk', 'bypassPermissions', 'plan']);
// Of rules with one priority, the last in this list wins.
const TIES = ['ask', 'allow', 'deny'];

const rankedRules = z.array(
  z.object({
    toolName: words.transform((name) => name.toLowerCase()),
    behavior: oneOf(RULE_ACTIONS),
    pattern: words.nullish(),
    priority: integer.nullish(),
  }),
);

function applyMode(draft: Draft, key: string): void {
  const mode = draft.restriction(key, permissionMode);
  if (mode === 'plan') draft.makeReadOnly();
  if (mode === 'dontAsk') draft.neverAsk();
  if (mode === 'bypassPermissions' || mode === 'auto')
    draft.fields.warn(key, 'agentFieldInert', { field: `${key}: ${mode}` });
}

/** SolonCode's rules, of which the highest priority wins. */
function applyRanked(draft: Draft, key: string): void {
  const rules = (draft.restriction(key, rankedRules) ?? []).toSorted(
    (a, b) => (a.priority ?? 0) - (b.priority ?? 0) || TIES.indexOf(a.behavior) - TIES.indexOf(b.behavior),
  );
  // Their patterns are about arguments, which Cadre's rules do not look at.
  const held = rules.filter(({ toolName, behavior }) => isMcpName(toolName) && behavior !== 'allow');
  for (const { toolName, behavior } of held) draft.restrict('mcp', [{ match: toolName, action: behavior }]);
  const known = [...SOLONCODE.keys()].filter((name) => !/^(\*+|pi)$/.test(name));
  const named = rules.map(({ toolName }) => toolName).filter((name) => !name.includes('*'));
  for (const name of new Set([...known, ...named])) {
    const own = rules.filter(({ toolName }) => matchesWildcard(toolName, name));
    // A rule for all tools says nothing of the shell's helpers that it does not say of the shell.
    if (name.startsWith('bash_') && !named.includes(name)) continue;
    if (isMcpName(name)) continue;
    const tools = deniedBy(name, SOLONCODE);
    if (tools.length === 0 && !known.includes(name)) draft.fields.warnOfTool(key, name, known);
    const patterns = own.map(({ pattern, behavior }) => ({ match: pattern || '*', action: behavior }));
    const hasSets = name !== 'bash' && patterns.some(({ match, action }) => action !== 'allow' && /[[{]/.test(match));
    for (const tool of tools) if (hasSets || !draft.restrict(tool, patterns)) draft.giveUp([tool], key, name);
  }
}

function applyMap(draft: Draft, key: string): void {
  const permissions = draft.restriction(key, permissionsSchema);
  if (permissions) applyPermissions(draft, [permissions], key);
}

/** The lines of a map that were not indented pass for other fields, and leave it empty. */
export function lockIfUnindented(draft: Draft, key: string): void {
  const { fields } = draft;
  if (fields.raw(key) === null && ['*', 'deny', 'ask', 'write', ...OPENCODE.keys()].some((name) => fields.has(name)))
    draft.lock({ path: fields.pathOf(key), detail: 'what belongs under it is not indented' });
}

type Apply = (draft: Draft, key: string, table: ToolTable) => void;

const applyDenials: Apply = (draft, key, table) => holdListed(draft, key, table, 'deny', draft.fields);

/** Claude Code's settings have lists to allow, ask and deny, and people write the same in an agent. */
export function applyLists(draft: Draft, table: ToolTable, lists = draft.fields.within('permissions')): void {
  holdListed(draft, 'deny', table, 'deny', lists);
  holdListed(draft, 'ask', table, 'ask', lists);
}

const RESTRICTIONS: Record<string, Apply> = {
  allowedTools: keepListed,
  disallowedTools: applyDenials,
  disallowTools: applyDenials,
  deniedTools: applyDenials,
  permissionMode: applyMode,
  permissionRules: applyRanked,
  permission: applyMap,
  permissions(draft, key, table) {
    const lists = draft.fields.within(key);
    if (RULE_ACTIONS.some((name) => lists.has(name))) applyLists(draft, table);
    else applyMap(draft, key);
  },
  readOnly(draft, key) {
    if (draft.restriction(key, flag)) draft.makeReadOnly();
  },
};

/**
 * Applies each restriction that any format has, since one under a mistaken key was still meant. Those that are not
 * `native` to this format get a warning. The reader has dealt with those in `except`.
 */
export function applyRestrictions(draft: Draft, table: ToolTable, native: string[], except: string[] = []): void {
  for (const [key, apply] of Object.entries(RESTRICTIONS)) {
    lockIfUnindented(draft, key);
    if (!draft.fields.has(key) || except.includes(key)) continue;
    if (!native.includes(key))
      draft.fields.warn(key, 'agentMistakenKey', { field: String(draft.fields.pathOf(key).at(-1)) });
    apply(draft, key, table);
  }
}
