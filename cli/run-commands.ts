import type { Command } from 'commander';
import { addHost, autonomyOption, collect, count, cwdOption } from './options.ts';
import { apply, resume, run, type RunFlags } from './run.ts';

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

export function addRunCommands(program: Command, exitWith: (code: number) => void): void {
  withRunOptions(program.command('run'))
    .description('give the agents a job')
    .argument('[prompt...]', 'the job; what is piped in is added to it')
    .action(async (words: string[], flags: RunFlags) => {
      exitWith(await run(words, flags));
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
      exitWith(await resume(flags.last ? undefined : first, words, flags));
    });

  program
    .command('apply')
    .description('apply what a chat proposed under --autonomy suggest')
    .option('--last', "the folder's latest chat")
    .addOption(cwdOption())
    .argument('[id]', 'the id of the chat, unless --last is given')
    .action(async (id: string | undefined, flags: RunFlags & { last?: true }, command: Command) => {
      if (Boolean(id) === Boolean(flags.last)) command.error('error: give the id of a chat, or --last');
      exitWith(await apply(id, flags));
    });
}
