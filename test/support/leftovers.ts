import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { isRunning } from './processes.ts';

/** The command lines of the other processes that work in `folder`, or were told of it. */
export function processesAt(folder, onlyPid) {
  return (onlyPid ? [onlyPid] : readdirSync('/proc'))
    .filter((pid) => /^\d+$/.test(pid) && Number(pid) !== process.pid && isRunning(pid))
    .flatMap((pid) => {
      try {
        const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim();
        const traces = [command, readlinkSync(`/proc/${pid}/cwd`), readFileSync(`/proc/${pid}/environ`, 'utf8')];
        return traces.some((trace) => trace.includes(folder)) ? [command] : [];
      } catch {
        // It has ended meanwhile, or is another user's.
        return [];
      }
    });
}
