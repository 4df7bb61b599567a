import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { MCP_FILE } from '../../definitions/home.ts';
import { existing } from '../../harness/sandbox/mounts.ts';
import { copyFolder } from './folder-copy.ts';

// Only the engine reads these, and a link keeps the way to the files that they import.
const LINKED = ['AGENTS.md', 'rules', 'commands', 'models', MCP_FILE];

/** Gives a throwaway home what the user's gives every run, whichever profile is in use. */
export async function bringCommonFiles(home: string, to: string, signal: AbortSignal): Promise<void> {
  for (const name of LINKED) {
    const path = existing(join(home, name));
    if (path) await symlink(path, join(to, name));
  }
  // Commands run a skill's scripts, and the user's home is hidden from them.
  const skills = existing(join(home, 'skills'));
  if (skills) await copyFolder(skills, join(to, 'skills'), [], signal);
}
