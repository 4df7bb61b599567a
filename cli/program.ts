import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addBrowserCommands } from './browser-commands.ts';
import { WRONG_USAGE } from './exit-codes.ts';
import { addFolderCommands } from './folder-commands.ts';
import { addMemoryCommand } from './memory.ts';
import { addModelsCommand } from './models.ts';
import { addProfileCommand } from './profile-command.ts';
import { addProofCommand } from './proof.ts';
import { addRunCommands } from './run-commands.ts';
import { printJson } from './run.ts';
import { addRecordCommands } from './runs.ts';
import { addServersCommand } from './servers.ts';
import { addTasksCommand } from './tasks/command.ts';
import { addTeamsCommand } from './teams.ts';
import { addUndoCommand } from './undo.ts';

/** In the order of `--help`. */
const COMMANDS = [
  addRunCommands,
  addFolderCommands,
  addBrowserCommands,
  addUndoCommand,
  addServersCommand,
  addTeamsCommand,
  addTasksCommand,
  addMemoryCommand,
  addModelsCommand,
  addProfileCommand,
  addProofCommand,
  addRecordCommands,
];

/** Resolves to the exit code. */
export async function main(argv: string[]): Promise<number> {
  let exitCode = 0;
  const program = new Command('cadre').description(manifest.description).version(manifest.version).exitOverride();

  for (const addTo of COMMANDS) addTo(program, (code) => (exitCode = code));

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
