import { readFileSync } from 'node:fs';

/** A zombie counts as ended: nothing reaps orphans in a container without an init. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
