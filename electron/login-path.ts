import { delimiter } from 'node:path';

/** An app started from the Dock or a launcher lacks the PATH that shell start-up files set, and so would commands. */
export async function adoptLoginPath(env: NodeJS.ProcessEnv): Promise<void> {
  if (process.platform === 'win32' || env['TERM']) return;
  const { shellEnv } = await import('shell-env');
  const folders = [(await shellEnv())['PATH'], env['PATH']].flatMap((path) => path?.split(delimiter) ?? []);
  env['PATH'] = [...new Set(folders)].filter(Boolean).join(delimiter);
}
