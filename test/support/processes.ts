import { readdirSync, readFileSync } from 'node:fs';

/** A zombie counts as ended: nothing reaps orphans in a container without an init. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The live processes whose environment or command line holds `mark`. */
export function processesMarked(mark) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      const marked = command.includes(mark) || readFileSync(`/proc/${pid}/environ`, 'utf8').includes(mark);
      return marked ? [{ pid: Number(pid), command }] : [];
    } catch {
      return [];
    }
  });
}
