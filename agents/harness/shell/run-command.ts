import { stripVTControlCharacters } from 'node:util';
import { BoundedOutput } from '../bounded-output.ts';
import type { Caller } from '../tool.ts';
import type { CommandEnd } from './shells.ts';

const PROGRESS_MS = 100;
const PROGRESS_CHARACTERS = 4000;
// A background command is watched until it has spoken and gone quiet, which is when a server is usually ready.
const QUIET_MS = 700;
const LONGEST_WATCH_MS = 5000;

interface Options {
  signal: AbortSignal;
  background?: boolean;
  onProgress?: (latest: string) => void;
}

export interface CommandResult extends CommandEnd {
  output: string;
  /** Where the output of a process that goes on is kept. */
  log?: string;
}

/** As a terminal would leave it: no colours, and of a progress bar only its last state. */
const asShown = (text: string): string =>
  stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1).replaceAll('\r', ''))
    .join('\n')
    .trimEnd();

export async function runCommand(
  command: string,
  caller: Caller,
  { signal, background, onProgress }: Options,
): Promise<CommandResult> {
  const { cwd, env, agentId } = caller;
  const output = new BoundedOutput(caller);
  const redact = caller.secrets.redactor();
  const detach = background ? new AbortController() : undefined;
  const longest = detach && setTimeout(() => detach.abort(), LONGEST_WATCH_MS);
  let quiet: NodeJS.Timeout | undefined;
  let progress: NodeJS.Timeout | undefined;
  let waiting = true;

  function onOutput(text: string): void {
    output.add(redact(text));
    if (!waiting) return;
    if (detach) quiet = quiet?.refresh() ?? setTimeout(() => detach.abort(), QUIET_MS);
    progress ??= setTimeout(() => {
      progress = undefined;
      onProgress?.(asShown(output.latest).slice(-PROGRESS_CHARACTERS));
    }, PROGRESS_MS);
  }

  try {
    const end = await caller.shells.run({ command, cwd, env, agentId, signal, detach: detach?.signal, onOutput });
    if (end.processId === undefined) output.add(redact('', true));
    return { ...end, output: asShown(output.text), log: end.processId === undefined ? undefined : output.keepInFile() };
  } finally {
    waiting = false;
    for (const timer of [longest, quiet, progress]) clearTimeout(timer);
  }
}
