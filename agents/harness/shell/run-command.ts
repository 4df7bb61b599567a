import { stripVTControlCharacters } from 'node:util';
import { sandboxHints } from '../sandbox/hints.ts';
import type { Caller } from '../tool.ts';
import type { Authorize, Job, Needs } from './job.ts';

const PROGRESS_MS = 100;
const PROGRESS_CHARACTERS = 4000;
const PORT_POLL_MS = 50;
// With nothing to wait for, a process is watched until it has spoken and gone quiet: a server is then usually ready.
const QUIET_MS = 700;
const QUIET_WAIT_SECONDS = 5;
export const UNTIL_SECONDS = 60;

export interface Wait {
  signal: AbortSignal;
  /** Returns without waiting for the end. */
  background?: boolean;
  /** A port that accepts connections, or a text in the output. */
  until?: number | string;
  /** The longest wait for a background process. */
  seconds?: number;
  /** Asks about a host. Without it, only what is allowed already can be reached. */
  authorize?: Authorize;
  onProgress?: (latest: string) => void;
}

export interface CommandResult {
  /** Null when it was stopped, or is still running. */
  exitCode: number | null;
  output: string;
  /** What the sandbox has to say: the hosts that it blocked, and what can be asked for. */
  notes: string[];
  /** Present while it, or something that it started, goes on in the background. */
  running?: { id: number; processGroup?: number; ports: number[] };
}

/** As a terminal would leave it: no colours, and of a progress bar only its last state. */
const asShown = (text: string): string =>
  stripVTControlCharacters(text)
    .split('\n')
    .map((line) => line.slice(line.trimEnd().lastIndexOf('\r') + 1).replaceAll('\r', ''))
    .join('\n')
    .trimEnd();

/** Resolves to false if the time ran out first. */
async function watch(job: Job, { signal, background, until, seconds, onProgress }: Wait): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const done = (): void => resolve(true);
  const timers: Partial<Record<'limit' | 'quiet' | 'progress' | 'port', NodeJS.Timeout>> = {};

  function onChange(): void {
    if (job.state === 'ended' || (job.state === 'lingering' && !background)) done();
  }
  function onOutput(): void {
    if (typeof until === 'string' && stripVTControlCharacters(job.latest).includes(until)) done();
    if (background && until === undefined) timers.quiet = timers.quiet?.refresh() ?? setTimeout(done, QUIET_MS);
    timers.progress ??= setTimeout(() => {
      timers.progress = undefined;
      onProgress?.(asShown(job.latest).slice(-PROGRESS_CHARACTERS));
    }, PROGRESS_MS);
  }

  if (background) {
    const longest = seconds ?? (until === undefined ? QUIET_WAIT_SECONDS : UNTIL_SECONDS);
    timers.limit = setTimeout(() => resolve(false), longest * 1000);
  }
  if (typeof until === 'number') {
    const check = async (): Promise<unknown> => (await job.caller.shells.isListening(until, job)) && done();
    timers.port = setInterval(() => void check(), PORT_POLL_MS);
  }
  job.on('change', onChange).on('output', onOutput);
  signal.addEventListener('abort', done);
  onChange();
  if (job.latest) onOutput();
  if (signal.aborted) done();
  try {
    return await promise;
  } finally {
    job.off('change', onChange).off('output', onOutput);
    signal.removeEventListener('abort', done);
    for (const timer of Object.values(timers)) clearTimeout(timer);
  }
}

/** Waits on a job as `wait` says. Meanwhile the user can be asked about the hosts that it wants. */
export async function attend(job: Job, wait: Wait): Promise<void> {
  const { until, authorize, signal } = wait;
  job.attendant = authorize;
  const inTime = await watch(job, wait);
  await job.decided(signal);
  if (job.attendant === authorize) job.attendant = undefined;
  if (inTime || until === undefined) return;
  job.note(typeof until === 'number' ? `Nothing listens on port ${until} yet.` : 'The awaited text has not come yet.');
}

/** How a job stands, with what it has said since the last such report. */
export function reportOn(job: Job): CommandResult {
  if (job.error) throw job.error;
  const { shells } = job.caller;
  const { exitCode, processGroup } = job;
  const id = job.state === 'ended' ? undefined : shells.leaveRunning(job);
  const listed = shells.processes.find((each) => each.id === id);
  const taken = job.take();
  const output = asShown(taken.output);
  // A pipe into `tail` hides the exit code, but output that merely mentions such an error is commoner.
  const mayHaveFailed = exitCode !== 0 || /[|;\n]/.test(job.command);
  const notes = [...taken.notes, ...(job.confined && mayHaveFailed ? sandboxHints(output) : [])];
  return { exitCode, output, notes, running: listed && { id: listed.id, processGroup, ports: listed.ports } };
}

/** Runs a command as `caller` may. `signal` ends it, for as long as this is waiting. */
export async function runCommand(command: string, caller: Caller, options: Wait & Needs): Promise<CommandResult> {
  const { signal, background } = options;
  const job = await caller.shells.start(command, caller, { ...options, interactive: background }, signal);
  await attend(job, options);
  if (signal.aborted || job.isStopping) await job.stop();
  return reportOn(job);
}
