import type { AgentDefinition } from '../../shared/agent.ts';
import { ruleForPath } from '../harness/ordered-rules.ts';
import { existing } from '../harness/sandbox/mounts.ts';
import { rosterOf } from '../orchestrator/listing.ts';
import { paragraphs, prompt } from '../prompts.ts';
import { blockOf, type Guide } from './guide.ts';
import { textOf } from './invocation.ts';
import type { Knowledge } from './knowledge.ts';

/** The blocks of these guides, each text once, less those that the agent `has`. An import is no way round its rules. */
export function blocksOf(
  { sources }: Knowledge,
  guides: Guide[],
  agent: AgentDefinition,
  has: (text: string) => boolean = () => false,
): string[] {
  const seen = new Set<string>();
  const mayRead = (file: string): boolean =>
    !agent.rules || ruleForPath(agent, 'read', sources.workspace.path, existing(file) ?? file) === undefined;
  return guides.flatMap((guide) =>
    guide.passages
      .filter(
        ({ file, text, isImport }) => (!isImport || mayRead(file)) && seen.size < seen.add(text).size && !has(text),
      )
      .map((passage) => blockOf(guide, passage)),
  );
}

/** An agent that only works a screen has no use for the project's conventions. */
export const alwaysFor = ({ guides }: Knowledge, { tools }: AgentDefinition): Guide[] =>
  tools.join() === 'computer' ? [] : guides.filter(({ apply }) => apply === 'always');

export const ownSkillsOf = (knowledge: Knowledge, { skills = [] }: AgentDefinition): Guide[] =>
  skills.flatMap((name) => knowledge.find(name) ?? []);

/** What an agent's system prompt holds of the guides: those that always apply, its own skills, and a list of others. */
export function openingFor(knowledge: Knowledge, agent: AgentDefinition): string {
  const always = blocksOf(knowledge, alwaysFor(knowledge, agent), agent);
  const own = ownSkillsOf(knowledge, agent);
  const listed = knowledge.guides.filter((guide) => guide.apply === 'model' && !own.includes(guide));
  const roster = agent.tools.includes('skill') && rosterOf(listed, 'prompts/more-skills');
  return paragraphs([
    always.length > 0 ? [prompt('prompts/instructions'), ...always].join('\n') : undefined,
    ...own.map((guide) => textOf(knowledge, guide)),
    roster ? prompt('prompts/skills', { skills: roster }) : undefined,
  ]);
}
