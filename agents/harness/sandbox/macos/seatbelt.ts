import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch } from '../../shell/runner.ts';
import { type AgentView, mountsOf } from '../agent-view.ts';
import { credentialPaths, settingsWithCredentials } from '../credentials.ts';
import { confinedEnvironment } from '../environment.ts';
import { existing, type Mount } from '../mounts.ts';
import { ownProxyPorts } from '../network/outside.ts';
import { createProxy, type Dial } from '../network/proxy.ts';
import { listen, type Listening } from '../network/sockets.ts';
import type { Sandbox, SandboxFolders } from '../sandbox.ts';
import type { SeatbeltProgram } from '../status.ts';
import { seatbeltProfile } from './profile.ts';

/** macOS's own sandbox. It has no namespaces, so the runner stays outside and puts each command in. */
export class Seatbelt implements Sandbox {
  readonly #program: string;
  readonly #folders: SandboxFolders;
  readonly #proxy: Listening;

  static async open({ sandboxExec }: SeatbeltProgram, folders: SandboxFolders, dial: Dial): Promise<Sandbox> {
    return new Seatbelt(sandboxExec, folders, await listen(createProxy(dial), 0));
  }

  private constructor(program: string, folders: SandboxFolders, proxy: Listening) {
    this.#program = program;
    this.#folders = folders;
    this.#proxy = proxy;
  }

  /** The proxy and the machine's ports are all on the one loopback. */
  async connect(): Promise<Disposable> {
    return new DisposableStack();
  }

  launch(view: AgentView, env: NodeJS.ProcessEnv, shellName: string): Launch {
    const { own, temp } = this.#folders;
    // Apple's own tools ask the system for the temporary folder, whatever TMPDIR says.
    const systemTemp = [existing(env['TMPDIR'] ?? '') ?? ''].filter((path) => path.startsWith('/private/var/folders/'));
    const secret = [...credentialPaths(env), ...settingsWithCredentials(env).map(({ path }) => path)];
    const mounts = [
      ...[temp, ...systemTemp].map((path): Mount => ({ kind: 'write', path })),
      ...mountsOf(view, this.#folders),
      ...secret.map((path): Mount => ({ kind: 'hide', path: existing(path) ?? path })),
    ];
    const file = join(own, `${shellName}.sb`);
    writeFileSync(file, seatbeltProfile(mounts, { sockets: temp, closedPorts: ownProxyPorts(env) }));
    return {
      bash: ['/bin/bash'],
      env: confinedEnvironment(env, this.#folders, this.#proxy.port, shellName),
      wrapper: [this.#program, '-f', file],
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#proxy[Symbol.dispose]();
  }
}
