import { z } from 'zod';
import { inEnglish } from '../harness/failure.ts';
import { defineTool, ToolError } from '../harness/tool.ts';
import { textOf } from '../knowledge/invocation.ts';
import { lineFor, search } from '../orchestrator/listing.ts';

export const skillTool = defineTool({
  name: 'skill',
  repeatable: true,
  input: z.object({ name: z.string().min(1) }),
  access: () => [],
  async run({ name }, { reader }) {
    if (!reader) throw new ToolError('There are no skills here.', 'Go on without one.');
    const { knowledge } = reader;
    const wanted = name.trim().replace(/^\//, '');
    const problem = knowledge.broken.get(wanted.toLowerCase());
    if (problem) throw new ToolError(await inEnglish(problem), 'Go on without it, and tell the user.');

    const guide = knowledge.find(wanted);
    if (!guide) {
      const matches = search(
        knowledge.guides.filter(({ forModel }) => forModel),
        wanted,
      );
      const lines = matches.map((match) => lineFor(match)).join('\n');
      return {
        text: lines
          ? `Load one of these by its name:\n${lines}`
          : 'No skill matches. Try other words, or go on without.',
        view: { kind: 'matches', count: matches.length },
      };
    }
    if (!guide.forModel && guide.apply !== 'always' && !reader.wasInvoked(guide))
      throw new ToolError(`Only the user can start ${guide.name}.`, `They can type /${guide.name}.`, 'refused');
    const text = textOf(knowledge, guide);
    return {
      text: reader.has(text) ? 'You have it already, above.' : `Follow this:\n${text}`,
      view: { kind: 'skill', name: guide.name },
    };
  },
});
