import type { AgentDefinition } from '../../shared/agent.ts';
import { LONGEST_FACT } from '../../shared/memory.ts';
import type { ToolResult } from '../../shared/results.ts';
import { ToolError } from '../harness/tool.ts';
import type { Stage } from '../orchestrator/stage.ts';
import type { MemoryInput } from '../tools/memory.ts';
import { memoryLine, saveFact, toEntry } from './facts.ts';
import { hasReadOutside } from './outside.ts';
import { search } from './search.ts';

const MOST_FOUND = 8;

/** The `memory` tool. An agent writes to its project alone, never to the personal layer. */
export async function consultMemory(
  { run, journal, plan }: Stage,
  { readOnly }: AgentDefinition,
  { query, fact, topic }: MemoryInput,
): Promise<ToolResult> {
  const { services, workspace: project } = run;
  if (!fact?.trim()) {
    const text = query?.trim() || topic?.trim();
    if (!text) throw new ToolError('There is nothing to do.', 'Give a query or a fact.', 'invalid');
    const { hits } = await search(services, plan.settings, project, { text, limit: MOST_FOUND });
    const lines = hits.map(({ memory }) => memoryLine(toEntry(memory)));
    return {
      text: lines.join('\n') || 'Nothing is remembered of that.',
      view: { kind: 'matches', count: lines.length },
    };
  }

  if (readOnly) throw new ToolError('You are read-only.', 'Put the fact in your answer.', 'refused');
  if (plan.options.trial) return { text: 'Not saved, since this is a test chat.' };
  if (fact.length > LONGEST_FACT)
    throw new ToolError('That is too long for one fact.', 'Say it in a sentence or two.', 'invalid');
  const unconfirmed = hasReadOutside(journal.view);
  const saved = saveFact(services, { project, text: fact, topic, unconfirmed, runId: run.id }, false);
  const notes = [
    unconfirmed ? 'Saved. This run has read outside text, so it is recalled only once the user confirms it.' : 'Saved.',
    saved.fact.text !== fact.trim() && 'Its secrets were left out.',
    ...saved.superseded.filter((old) => !old.unconfirmed).map(({ text }) => `It replaces: ${text}`),
  ];
  return { text: notes.filter(Boolean).join('\n') };
}
