import { Command, CommanderError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { SITE_RIGHTS } from '../shared/requests.ts';
import { listAgents } from './agents.ts';
import type { CheckFlags } from './checks.ts';
import { WRONG_USAGE } from './exit-codes.ts';
import { login, logins } from './logins.ts';
import { addMemoryCommand } from './memory.ts';
import { addModelsCommand } from './models.ts';
import { addHost, autonomyOption, collect, count, cwdOption } from './options.ts';
import { addProfileCommand } from './profile-command.ts';
import { addProofCommand } from './proof.ts';
import { type GrantFlags, grants, trust } from './rights.ts';
import { apply, printJson, resume, run, type RunFlags } from './run.ts';
import { addRunsCommands } from './runs.ts';
import { addServersCommand } from './servers.ts';
import { addTasksCommand } from './tasks/command.ts';
import { addTeamsCommand } from './teams.ts';
import { addUndoCommand } from './undo.ts';

function withRunOptions(command: Command): Command {
  return command
    .addOption(cwdOption())
    .addOption(autonomyOption())
    .option('--json', 'print one event a line')
    .option('--agent <name>', 'the agent to talk to')
    .option('--model <name>', 'in place of the main model, such as claude-opus-5-5@anthropic')
    .option('--check <command>', 'a command that must pass before the job counts as done')
    .option('--max-turns <n>', 'the most steps that an agent may take', count)
    .option('--parallel <n>', 'the most subagents at work at once', count)
    .option('--no-subagents', 'do not delegate')
    .option('--allow-host <host>', 'a host that commands and the browser may reach; may be repeated', addHost)
    .option('--allow-unsandboxed', 'let `auto` run commands that no sandbox confines')
    .option('--team <name|file>', 'the team to give the job to')
    .option('--input <name=value>', "one of the team's inputs; may be repeated", collect);
}

/** Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command('cadre').description(manifest.description).version(manifest.version).exitOverride();

  withRunOptions(program.command('run'))
    .description('give the agents a job')
    .argument('[prompt...]', 'the job; what is piped in is added to it')
    .action(async (words: string[], flags: RunFlags) => {
      exitCode = await run(words, flags);
    });

  withRunOptions(program.command('resume'))
    .description('go on with a chat, with or without a new message')
    .option('--last', "the folder's latest chat")
    .option('--from <step>', "run a team's step again, and all that follows it")
    .argument('[id]', 'the id of the chat, unless --last is given')
    .argument('[prompt...]', 'a new message')
    .action(async (first: string | undefined, rest: string[], flags: RunFlags & { last?: true }, command: Command) => {
      if (first === undefined && !flags.last) command.error('error: give the id of a chat, or --last');
      const words = first !== undefined && flags.last ? [first, ...rest] : rest;
      exitCode = await resume(flags.last ? undefined : first, words, flags);
    });

  program
    .command('apply')
    .description('apply what a chat proposed under --autonomy suggest')
    .option('--last', "the folder's latest chat")
    .addOption(cwdOption())
    .argument('[id]', 'the id of the chat, unless --last is given')
    .action(async (id: string | undefined, flags: RunFlags & { last?: true }, command: Command) => {
      if (Boolean(id) === Boolean(flags.last)) command.error('error: give the id of a chat, or --last');
      exitCode = await apply(id, flags);
    });

  program
    .command('trust')
    .description("let a folder's own settings and agent files widen rights")
    .addOption(cwdOption())
    .option('--revoke', 'take the trust back')
    .action(async (flags: { cwd?: string; revoke?: true }) => {
      exitCode = await trust(flags);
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
      exitCode = await grants(flags);
    });

  program
    .command('agents')
    .description('list the agents that a folder can use')
    .addOption(cwdOption())
    .option('--json', 'print them as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      exitCode = await listAgents(flags);
    });

  program
    .command('skills')
    .description('list the instructions, rules, skills and commands that a folder can use')
    .addOption(cwdOption())
    .option('--json', 'print them as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      const { listSkills } = await import('./skills.ts');
      exitCode = await listSkills(flags);
    });

  program
    .command('validate')
    .description("check a folder's agents, teams, rules, skills and settings")
    .addOption(cwdOption())
    .option('--json', 'print the findings as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      const { validate } = await import('./validate.ts');
      exitCode = await validate(flags);
    });

  program
    .command('doctor')
    .description('try the model, browser, display, sandbox, git and language servers, and say how to mend them')
    .addOption(cwdOption())
    .option('--json', 'print the findings as JSON')
    .action(async (flags: { cwd?: string; json?: true }) => {
      exitCode = await (await import('./doctor.ts')).doctor(flags);
    });

  program
    .command('mcp')
    .description('serve the browser and computer tools to an MCP client, over stdio')
    .addOption(cwdOption())
    .addOption(autonomyOption())
    .option('--allow-host <host>', 'a host that the browser may reach; may be repeated', addHost)
    .option('--allow-desktop', 'with no private display, let `computer` work the page on your own desktop')
    .action(async (flags: RunFlags) => {
      const { serveMcp } = await import('./mcp.ts');
      exitCode = await serveMcp(flags);
    });

  program
    .command('check')
    .description('replay saved browser checks, with no model')
    .argument('[names...]', 'those in .cadre/checks (default: all)')
    .addOption(cwdOption())
    .addOption(autonomyOption())
    .option('--allow-host <host>', 'a host that the pages may reach; may be repeated', addHost)
    .option('--allow-unsandboxed', 'let `auto` start a server that no sandbox confines')
    .option('--evidence <dir>', 'where to put the screenshots of failures (default: a temporary folder)')
    .option('--save <name>', "save a chat's browser session as a check, instead")
    .option('--from <id>', "the chat to save from (default: the folder's latest)")
    .action(async (names: string[], flags: CheckFlags, command: Command) => {
      if (flags.save === undefined ? flags.from : names.length > 0)
        command.error('error: give either names, or --save with any --from');
      const { replayChecks, saveCheck } = await import('./checks.ts');
      exitCode = await (flags.save === undefined ? replayChecks(names, flags) : saveCheck(flags.save, flags));
    });

  program
    .command('login')
    .description('sign in to a site yourself, and save the login for agents that you give it to')
    .argument('<name>', 'what to call it')
    .argument('<url>', 'where to sign in')
    .action(async (name: string, url: string) => {
      exitCode = await login(name, url);
    });

  program
    .command('logins')
    .description('list the saved logins')
    .option('--remove <name>', 'delete one')
    .action(async (flags: { remove?: string }) => {
      exitCode = await logins(flags);
    });

  addUndoCommand(program, (code) => (exitCode = code));
  addServersCommand(program, (code) => (exitCode = code));
  addTeamsCommand(program, (code) => (exitCode = code));
  addTasksCommand(program, (code) => (exitCode = code));
  addMemoryCommand(program, (code) => (exitCode = code));
  addModelsCommand(program, (code) => (exitCode = code));
  addProfileCommand(program, (code) => (exitCode = code));
  addProofCommand(program, (code) => (exitCode = code));
  addRunsCommands(program, (code) => (exitCode = code));

  try {
    await program.parseAsync(argv);
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    if (/^(run|resume)$/.test(argv[2] ?? '') && argv.includes('--json'))
      printJson({ type: 'run.ended', runId: null, status: 'failed', text: error.message });
    return WRONG_USAGE;
  }
}
