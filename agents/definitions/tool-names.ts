import { TOOL_NAMES, type ToolName } from '../../shared/agent.ts';

export const KNOWN_TOOLS: string[] = [...TOOL_NAMES];

export const WRITING_TOOLS = ['write', 'edit'];

export const isMcpName = (name: string): boolean => /^mcp__|^[^(]*\/|_\*$/i.test(name);

/** Those of `names` that Cadre has. `process` only manages what the shell has started, so it goes with `bash`. */
export const toolsAmong = (names: ReadonlySet<string>): ToolName[] =>
  TOOL_NAMES.filter((tool) => names.has(tool === 'process' ? 'bash' : tool));
