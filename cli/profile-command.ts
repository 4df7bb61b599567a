import { Argument, type Command, Option } from 'commander';
import { amount, autonomyOption, collect, count, cwdOption } from './options.ts';
import type { TestFlags, TestRunFlags } from './profile-tests.ts';

type Json = { json?: true };

const jsonOption = (): Option => new Option('--json', 'print it as JSON');
const profileOption = (): Option => new Option('--profile <name>', 'the profile (default: the one in use)');
const actions = () => import('./profile.ts');
const tests = () => import('./profile-tests.ts');

export function addProfileCommand(program: Command, exitWith: (code: number) => void): void {
  const profile = program.command('profile').description('named sets of settings, agents and teams, and their history');
  const add = (usage: string, description: string, isDefault = false): Command =>
    profile.command(usage, { isDefault }).description(description);

  add('list', 'list the profiles', true)
    .addOption(jsonOption())
    .action(async (flags: Json) => exitWith(await (await actions()).list(flags)));
  add('new <name>', 'make a profile, as a copy of the one in use')
    .option('--from <name>', 'copy another')
    .addOption(new Option('--empty', 'copy nothing').conflicts('from'))
    .action(async (name: string, flags: { from?: string; empty?: true }) =>
      exitWith(await (await actions()).create(name, flags)),
    );
  add('use <name>', 'switch to a profile').action(async (name: string) => exitWith(await (await actions()).use(name)));
  add('rename <name> <new-name>', 'rename a profile').action(async (name: string, to: string) =>
    exitWith(await (await actions()).rename(name, to)),
  );
  add('remove <name>', 'remove a profile that is not in use').action(async (name: string) =>
    exitWith(await (await actions()).remove(name)),
  );
  add('diff <name> [other]', 'compare the profile in use with another, or two profiles')
    .addOption(jsonOption())
    .action(async (name: string, other: string | undefined, flags: Json) =>
      exitWith(await (await actions()).diff(name, other, flags)),
    );
  add('history', 'list the kept versions, or compare one with today')
    .argument('[id]', 'a version', count)
    .addOption(jsonOption())
    .action(async (id: number | undefined, flags: Json) => exitWith(await (await actions()).history(id, flags)));
  add('rollback', 'put files back as they were before a change')
    .argument('<id>', 'a version', count)
    .option('--overwrite', 'even over a later hand edit, which is then kept as a version')
    .action(async (id: number, flags: { overwrite?: true }) => exitWith(await (await actions()).rollBack(id, flags)));
  add('single-agent', 'have every chat and task done by one agent, or show whether they are')
    .addArgument(new Argument('[state]').choices(['on', 'off']))
    .action(async (state?: 'on' | 'off') => exitWith(await (await actions()).singleAgent(state)));

  add('add-test <name>', 'save a regression task')
    .option('--prompt <text>', 'the job')
    .option('--from <id>', "take what is not given from a chat; `last` is the folder's latest")
    .addOption(cwdOption())
    .option('--commit <revision>', 'always start from this commit, such as HEAD')
    .option('--agent <name>', 'the agent to give it to')
    .addOption(new Option('--team <name>', 'the team to give it to').conflicts('agent'))
    .option('--input <name=value>', "one of the team's inputs; may be repeated", collect)
    .option('--check <command>', 'a command that must pass')
    .addOption(autonomyOption())
    .option('--max-turns <n>', 'the most steps that an agent may take', count)
    .option('--dollars <n>', 'the most to spend', amount)
    .option('--minutes <n>', 'the longest to work', amount)
    .option('--tolerance <percent>', 'by how much steps and cost may grow (default: 25)', amount)
    .addOption(profileOption())
    .action(async (name: string, flags: TestFlags, command: Command) => {
      if (flags.prompt === undefined && flags.from === undefined) command.error('error: give --prompt or --from');
      exitWith(await (await tests()).addTest(name, flags));
    });
  add('remove-test <name>', 'delete a regression task and its baseline')
    .addOption(profileOption())
    .action(async (name: string, flags: { profile?: string }) =>
      exitWith(await (await tests()).removeTest(name, flags)),
    );
  add('tests [name]', "list a profile's regression tasks")
    .addOption(jsonOption())
    .action(async (name: string | undefined, flags: Json) => exitWith(await (await tests()).listTests(name, flags)));
  add('test [name]', "run a profile's regression tasks in throwaway copies, and compare with the baselines")
    .option('--only <test>', 'just this one; may be repeated', collect)
    .option('--update', 'record the baselines')
    .option('--logs <dir>', "where to put this run's logs")
    .addOption(jsonOption())
    .action(async (name: string | undefined, flags: TestRunFlags) =>
      exitWith(await (await tests()).runTests(name, flags)),
    );
}
