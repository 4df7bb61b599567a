// The commands that tell what a folder has and may do.
import { type Command, Option } from 'commander';
import { SITE_RIGHTS } from '../shared/requests.ts';
import { listAgents } from './agents.ts';
import { addHost, count, cwdOption } from './options.ts';
import { type GrantFlags, grants, trust } from './rights.ts';

export function addFolderCommands(program: Command, exitWith: (code: number) => void): void {
  program
    .command('trust')
    .description("let a folder's own settings and agent files widen rights")
    .addOption(cwdOption())
    .option('--revoke', 'take the trust back')
    .action(async (flags: { cwd?: string; revoke?: true }) => {
      exitWith(await trust(flags));
    });

  program
    .command('grants')
    .description('list what is always allowed in a folder')
    .addOption(cwdOption())
    .option('--revoke <id>', 'take one back', count)
    .option('--site <host>', 'a site on which to allow more than looking; may be repeated', addHost)
    .addOption(new Option('--allow <right>', 'what to allow there').choices(SITE_RIGHTS))
    .action(async (flags: GrantFlags, command: Command) => {
      if (Boolean(flags.site) !== Boolean(flags.allow)) command.error('error: give --site and --allow together');
      exitWith(await grants(flags));
    });

  program
    .command('agents')
    .description('list the agents that a folder can use')
    .addOption(cwdOption())
    .option('--json', 'print them as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      exitWith(await listAgents(flags));
    });

  program
    .command('skills')
    .description('list the instructions, rules, skills and commands that a folder can use')
    .addOption(cwdOption())
    .option('--json', 'print them as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      const { listSkills } = await import('./skills.ts');
      exitWith(await listSkills(flags));
    });

  program
    .command('validate')
    .description("check a folder's agents, teams, rules, skills and settings")
    .addOption(cwdOption())
    .option('--json', 'print the findings as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      const { validate } = await import('./validate.ts');
      exitWith(await validate(flags));
    });

  program
    .command('doctor')
    .description('try the model, browser, display, sandbox, git and language servers, and say how to mend them')
    .addOption(cwdOption())
    .option('--json', 'print the findings as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      exitWith(await (await import('./doctor.ts')).doctor(flags));
    });
}
