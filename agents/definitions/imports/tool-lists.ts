import type { RuleAction } from '../../../shared/agent.ts';
import { hostIn } from '../../../shared/hosts.ts';
import type { Fields } from '../fields.ts';
import { isMcpName } from '../tool-names.ts';
import { toolList } from '../values.ts';
import type { Draft, Patterns } from './draft.ts';
import { allIn, deniedBy, type ToolTable } from './tool-tables.ts';

const PATH_TOOLS = ['read', 'write', 'edit'];
// Copilot's own groups of tools. A name with any other first part is an MCP server's.
const GROUPS = /^(agent|edit|execute|read|search|vscode|web)\//i;

const isOfServer = (name: string, table: ToolTable): boolean =>
  isMcpName(name) && !GROUPS.test(name) && !table.has(name.toLowerCase());

/** `domain:example.com` allows that host alone, and holds back those below it too. */
function hostsOf(limit: string, action: RuleAction): string[] | undefined {
  const [, wildcard = '', name] = /^domain:\s*(\*\.)?([^\s*/:,]+?)\.?$/i.exec(limit) ?? [];
  const host = name && hostIn(name);
  if (!host) return undefined;
  return action === 'allow' ? [wildcard + host] : [wildcard + host, `*.${host}`];
}

/** `Bash(git diff:*)` is a name and a limit. */
function parts(entry: string): { name: string; limit?: string } {
  const [, name = entry, limit] = /^([^(]*)\((.*)\)$/s.exec(entry) ?? [];
  return { name: name.toLowerCase(), limit: limit?.trim() === '*' ? undefined : limit?.trim() };
}

/** What a limit comes to in Cadre's patterns, or nothing if they cannot say it. */
function matchesOf(tool: string, limit: string, action: RuleAction): string[] | undefined {
  if (tool === 'bash') return limit.split(/(?<=[: ]\*)\s*[,，]\s*/).map((each) => each.replace(/:\*$/, ' *'));
  if (tool === 'mcp') return isMcpName(limit) ? [limit] : undefined;
  if (tool === 'webfetch') return hostsOf(limit, action);
  if (tool === 'task') return limit.split(/[,，、]/).map((name) => name.trim());
  if (!PATH_TOOLS.includes(tool) || /[[{!]/.test(limit)) return undefined;
  // As in a .gitignore, except that two slashes begin an absolute path.
  const path = limit.replace(/^\.?\//, '').replace(/\/$/, '');
  if (action !== 'allow') return [path, `${path}/*`];
  // Their `*` stops at a slash and Cadre's does not, so only `**` can be allowed.
  return /[*?]/.test(path.replace(/\*\*(\/\*|$)/, '')) ? undefined : [path.replace(/\*\*(\/\*)?/, '*'), `${path}/*`];
}

/** Leaves the agent only the tools that the list under `key` names. Gives the MCP names in it. */
export function keepListed(draft: Draft, key: string, table: ToolTable): string[] {
  const { fields } = draft;
  // A key with nothing after it may be a list that was lost.
  if (fields.raw(key) === null) draft.lock({ path: fields.pathOf(key), detail: 'expected a list' });
  const entries = draft.restriction(key, toolList);
  if (!entries) return [];
  const limits = new Map<string, { entry: string; limit?: string }[]>();
  for (const entry of entries) {
    const { name, limit } = parts(entry);
    const tools = table.get(name) ?? (name === '*' ? allIn(table) : undefined);
    if (!tools && !isMcpName(name)) fields.warnOfTool(key, entry, [...table.keys()]);
    for (const tool of tools ?? []) limits.set(tool, [...(limits.get(tool) ?? []), { entry, limit }]);
  }
  const mcpTools = entries.filter((entry) => isOfServer(entry, table));
  if (mcpTools.length > 0 && !limits.has('mcp'))
    limits.set(
      'mcp',
      mcpTools.map((entry) => ({ entry, limit: entry })),
    );
  draft.keepOnly([...limits.keys(), ...(fields.has('memory') ? ['memory'] : [])]);
  for (const [tool, each] of limits) {
    if (each.some(({ limit }) => limit === undefined)) continue;
    const matches = each.flatMap(({ limit = '' }) => matchesOf(tool, limit, 'allow') ?? []);
    const allowed = matches.map((match): Patterns[number] => ({ match, action: 'allow' }));
    if (matches.length === 0 || !draft.restrict(tool, [{ match: '*', action: 'deny' }, ...allowed]))
      draft.giveUp([tool], key, each[0]?.entry ?? tool);
  }
  return mcpTools;
}

/** Denies, or asks about, what the list under `key` names. */
export function holdListed(draft: Draft, key: string, table: ToolTable, action: 'ask' | 'deny', fields: Fields): void {
  const held = new Map<string, { entry: string; patterns: Patterns }>();
  for (const entry of draft.restriction(key, toolList, fields) ?? []) {
    const written = parts(entry);
    const { name, limit } = isOfServer(written.name, table) ? { name: 'mcp', limit: written.name } : written;
    const tools = name === '*' ? allIn(table) : deniedBy(name, table);
    // Only an agent's own list is checked: a tool's settings name many more tools than an agent has.
    if (tools.length === 0 && !table.has(name) && !isMcpName(name) && fields === draft.fields)
      fields.warnOfTool(key, entry, [...table.keys()]);
    // A rule on the paths that may be edited holds for writing them too.
    for (const tool of name === 'edit' && limit ? ['write', 'edit'] : tools) {
      const matches = limit === undefined ? ['*'] : matchesOf(tool, limit, action);
      const patterns = [...(held.get(tool)?.patterns ?? []), ...(matches ?? []).map((match) => ({ match, action }))];
      if (matches) held.set(tool, { entry, patterns });
      else draft.giveUp([tool], key, entry, fields);
    }
  }
  for (const [tool, { entry, patterns }] of held)
    if (!draft.restrict(tool, patterns)) draft.giveUp([tool], key, entry, fields);
}
