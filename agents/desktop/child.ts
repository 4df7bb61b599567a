import type { ChildProcess } from 'node:child_process';

export interface Child extends AsyncDisposable {
  /** Resolves when the process is gone, to a few words on why. */
  ended: Promise<string>;
}

/** Watches a process whose standard error is a pipe. Disposing of it calls `stop` and waits for the end. */
export function supervise(process: ChildProcess, stop: () => void): Child {
  let complaints = '';
  process.stderr?.on('data', (chunk) => (complaints = `${complaints}${chunk}`.slice(-4000)));
  const ended = new Promise<string>((resolve) => {
    process.on('error', (error) => resolve(error.message));
    process.on('close', (code, signal) => {
      const complaint = /^\w*Error\b.*/m.exec(complaints)?.[0].slice(0, 200);
      resolve(complaint ?? signal ?? `exit code ${code}`);
    });
  });
  return {
    ended,
    async [Symbol.asyncDispose]() {
      stop();
      await ended;
    },
  };
}
