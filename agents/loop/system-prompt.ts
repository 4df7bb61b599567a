import type { AgentDefinition } from '../../shared/agent.ts';
import { prompt } from '../prompts.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };
const LONGEST_DESCRIPTION = 300;

interface Facts {
  definition: AgentDefinition;
  isSubagent: boolean;
  /** Those that it may delegate to. */
  delegates: AgentDefinition[];
  cwd: string;
  scratch: string;
}

/** What differs between agents of one kind comes last, so that a provider can cache the rest for all of them. */
export function systemPrompt({ definition, isSubagent, delegates, cwd, scratch }: Facts): string {
  const roster = delegates.map(
    ({ name, description }) => `- ${name}: ${description.replace(/\s+/g, ' ').slice(0, LONGEST_DESCRIPTION)}`,
  );
  const sections = [
    definition.instructions,
    prompt('prompts/conduct'),
    isSubagent && prompt('prompts/subagent'),
    delegates.length > 0 && prompt('prompts/delegates', { agents: roster.join('\n') }),
    definition.writes && prompt('prompts/owned-paths', { paths: definition.writes.join(', ') }),
    prompt('prompts/environment', {
      cwd,
      scratch,
      system: SYSTEMS[process.platform] ?? process.platform,
      date: today(),
    }),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
