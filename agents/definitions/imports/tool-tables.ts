/** Another tool's names for its tools, in lower case, each with Cadre's tools that it stands for. */
export type ToolTable = Map<string, string[]>;

/** From `Cadre's name: their names`. The names under `none` are theirs too, and stand for nothing here. */
function table(columns: Record<string, string>): ToolTable {
  const names: ToolTable = new Map();
  for (const [tool, theirs] of Object.entries(columns)) {
    for (const name of theirs.toLowerCase().split(/\s+/))
      names.set(name, [...(names.get(name) ?? []), ...(tool === 'none' ? [] : [tool])]);
  }
  return names;
}

export const allIn = (names: ToolTable): string[] => [...new Set([...names.values()].flat())];

export const SOLONCODE = table({
  list: 'list ls * **',
  read: 'read edit pi * **',
  glob: 'glob * **',
  grep: 'grep * **',
  write: 'write edit pi * **',
  edit: 'edit pi * **',
  bash: 'bash pi * **',
  lsp: 'lsp * **',
  webfetch: 'webfetch * **',
  websearch: 'websearch * **',
  codesearch: 'codesearch * **',
  task: 'task subagent * **',
  skill: 'skill * **',
  memory: 'memory **',
  todo: 'todo todoread todowrite * **',
  generate_agent: 'generate **',
  mcp: 'mcp **',
  none: 'code openapi hitl bash_start bash_wait bash_stdin bash_stop',
});

export const SUB_AGENTS = table({
  list: 'read',
  read: 'read',
  glob: 'read',
  grep: 'read',
  write: 'edit',
  edit: 'edit',
  bash: 'run',
  browser: 'browser',
});

const CLAUDE_COLUMNS = {
  list: 'LS Glob',
  read: 'Read NotebookRead',
  glob: 'Glob',
  grep: 'Grep',
  write: 'Write',
  edit: 'Edit MultiEdit',
  bash: 'Bash PowerShell',
  lsp: 'LSP',
  webfetch: 'WebFetch',
  websearch: 'WebSearch',
  mcp: 'mcp__*',
  task: 'Agent Task',
  skill: 'Skill',
  todo: 'TodoWrite',
  none: `AskUserQuestion NotebookEdit BashOutput KillShell KillBash EnterPlanMode ExitPlanMode SlashCommand TodoRead
    TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate ToolSearch SendMessage`,
};
export const CLAUDE = table(CLAUDE_COLUMNS);
export const QODER = table({ ...CLAUDE_COLUMNS, bash: 'Bash PowerShell Shell', ask: 'AskUserQuestion' });

export const OPENCODE = table({
  list: 'list',
  read: 'read',
  glob: 'glob',
  grep: 'grep',
  write: 'edit',
  edit: 'edit',
  bash: 'bash',
  lsp: 'lsp',
  webfetch: 'webfetch',
  websearch: 'websearch',
  codesearch: 'codesearch',
  task: 'task',
  skill: 'skill',
  todo: 'todowrite todoread',
  ask: 'question',
});

export const COPILOT = table({
  list: 'search search/listDirectory LS Glob',
  read: 'read read/readFile NotebookRead',
  glob: 'search search/fileSearch Glob',
  grep: 'search search/textSearch codebase Grep',
  write: 'edit edit/createFile Write',
  edit: 'edit edit/editFiles editFiles MultiEdit',
  bash: 'execute shell bash powershell runCommands execute/runInTerminal',
  lsp: 'usages problems LSP',
  webfetch: 'web fetch web/fetch WebFetch',
  websearch: 'web WebSearch',
  codesearch: 'githubRepo',
  mcp: 'mcp__*',
  task: 'agent custom-agent runSubagent Task',
  memory: 'vscode/memory',
  todo: 'todo todos TodoWrite',
  none: `changes extensions findTestFiles github new openSimpleBrowser runNotebooks runTasks runTests searchResults
    terminalLastCommand terminalSelection testFailure think vscode vscodeAPI NotebookEdit`,
});

/** Codex names no tools: its agents read, patch, plan and run commands. */
export const CODEX_TOOLS = ['list', 'read', 'glob', 'grep', 'write', 'edit', 'bash', 'todo'];

/** What a name in a deny list takes away. Another tool's name for the same thing does so too. */
export function deniedBy(name: string, own: ToolTable): string[] {
  // What SolonCode's `edit` brings with it goes only if that is denied too.
  if (name === 'edit' && own !== COPILOT && own !== OPENCODE) return ['edit'];
  // Here a command is started in the background by the shell tool itself.
  if (name === 'bash_start') return ['bash'];
  if (/^bash_(wait|stdin|stop)$/.test(name)) return ['process'];
  return own.get(name) ?? [QODER, SOLONCODE, OPENCODE, COPILOT].find((other) => other.has(name))?.get(name) ?? [];
}
