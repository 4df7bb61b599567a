import { z } from 'zod';
import type { ToolName } from '../../shared/agent.ts';
import type { Tool } from '../harness/tool.ts';
import type { ToolSpec } from '../models/wire.ts';
import { prompt } from '../prompts.ts';
import { askTool } from './ask.ts';
import { bashTool } from './bash.ts';
import { browserTool } from './browser.ts';
import { computerTool } from './computer.ts';
import { editTool } from './edit.ts';
import { generateAgentTool, generateTeamTool } from './generate.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { listTool } from './list.ts';
import { lspTool } from './lsp.ts';
import { mcpTool } from './mcp.ts';
import { memoryTool } from './memory.ts';
import { processTool } from './process.ts';
import { readTool } from './read.ts';
import { codesearchTool, websearchTool } from './search.ts';
import { skillTool } from './skill.ts';
import { taskTool } from './task.ts';
import { todoTool } from './todo.ts';
import { webfetchTool } from './webfetch.ts';
import { writeTool } from './write.ts';

export const TOOLS: Record<ToolName, Tool> = {
  read: readTool,
  write: writeTool,
  edit: editTool,
  list: listTool,
  glob: globTool,
  grep: grepTool,
  lsp: lspTool,
  bash: bashTool,
  process: processTool,
  webfetch: webfetchTool,
  websearch: websearchTool,
  codesearch: codesearchTool,
  mcp: mcpTool,
  todo: todoTool,
  memory: memoryTool,
  ask: askTool,
  task: taskTool,
  skill: skillTool,
  generate_agent: generateAgentTool,
  generate_team: generateTeamTool,
  browser: browserTool,
  computer: computerTool,
};

// The harness checks these bounds anyway, and every keyword is paid for in every request.
const UNSENT_KEYWORDS = ['$schema', 'minimum', 'maximum', 'exclusiveMinimum', 'minLength'];

const specs = new Map<Tool, ToolSpec>();

/** A tool as the model sees it. */
export function specOf(tool: Tool): ToolSpec {
  let spec = specs.get(tool);
  if (!spec) {
    const schema = JSON.stringify(z.toJSONSchema(tool.input, { io: 'input' }));
    const parameters = JSON.parse(schema, (key, value: unknown) => (UNSENT_KEYWORDS.includes(key) ? undefined : value));
    spec = { name: tool.name, description: prompt(`tools/${tool.name}`), parameters };
    specs.set(tool, spec);
  }
  return spec;
}
