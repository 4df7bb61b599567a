import { z } from 'zod';
import { RULE_ACTIONS, RULE_SUBJECTS } from '../../shared/agent.ts';
import { PLAIN_NAME } from '../../shared/logins.ts';
import { BROWSER_LEVELS } from '../../shared/requests.ts';
import { commandRulesSchema } from '../../shared/settings.ts';
import { agentName, contextFields, count, flag, list, oneOf, toolList, words } from './values.ts';

const ruleList = z.strictObject({
  on: oneOf(RULE_SUBJECTS),
  patterns: z.array(z.strictObject({ match: words, action: oneOf(RULE_ACTIONS) })),
});

/** The front matter of Cadre's own agent files. The descriptions are what an editor shows. */
export const agentSchema = z.object({
  name: agentName.optional().describe("Its name, in any script. Without one it has the file's."),
  description: words.default('').describe('When to use it. Other agents choose by this.'),
  notFor: words.optional().describe('What it does not handle.'),
  enabled: flag.optional().describe('False switches it off.'),
  hidden: flag.optional().describe('It runs when named, but no agent is told of it.'),
  model: words.optional().describe("main, vision, fast, or a model's own name."),
  modelOptions: z.record(z.string(), z.unknown()).optional().describe('Options for its model, such as temperature.'),
  tools: toolList.default([]).describe('Its tools. "*" is all but browser, computer and those that generate.'),
  disallowedTools: toolList.default([]).describe('Tools that it never has.'),
  readOnly: flag.default(false).describe('It changes no file, by tool or by command.'),
  delegates: list.optional().describe('The only agents that it may delegate to; * stands for any characters.'),
  maxTurns: count.optional().describe('The most steps that it may take.'),
  ...contextFields,
  permissions: commandRulesSchema.optional().describe('Commands to allow, ask about or deny.'),
  rules: z.array(ruleList).optional().describe('Ordered patterns that can only narrow. The last that matches decides.'),
  delegateRules: z.array(ruleList).optional().describe('Ordered patterns that bind every agent below it.'),
  neverAsks: flag.optional().describe('What would need approval is refused instead.'),
  workingDir: words.pipe(z.string().min(1)).optional().describe('The folder of the workspace that it works in.'),
  writes: list.optional().describe('Globs outside which it cannot write.'),
  browser: oneOf(BROWSER_LEVELS).default('type').describe('The most that it may do on a page.'),
  allowedHosts: list.optional().describe('Hosts that it may reach, besides those in the settings.'),
  login: words
    .pipe(z.string().regex(PLAIN_NAME, 'expected the name of a saved login'))
    .optional()
    .describe('The saved login that its browser starts with.'),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]).transform(String))
    .optional()
    .describe('Variables for its commands.'),
  isolation: oneOf(['worktree']).optional().describe('It works in a copy, which is merged when it finishes.'),
  skills: list.optional().describe('The skills that it starts with, by name.'),
  mcpServers: list.optional().describe('The only MCP servers that it has.'),
  mcpTools: list.optional().describe('The only MCP tools that it has, as mcp__server__tool.'),
});
