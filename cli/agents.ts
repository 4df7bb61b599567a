import { styleText } from 'node:util';
import type { AgentDefinition } from '../shared/agent.ts';
import { descriptionOf } from '../shared/agent-description.ts';
import { withEngine } from './with-engine.ts';
import { complain, inert, type Words } from './words.ts';

export function listAgents({ cwd = '.', json }: { cwd?: string; json?: true }): Promise<number> {
  return withEngine(async (engine, words) => {
    const { agents, problems } = await engine.listAgents(cwd);
    for (const problem of problems) complain(words.problem(problem));
    if (!json) return agents.map((agent) => asText(agent, words));
    const data = agents.map((agent) => asData(agent, words));
    return [JSON.stringify(data, null, 2)];
  });
}

function asData(
  { name, description, source, format, file, model, writtenModel, maxTurns, tools, warnings }: AgentDefinition,
  words: Words,
): object {
  return {
    name,
    description,
    builtin: source === 'builtin',
    file,
    format: format ?? 'cadre',
    model: writtenModel ?? (format ? null : (model ?? null)),
    maxTurns: maxTurns ?? null,
    tools,
    warnings: warnings.map((warning) => words.problem(warning)),
  };
}

function asText({ name, description, source, file, tools, warnings }: AgentDefinition, words: Words): string {
  const lines = [
    `${styleText('bold', inert(name))}  ${styleText('dim', source === 'builtin' ? words.say('builtin') : inert(file))}`,
    description && `  ${inert(descriptionOf({ name, description }, words.language))}`,
    styleText('dim', `  ${tools.join(', ') || words.say('noTools')}`),
    ...warnings.map((warning) => styleText('yellow', `  ${inert(words.problem(warning))}`)),
  ];
  return lines.filter(Boolean).join('\n');
}
