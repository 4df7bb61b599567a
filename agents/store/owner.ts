import { uptime } from 'node:os';
import { errorCode } from '../files/real-path.ts';

/** Whether the process that claimed something at `claimedAt` is still there. */
export function isAlive(pid: number | null | undefined, claimedAt: number): boolean {
  // In a container each start has the same number.
  if (pid === process.pid) return claimedAt >= Math.floor(performance.timeOrigin);
  // After a reboot the same number belongs to some other program.
  if (!pid || claimedAt < Date.now() - uptime() * 1000) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
