// A note beside the database that says it was sound when Cadre last had it. Checking every page at each start would take too long.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';

const sealOf = (file: string): string => `${file}-seal`;

function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
}

/** False once damage was found, and when something else has changed or replaced the file. Ask before opening it. */
export function isSealed(file: string): boolean {
  if (!existsSync(sealOf(file))) return false;
  // With a log, another Cadre has it open or was killed, and so has not sealed its last changes.
  return existsSync(`${file}-wal`) || readFileSync(sealOf(file), 'utf8') === stampOf(file);
}

export function seal(file: string): void {
  try {
    writeFileSync(sealOf(file), stampOf(file));
  } catch {
    // The next start checks the database instead.
  }
}

/** A seal that another process has broken stays so. */
export function renewSeal(file: string): void {
  if (existsSync(sealOf(file))) seal(file);
}

export const breakSeal = (file: string): void => rmSync(sealOf(file), { force: true });
