import { styleText } from 'node:util';
import { type Command, Option } from 'commander';
import type { Engine } from '../shared/engine-api.ts';
import type { MemoryEntry, MemoryQuery } from '../shared/memory.ts';
import { count, cwdOption } from './options.ts';
import { withEngine } from './with-engine.ts';
import { complain, inert, type Words } from './words.ts';

interface Flags extends Omit<MemoryQuery, 'text'> {
  cwd?: string;
  json?: true;
  personal?: true;
  topic?: string;
}

function entryLines(entry: MemoryEntry, words: Words): string[] {
  const { id, at, topic, text, runId, stale } = entry;
  const marks = (['personal', 'pinned', 'superseded', 'unconfirmed'] as const).filter((mark) => entry[mark]);
  const facts = [
    `#${id}`,
    new Date(at).toLocaleDateString(words.language),
    topic,
    runId && `cadre show ${runId}`,
    ...marks.map((mark) => words.say(`memory.${mark}`)),
    stale.length > 0 && words.say('memory.stale', { files: stale.join(', ') }),
  ];
  return [inert(text), styleText('dim', `  ${inert(facts.filter(Boolean).join(' · '))}`)];
}

async function find(
  engine: Engine,
  words: Words,
  text: string,
  { cwd = '.', json, layer, limit }: Flags,
): Promise<string[]> {
  const { entries, problem } = await engine.findMemories(cwd, { text, layer, limit });
  if (problem) complain(`${words.say('memory.byWordsAlone')} ${words.problem(problem)}`);
  if (json) return [JSON.stringify(entries, null, 2)];
  return entries.length > 0 ? entries.flatMap((entry) => entryLines(entry, words)) : [words.say('memory.none')];
}

export function addMemoryCommand(program: Command, exitWith: (code: number) => void): void {
  const memory = program.command('memory').description('what agents remember of a folder');
  const act = async (work: Parameters<typeof withEngine>[0]): Promise<void> => exitWith(await withEngine(work));
  const command = (name: string, description: string): Command =>
    memory.command(name).description(description).addOption(cwdOption());
  const finding = (name: string, description: string): Command =>
    command(name, description)
      .addOption(new Option('--layer <layer>', 'only these').choices(['facts', 'episodes', 'personal']))
      .option('--limit <n>', 'the most to print (default: 20)', count)
      .option('--json', 'print them as JSON');

  command('add <text...>', 'remember a fact')
    .option('--topic <words>', 'it replaces older facts on this topic')
    .option('--personal', 'for all your folders')
    .option('--json', 'print the entry as JSON')
    .action((text: string[], { cwd = '.', personal, topic, json }: Flags) =>
      act(async (engine, words) => {
        const entry = await engine.addMemory(cwd, text.join(' '), { personal, topic });
        return json ? [JSON.stringify(entry, null, 2)] : entryLines(entry, words);
      }),
    );
  finding('search <text...>', 'find entries, best first').action((text: string[], flags: Flags) =>
    act((engine, words) => find(engine, words, text.join(' '), flags)),
  );
  finding('list', 'the pinned entries, then the latest').action((flags: Flags) =>
    act((engine, words) => find(engine, words, '', flags)),
  );
  command('export', 'print all as Markdown').action(({ cwd = '.' }: Flags) =>
    act(async (engine) => [inert(await engine.memoryAsMarkdown(cwd)).trimEnd()]),
  );

  for (const [verb, description, change] of [
    ['pin', 'put an entry into every new run', { pinned: true }],
    ['unpin', 'recall an entry only where it bears on the job', { pinned: false }],
    ['confirm', 'say that a fact holds today', { confirmed: true }],
    ['forget', 'delete an entry', undefined],
  ] as const)
    command(verb, description)
      .argument('<id>', 'its number', (text) => count(text.replace(/^#/, '')))
      .action((id: number, { cwd = '.' }: Flags) =>
        act(async (engine, words) => {
          await (change ? engine.changeMemory(cwd, id, change) : engine.forgetMemory(cwd, id));
          return [words.say('memory.done')];
        }),
      );
}
