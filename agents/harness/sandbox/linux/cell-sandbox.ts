import { type Launch, MOUNTS_FD } from '../../shell/runner.ts';
import { type AgentView, mountsOf } from '../agent-view.ts';
import { confinedEnvironment } from '../environment.ts';
import { entryAt } from '../mounts.ts';
import type { Dial } from '../network/proxy.ts';
import type { Sandbox, SandboxFolders } from '../sandbox.ts';
import type { Programs } from '../status.ts';
import { Cell } from './cell.ts';
import { Gateway, PROXY_PORT } from './gateway.ts';
import { mountOptions, withMachineView } from './machine-view.ts';

/** A run's bubblewrap cell with its ways in and out, and the shells that can be started in it. */
export class CellSandbox implements Sandbox {
  readonly gateway: Gateway;
  readonly proc: string;
  readonly ended: Promise<unknown>;
  readonly #cell: Cell;
  readonly #folders: SandboxFolders;

  static async open(programs: Programs, folders: SandboxFolders, dial: Dial): Promise<Sandbox> {
    return new CellSandbox(await Cell.open(programs), folders, dial);
  }

  private constructor(cell: Cell, folders: SandboxFolders, dial: Dial) {
    this.#cell = cell;
    this.#folders = folders;
    this.gateway = new Gateway(cell, folders.own, dial);
    this.proc = cell.proc;
    this.ended = cell.ended;
  }

  async connect(ports: number[]): Promise<Disposable> {
    await this.gateway.openProxy();
    using lent = new DisposableStack();
    for (const port of ports) lent.use(await this.gateway.lendPort(port));
    return lent.move();
  }

  removeAfterCrash(placeholder: string): void {
    this.#cell.removeAfterCrash(placeholder);
  }

  launch(view: AgentView, env: NodeJS.ProcessEnv, shellName: string): Launch {
    const present = mountsOf(view, this.#folders).filter(({ path }) => entryAt(path));
    return {
      bash: this.#cell.shell(MOUNTS_FD),
      env: confinedEnvironment(env, { ...this.#folders, temp: '/tmp' }, PROXY_PORT, shellName),
      mounts: mountOptions(withMachineView(present, env, this.#folders)),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#cell[Symbol.asyncDispose]();
    await this.gateway[Symbol.asyncDispose]();
  }
}
