import { styleText } from 'node:util';
import type { Command } from 'commander';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { readDefinitionFile } from '../agents/definitions/definition-file.ts';
import type { Engine } from '../shared/engine-api.ts';
import { ProblemError } from '../shared/problems.ts';
import type { TeamEntry } from '../shared/teams/api.ts';
import { withEngine } from './with-engine.ts';
import { complain, inert, type Words } from './words.ts';

interface Flags {
  cwd?: string;
  json?: true;
  markdown?: string;
}

export function addTeamsCommand(program: Command, exitWith: (code: number) => void): void {
  program
    .command('teams')
    .description('list the teams that a folder can use')
    .option('--cwd <dir>', 'the folder to work on (default: the current one)')
    .option('--json', 'print them as JSON')
    .option('--markdown <name>', 'print one team as a Markdown team file')
    .action(async ({ cwd = '.', json, markdown }: Flags) => {
      const code = await withEngine(async (engine, words) => {
        const teams = await engine.listTeams(cwd);
        if (markdown !== undefined) return [await asMarkdown(engine, words, workspaceFolder(cwd), teams, markdown)];
        return json ? [JSON.stringify(teams, null, 2)] : teams.map((team) => asText(team, words));
      });
      exitWith(code);
    });
}

async function asMarkdown(
  engine: Engine,
  words: Words,
  workspace: string,
  teams: TeamEntry[],
  name: string,
): Promise<string> {
  const { file } = teams.findLast((team) => team.name.toLowerCase() === name.toLowerCase()) ?? {};
  if (!file) throw new ProblemError('teamMissing', { name, names: teams.map((team) => team.name).join(', ') });
  const { text, dropped } = await engine.teamAsMarkdown(workspace, {
    file,
    text: (await readDefinitionFile(file)) ?? '',
  });
  if (dropped.length > 0) complain(words.say('notExported', { steps: dropped.join(', ') }));
  return text.trimEnd();
}

function asText({ name, description, source, file, inputs, broken }: TeamEntry, words: Words): string {
  const options = Object.entries(inputs).map(
    ([key, input]) => `--input ${key}=${String(input.default ?? `<${input.type}>`)}`,
  );
  const lines = [
    `${styleText('bold', inert(name))}  ${styleText('dim', source === 'builtin' ? words.say('builtin') : inert(file))}`,
    description && `  ${inert(description.trim())}`,
    options.length > 0 && styleText('dim', `  ${inert(options.join(' '))}`),
    broken && styleText('yellow', `  ${words.say('teamBroken')}`),
  ];
  return lines.filter(Boolean).join('\n');
}
