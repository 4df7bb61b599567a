import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import type { ServerStatus } from '../shared/mcp.ts';
import { collect, cwdOption } from './options.ts';
import { withEngine } from './with-engine.ts';
import { inert, type Words } from './words.ts';

interface Flags {
  cwd?: string;
  json?: true;
  try?: string;
  login?: string;
  logout?: string;
  allow?: string[];
}

const OPENERS: Partial<Record<string, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function show(url: string, words: Words): void {
  process.stderr.write(`${words.say('servers.open')}\n${url}\n`);
  if (!process.stderr.isTTY) return;
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  // With no browser here, the address above will do.
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

function linesOf({ name, state, target, tools = [], isSignedIn, problem }: ServerStatus, words: Words): string[] {
  const standing = words.say(`servers.${state}`) + (isSignedIn ? `, ${words.say('servers.signedIn')}` : '');
  const more = problem ? [words.problem(problem)] : tools;
  return [[name, standing, target].join('\t'), ...more.map((line) => `  ${line}`)].map(inert);
}

export function addServersCommand(program: Command, setExitCode: (code: number) => void): void {
  program
    .command('servers')
    .description('list the MCP servers that agents can use')
    .addOption(cwdOption())
    .option('--json', 'print them as JSON')
    .option('--try <name>', 'start one, and list its tools')
    .option('--login <name>', 'sign in to one')
    .option('--logout <name>', 'forget its sign-in')
    .option('--allow <server[/tool]>', 'allow calls without asking; may be repeated', collect)
    .action(async ({ cwd = '.', json, try: tried, login, logout, allow = [] }: Flags) => {
      const code = await withEngine(async (engine, words) => {
        if (logout !== undefined) await engine.signOutOfServer(cwd, logout);
        if (login !== undefined) await engine.signInToServer(cwd, login, (url) => show(url, words));
        if (tried !== undefined) await engine.startServer(cwd, tried);
        for (const name of allow) await engine.grantServer(cwd, name);
        const list = await engine.listServers(cwd);
        if (json) return [JSON.stringify(list, undefined, 2)];
        const lines = [
          ...allow.map((name) => inert(words.say('servers.allowed', { name }))),
          ...list.problems.map((problem) => inert(words.problem(problem))),
          ...list.servers.flatMap((server) => linesOf(server, words)),
        ];
        return lines.length > 0 ? lines : [words.say('servers.none', { file: list.homeFile })];
      });
      setExitCode(code);
    });
}
