import { readdirSync } from 'node:fs';
import type { AgentDefinition, ToolName } from '../../shared/agent.ts';
import { prompt } from '../prompts.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

const LONGEST_LISTING = 400;
const FILE_TOOLS: ToolName[] = ['read', 'write', 'edit', 'list', 'glob', 'grep', 'bash'];

interface Facts {
  definition: AgentDefinition;
  isSubagent: boolean;
  /** The instructions, rules and skills that it starts with. */
  guides: string;
  /** Those that it may delegate to. */
  roster: string;
  /** What it is told of its MCP servers. */
  servers?: string;
  cwd: string;
  scratch: string;
  /** The folder whose entries stand for those of `cwd`, which for an isolated agent is not there yet. */
  listed: string;
}

/** What differs between agents of one kind comes last, so that a provider can cache the rest for all of them. */
export function systemPrompt({ definition, isSubagent, guides, roster, servers, cwd, scratch, listed }: Facts): string {
  const usesFiles = definition.tools.some((tool) => FILE_TOOLS.includes(tool));
  const sections = [
    definition.instructions,
    definition.notFor && prompt('prompts/not-for', { work: definition.notFor }),
    prompt('prompts/conduct'),
    // With no tools it can verify nothing, and change nothing.
    isSubagent && definition.tools.length > 0 && prompt('prompts/subagent'),
    roster && prompt('prompts/delegates', { agents: roster }),
    guides,
    servers,
    definition.writes && prompt('prompts/owned-paths', { paths: definition.writes.join(', ') }),
    `${SYSTEMS[process.platform] ?? process.platform}, ${today()}`,
    usesFiles && prompt('prompts/folders', { cwd, scratch, entries: entriesOf(listed) }),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Saves the step that nearly every job would otherwise begin with. */
function entriesOf(folder: string): string {
  const names = readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name === '.git' || !name.startsWith('.'))
    .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
  const listing = JSON.stringify(names.sort());
  return listing.length > LONGEST_LISTING ? `${listing.slice(0, LONGEST_LISTING).toWellFormed()}…` : listing;
}
