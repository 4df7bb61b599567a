import { basename, extname } from 'node:path';
import { z } from 'zod';
import { type AgentDefinition, TOOL_NAMES, type ToolName } from '../../shared/agent.ts';
import { PLAIN_NAME } from '../../shared/logins.ts';
import type { Problem } from '../../shared/problems.ts';
import { BROWSER_LEVELS } from '../../shared/requests.ts';
import { commandRulesSchema } from '../../shared/settings.ts';
import { readFrontMatter } from './front-matter.ts';

const WRITING_TOOLS: ToolName[] = ['write', 'edit'];
const BY_NAME_ONLY: ToolName[] = ['browser', 'computer'];
// Ignoring one of these would give an agent more than its author meant it to have.
const UNENFORCED_RULES = ['permission', 'permissionRules', 'permissionMode', 'allowedTools'];

const words = z.string().trim();
const list = (separator: RegExp): z.ZodType<string[]> =>
  z
    .union([z.array(z.string()), z.string()], 'expected a list')
    .transform((entries) => [entries].flat().flatMap((entry) => entry.split(separator)))
    .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean));
const count = z.coerce.number().int().positive().optional();
const toolList = list(/[,，、](?![^(]*\))/);

const fieldsSchema = z.object({
  name: words.min(1).max(100).optional(),
  description: words.default(''),
  notFor: words.optional(),
  hidden: z.boolean().optional(),
  delegates: list(/[,，、]/).optional(),
  allowedHosts: list(/[,，、]/).optional(),
  skills: list(/[,，、]/).optional(),
  mcpServers: list(/[,，、]/).optional(),
  model: words.optional(),
  tools: toolList.default([]),
  disallowedTools: toolList.default([]),
  readOnly: z.boolean().default(false),
  maxTurns: count,
  autoRethink: z.boolean().optional(),
  sessionWindowSize: z.coerce.number().int().nonnegative().optional(),
  summaryWindowSize: count,
  summaryWindowToken: count,
  permissions: commandRulesSchema.optional(),
  workingDir: words.min(1).optional(),
  writes: list(/[,，、](?![^{]*\})/).optional(),
  browser: z.enum(BROWSER_LEVELS).default('type'),
  login: z.coerce.string().trim().regex(PLAIN_NAME, 'expected the name of a saved login').optional(),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]).transform(String))
    .optional(),
  isolation: z.literal('worktree').optional(),
});

const plain = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');
const KNOWN_KEYS = new Map([...Object.keys(fieldsSchema.shape), ...UNENFORCED_RULES].map((key) => [plain(key), key]));

export function parseAgentFile(file: string, text: string, source: AgentDefinition['source']): AgentDefinition {
  const { fields, body, broken } = readFrontMatter(file, text);
  const written = new Map<string, string>();
  const warnings: Problem[] = [];
  for (const key of Object.keys(fields).filter((name) => fields[name] !== null)) {
    const known = KNOWN_KEYS.get(plain(key));
    if (!known) warnings.push({ code: 'agentFieldIgnored', params: { field: key } });
    else if (written.has(known)) throw broken(key, `repeats ${written.get(known)}`);
    else written.set(known, key);
  }

  const parsed = fieldsSchema.safeParse(Object.fromEntries([...written].map(([known, key]) => [known, fields[key]])));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw broken(written.get(String(issue?.path[0])) ?? '', issue?.message ?? '');
  }
  const { name, model, tools, disallowedTools, readOnly, ...rest } = parsed.data;

  const unenforced = UNENFORCED_RULES.find((key) => written.has(key));
  if (unenforced) warnings.push({ code: 'agentRulesUnsupported', params: { field: unenforced } });
  if (!rest.description) warnings.push({ code: 'agentNoDescription' });
  for (const tool of [...tools, ...disallowedTools]) {
    if (toolsNamed(tool).length === 0) warnings.push({ code: 'agentUnknownTool', params: { tool } });
  }
  // A denial of part of a tool, such as `bash(rm:*)`, takes the whole tool.
  const denied = disallowedTools.flatMap((entry) =>
    entry === '*' ? TOOL_NAMES : toolsNamed(entry.replace(/\(.*/s, '')),
  );
  if (unenforced) denied.push('bash');
  const allowed = tools.flatMap(toolsNamed);
  // It only manages what the shell has started.
  (allowed.includes('bash') && !denied.includes('bash') ? allowed : denied).push('process');

  const definition: AgentDefinition = {
    ...rest,
    name: name ?? basename(file, extname(file)),
    model: model && model !== 'inherit' ? model : undefined,
    instructions: body,
    source,
    file,
    tools: TOOL_NAMES.filter((tool) => allowed.includes(tool) && !denied.includes(tool)),
    readOnly: false,
    warnings,
  };
  return readOnly || unenforced ? asReadOnly(definition) : definition;
}

export function asReadOnly(definition: AgentDefinition): AgentDefinition {
  return { ...definition, readOnly: true, tools: definition.tools.filter((tool) => !WRITING_TOOLS.includes(tool)) };
}

function toolsNamed(entry: string): ToolName[] {
  return TOOL_NAMES.filter((tool) =>
    entry === '*' ? !BY_NAME_ONLY.includes(tool) : tool === entry.trim().toLowerCase(),
  );
}
