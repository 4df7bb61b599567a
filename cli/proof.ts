import { resolve } from 'node:path';
import type { Command } from 'commander';
import { workspaceFolder } from '../agents/definitions/home.ts';
import { proofFileName } from '../shared/proof.ts';
import { lastRun } from './run.ts';
import { withEngine } from './with-engine.ts';

export function addProofCommand(program: Command, exitWith: (code: number) => void): void {
  program
    .command('proof')
    .description("write a chat's checks and screenshots as one HTML file, and print its path")
    .argument('[id]', 'the id of the chat, unless --last is given')
    .option('--last', "the folder's latest chat")
    .option('--cwd <dir>', 'the folder of the chat (default: the current one)')
    .option('--out <file>', 'where to write it (default: proof-ID.html in the current folder)')
    .action(async (id: string | undefined, flags: { last?: true; cwd?: string; out?: string }, command: Command) => {
      if (Boolean(id) === Boolean(flags.last)) command.error('error: give the id of a chat, or --last');
      const code = await withEngine(async (engine, { language }) => {
        const runId = id || lastRun(engine, workspaceFolder(flags.cwd ?? '.'));
        const path = resolve(flags.out ?? proofFileName(runId));
        await engine.exportProof(runId, path, language);
        return [path];
      });
      exitWith(code);
    });
}
