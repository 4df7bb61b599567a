import { descriptionOf } from '../../shared/agent-description.ts';
import { readAgentFields } from '../../shared/agent-fields.ts';
import type { AgentCatalog, AgentDefinition, AgentFormat, AgentOrigin, InactiveAgent } from '../../shared/agent.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Language } from '../../shared/settings.ts';
import { folderName } from '../state/workspace.ts';

/** A line of the list: an agent in use or not, a file that gives none, or one that is not saved yet. */
export interface AgentRow extends AgentOrigin {
  name: string;
  /** In the user's language, where Cadre has it. */
  description?: string;
  definition?: AgentDefinition;
  imported: boolean;
  /** It is new or built in, so saving makes a file. */
  needsFile?: boolean;
  off?: InactiveAgent['offIn'];
  /** Another of its name is used instead. */
  replaced?: boolean;
  broken?: Problem;
}

export const TOOL_MAKERS: Record<AgentFormat, string> = {
  cadre: 'Cadre',
  soloncode: 'SolonCode',
  'sub-agents': 'SolonCode',
  claude: 'Claude Code',
  qoder: 'Qoder',
  opencode: 'OpenCode',
  copilot: 'Copilot',
  codex: 'Codex',
};

export const sameName = (one: string, other: string): boolean =>
  one.trim().toLowerCase() === other.trim().toLowerCase();

export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';

/** Nothing when the text has no such field, and the file's name stands in. */
export function nameIn(text: string): string | undefined {
  const name = readAgentFields(text)?.['name'];
  return name === undefined || name === null ? undefined : textOf(name).trim();
}

function rowOf({ name, file, source, format }: AgentOrigin & { name: string }): AgentRow {
  return {
    name,
    file,
    source,
    format,
    imported: format !== undefined && format !== 'cadre',
    needsFile: source === 'builtin',
  };
}

const SOURCES = ['workspace', 'home', 'builtin'];
const rank = (row: AgentRow): number => (row.replaced ? 6 : 0) + (row.imported ? 3 : 0) + SOURCES.indexOf(row.source);
const { compare } = new Intl.Collator(undefined, { numeric: true });

export function rowsOf({ agents, inactive, broken }: AgentCatalog, language: Language): AgentRow[] {
  const defined = (definition: AgentDefinition): AgentRow => ({
    ...rowOf(definition),
    definition,
    description: descriptionOf(definition, language),
  });
  return [
    ...agents.map(defined),
    ...inactive.map(({ definition, reason, offIn }) => ({
      ...defined(definition),
      ...(reason === 'off' ? { off: offIn ?? 'home' } : { replaced: true }),
    })),
    ...broken.map((file) => ({ ...rowOf(file), name: folderName(file.file), broken: file.problem })),
  ].sort((one, other) => rank(one) - rank(other) || compare(one.name, other.name));
}

/** For an open document that the catalog does not have: a new one, or one whose file has just come or gone. */
export const unlistedRow = (file: string, text: string, isNew: boolean): AgentRow => ({
  name: nameIn(text) ?? '',
  file,
  source: 'workspace',
  imported: false,
  needsFile: isNew,
});

export const isRow = (row: AgentRow, { file, name }: { file: string; name?: string }): boolean =>
  row.file === file && (name === undefined || row.name === name);
