import { styleText } from 'node:util';
import { createEngine } from '../agents/engine.ts';
import type { AgentDefinition } from '../shared/agent.ts';
import { problemOf } from '../shared/problems.ts';
import { exitCodeBeforeStart } from './exit-codes.ts';
import { complain, inert, loadWords, type Words } from './words.ts';

export async function listAgents({ cwd = '.', json }: { cwd?: string; json?: true }): Promise<number> {
  const engine = createEngine({ env: process.env, interactive: false });
  const words = await loadWords(engine);
  try {
    const { agents, problems } = await engine.listAgents(cwd);
    const text = json
      ? JSON.stringify(
          agents.map((agent) => asData(agent, words)),
          null,
          2,
        )
      : agents.map((agent) => asText(agent, words)).join('\n');
    process.stdout.write(`${text}\n`);
    for (const problem of problems) complain(words.problem(problem));
    return 0;
  } catch (error) {
    complain(words.problem(problemOf(error)));
    return exitCodeBeforeStart(problemOf(error));
  }
}

function asData(
  { name, description, source, file, model, maxTurns, tools, warnings }: AgentDefinition,
  words: Words,
): object {
  return {
    name,
    description,
    builtin: source === 'builtin',
    file,
    model: model ?? null,
    maxTurns: maxTurns ?? null,
    tools,
    warnings: warnings.map((warning) => words.problem(warning)),
  };
}

function asText({ name, description, source, file, tools, warnings }: AgentDefinition, words: Words): string {
  const lines = [
    `${styleText('bold', inert(name))}  ${styleText('dim', source === 'builtin' ? words.say('builtin') : inert(file))}`,
    description && `  ${inert(description)}`,
    styleText('dim', `  ${tools.join(', ') || words.say('noTools')}`),
    ...warnings.map((warning) => styleText('yellow', `  ${inert(words.problem(warning))}`)),
  ];
  return lines.filter(Boolean).join('\n');
}
