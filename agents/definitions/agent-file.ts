import { MODEL_ROLES } from '../../shared/model-settings.ts';
import type { z } from 'zod';
import { fieldKey } from '../../shared/agent-keys.ts';
import { type AgentDefinition, BY_NAME_ONLY } from '../../shared/agent.ts';
import { agentSchema } from './agent-schema.ts';
import { type Document, originOf } from './document.ts';
import { faultsIn, Fields } from './fields.ts';
import { CLAUDE, deniedBy } from './imports/tool-tables.ts';
import { apparentName, isError, type Reading, rejected, stemOf } from './reading.ts';
import { respelt } from './spelling.ts';
import { Unreadable } from './syntax/parsed.ts';
import { isMcpName, KNOWN_TOOLS, toolsAmong, WRITING_TOOLS } from './tool-names.ts';
import { toolList } from './values.ts';

// Ignoring one of these would give an agent more than its author meant it to have.
const UNENFORCED_RULES = [
  'permission',
  'permissionRules',
  'permissionMode',
  'allowedTools',
  'deniedTools',
  'disallowTools',
];
const KNOWN_KEYS = new Map([...Object.keys(agentSchema.shape), ...UNENFORCED_RULES].map((key) => [fieldKey(key), key]));

/** One of Cadre's own agent files. */
export function readAgentFile(document: Document): Reading {
  if (document.problem) return rejected(document, document.problem);
  const fields = new Fields(document);
  const { notes } = fields;
  const parsed = agentSchema.safeParse(respelt(agentSchema, knownValues(fields)));
  for (const {
    path: [key, ...path],
    detail,
  } of parsed.error?.issues.flatMap((issue) => faultsIn(issue)) ?? [])
    fields.report({ path: [...fields.pathOf(String(key)), ...path], detail }, 'agentFileBroken', 'error');

  const unenforced = UNENFORCED_RULES.find((key) => fields.has(key));
  if (unenforced) fields.warn(unenforced, 'agentRulesUnsupported', { field: unenforced });
  if (!fields.has('description') || parsed.data?.description === '') fields.warn('description', 'agentNoDescription');
  for (const key of ['tools', 'disallowedTools'] as const) {
    for (const tool of parsed.data?.[key] ?? fields.check(key, toolList).value ?? [])
      if (!isMcpName(tool) && (key === 'tools' ? toolsNamed(tool) : toolsDenied(tool)).length === 0)
        fields.warnOfTool(key, tool, KNOWN_TOOLS);
  }
  if (!parsed.success || notes.some(isError)) return { document, path: [], name: apparentName(document), notes };

  const { name = stemOf(document.file), enabled, model, tools, disallowedTools, readOnly, ...rest } = parsed.data;
  const denied = disallowedTools.flatMap(toolsDenied);
  if (unenforced) denied.push('bash', 'webfetch', 'websearch', 'codesearch', 'mcp');
  const mcp = mcpRights(parsed.data);
  const namesServers = Boolean(rest.mcpServers?.length || mcp.mcpTools?.length);
  const allowed = new Set(
    [...tools, ...(namesServers ? ['mcp'] : [])].flatMap(toolsNamed).filter((tool) => !denied.includes(tool)),
  );
  const definition: AgentDefinition = {
    ...rest,
    ...mcp,
    ...originOf(document),
    name,
    model: modelNamed(model),
    instructions: document.body ?? '',
    tools: toolsAmong(allowed).filter((tool) => !denied.includes(tool)),
    readOnly: false,
    warnings: notes.map(({ problem }) => problem),
  };
  const limited = readOnly || unenforced ? asReadOnly(definition) : definition;
  return { document, path: [], name, definition: limited, notes, isOff: enabled === false };
}

/** What the names of MCP tools in its two lists come to. */
function mcpRights(file: z.infer<typeof agentSchema>): Pick<AgentDefinition, 'mcpTools' | 'rules'> {
  const named = file.tools.filter(isMcpName);
  const patterns = file.disallowedTools
    .map((entry) => ({ match: entry.replace(/\(.*/s, ''), action: 'deny' as const }))
    .filter(({ match }) => isMcpName(match));
  return {
    ...((file.mcpTools || named.length > 0) && { mcpTools: [...(file.mcpTools ?? []), ...named] }),
    ...(patterns.length > 0 && { rules: [...(file.rules ?? []), { on: 'mcp', patterns }] }),
  };
}

/** Under the schema's own keys. Whatever else is written is noted. */
function knownValues(fields: Fields): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const key of fields.keys.filter((each) => fields.has(each))) {
    const known = KNOWN_KEYS.get(fieldKey(key));
    const value = fields.raw(key);
    if (!known) fields.warn(key, 'agentFieldIgnored', { field: key });
    else if (value instanceof Unreadable)
      fields.report({ path: [key], detail: value.detail, position: value.position }, 'agentFileBroken', 'error');
    else values[known] = value;
  }
  return values;
}

export function asReadOnly(definition: AgentDefinition): AgentDefinition {
  return { ...definition, readOnly: true, tools: definition.tools.filter((tool) => !WRITING_TOOLS.includes(tool)) };
}

function modelNamed(written = ''): string | undefined {
  const name = written.toLowerCase();
  return name === '' || name === 'inherit' ? undefined : (MODEL_ROLES.find((role) => role === name) ?? written);
}

/** A denial of part of a tool, such as `bash(rm:*)`, takes the whole tool. So does another tool's name for it. */
function toolsDenied(entry: string): string[] {
  if (entry === '*') return KNOWN_TOOLS;
  const name = entry.replace(/\(.*/s, '').toLowerCase();
  return KNOWN_TOOLS.includes(name) ? [name] : deniedBy(name, CLAUDE);
}

function toolsNamed(entry: string): string[] {
  const name = entry.toLowerCase();
  return KNOWN_TOOLS.filter((tool) => (entry === '*' ? !BY_NAME_ONLY.includes(tool) : tool === name));
}
