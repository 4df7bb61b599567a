import { join } from 'node:path';
import type { UserMessage } from '../../shared/messages.ts';
import { Presence } from '../harness/presence.ts';
import { Resources } from '../harness/resources.ts';
import { Shells } from '../harness/shell/shells.ts';
import type { KeySources } from '../models/endpoint.ts';
import type { PreparedDraft } from './drafts.ts';
import type { JournalServices } from './journal.ts';
import { Requests } from './requests.ts';

export interface Services extends JournalServices, KeySources {
  home: string;
  interactive: boolean;
  resources: Resources;
}

/** What belongs to a run and outlives its turns: its processes, its pages, and what the user has allowed. */
export class Run implements AsyncDisposable {
  readonly id: string;
  readonly workspace: string;
  readonly services: Services;
  /** Holds a folder for each agent. */
  readonly scratch: string;
  /** Holds the copies of the workspace that isolated agents work in. */
  readonly copies: string;
  readonly shells: Shells;
  readonly requests: Requests;
  readonly resources = new Resources();

  constructor(id: string, workspace: string, services: Services) {
    this.id = id;
    this.workspace = workspace;
    this.services = services;
    this.scratch = join(services.home, 'scratch', id);
    this.copies = join(services.home, 'copies', id);
    this.shells = new Shells({
      workspace,
      home: services.home,
      scratch: this.scratch,
      copies: this.copies,
      onChange: (processes) => services.emit({ type: 'processes.changed', runId: id, processes }),
    });
    this.requests = new Requests(services.interactive, services.resources.get(Presence), (access) =>
      services.store.rights.grant(workspace, access),
    );
  }

  toMessage({ text, attached, recalled, pictures }: PreparedDraft): UserMessage {
    const images = pictures.map((picture) => this.services.store.saveImage(this.id, picture));
    return { role: 'user', text, attached, recalled, images: images.length > 0 ? images : undefined };
  }

  async stopProcessesOf(agentIds: string[]): Promise<void> {
    const own = this.shells.processes.filter(({ agentId }) => agentIds.includes(agentId));
    await Promise.all(own.map(({ id }) => this.shells.job(id).stop()));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.shells[Symbol.asyncDispose](), this.resources[Symbol.asyncDispose]()]);
  }
}
