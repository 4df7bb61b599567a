import { fork } from 'node:child_process';
import { createBirpc } from 'birpc';
import { ProblemError } from '../../shared/problems.ts';
import { distPath } from '../paths.ts';
import { type Child, supervise } from './child.ts';
import type { DriverApi } from './driver-api.ts';

export interface Driver extends Child {
  api: DriverApi;
}

/** Starts nut-js on the display that `env` names. If the process dies, its calls fail with the reason. */
export function startDriver(env: NodeJS.ProcessEnv): Driver {
  const process = fork(distPath('desktop-driver.js'), {
    // Inside the app, the executable that `fork` starts is Electron's.
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const child = supervise(process, () => process.kill('SIGKILL'));
  const api = createBirpc<DriverApi>(
    {},
    {
      // A message that cannot be sent means that the process has ended, which is reported below.
      post: (message) => process.send(message, () => {}),
      on: (receive) => process.on('message', receive),
      timeout: -1,
    },
  );
  void child.ended.then((detail) => api.$close(new ProblemError('desktopDriverFailed', { detail })));
  return { ...child, api };
}
