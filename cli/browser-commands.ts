import type { Command } from 'commander';
import type { CheckFlags } from './checks.ts';
import { login, logins } from './logins.ts';
import { addHost, autonomyOption, cwdOption } from './options.ts';
import type { RunFlags } from './run.ts';

export function addBrowserCommands(program: Command, exitWith: (code: number) => void): void {
  program
    .command('mcp')
    .description('serve the browser and computer tools to an MCP client, over stdio')
    .addOption(cwdOption())
    .addOption(autonomyOption())
    .option('--allow-host <host>', 'a host that the browser may reach; may be repeated', addHost)
    .option('--allow-desktop', 'with no private display, let `computer` work the page on your own desktop')
    .action(async (flags: RunFlags) => {
      const { serveMcp } = await import('./mcp.ts');
      exitWith(await serveMcp(flags));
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
      exitWith(await (flags.save === undefined ? replayChecks(names, flags) : saveCheck(flags.save, flags)));
    });

  program
    .command('login')
    .description('sign in to a site yourself, and save the login for agents that you give it to')
    .argument('<name>', 'what to call it')
    .argument('<url>', 'where to sign in')
    .action(async (name: string, url: string) => {
      exitWith(await login(name, url));
    });

  program
    .command('logins')
    .description('list the saved logins')
    .option('--remove <name>', 'delete one')
    .action(async (flags: { remove?: string }) => {
      exitWith(await logins(flags));
    });
}
