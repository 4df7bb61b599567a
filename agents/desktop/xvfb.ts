import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Child, supervise } from './child.ts';

/** Windows open on the left half. The right half is for the one under desktop control, so that none covers it. */
export const STAGE_LEFT = 1400;
const BROWSER_SCREEN = ['-screen', '0', `${STAGE_LEFT * 2}x900x24`];
/** Small enough to be sent unscaled. A confined program shares no memory with the server, and must not be offered any. */
export const PROGRAM_SCREEN = ['-screen', '0', '1280x768x24', '-extension', 'MIT-SHM'];

// Beside the server waits a shell, for the end of its input. That comes however Cadre ends, even by SIGKILL.
const RUN_UNTIL_INPUT_ENDS = `
exec 4<&0
folder=$1
shift
(read -r _ <&4; command -p rm -rf -- "$folder"; kill 0) &
exec "$@"`;

export interface Xvfb extends Child {
  env: { DISPLAY: string; XAUTHORITY: string };
}

/** One Xauthority entry that holds for any address and display number. */
function authority(cookie: Buffer): Buffer {
  const anyFamily = Buffer.from([0xff, 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), cookie];
  return Buffer.concat([anyFamily, ...fields.flatMap((field) => [Buffer.from([0, field.length]), field])]);
}

/** A display that only holders of its cookie can use, or nothing if the server does not start. */
export async function startXvfb(
  executable: string,
  env: NodeJS.ProcessEnv,
  screen = BROWSER_SCREEN,
): Promise<Xvfb | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'cadre-display-'));
  const cookieFile = join(folder, 'Xauthority');
  writeFileSync(cookieFile, authority(randomBytes(16)), { mode: 0o600 });

  const options = ['-displayfd', '1', '-auth', cookieFile, '-nolisten', 'tcp', '-noreset', ...screen];
  // Detached, so that `kill 0` reaches only these two.
  const server = spawn('/bin/sh', ['-c', RUN_UNTIL_INPUT_ENDS, 'sh', folder, executable, ...options], {
    env,
    detached: true,
  });
  const child = supervise(server, () => server.stdin.destroy());
  const number = await new Promise<number | undefined>((resolve) => {
    server.stdout.on('data', (line) => resolve(Number.parseInt(String(line))));
    void child.ended.then(() => resolve(undefined));
  });
  return number === undefined ? undefined : { ...child, env: { DISPLAY: `:${number}`, XAUTHORITY: cookieFile } };
}
