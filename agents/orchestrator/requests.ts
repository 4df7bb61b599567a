import { randomUUID } from 'node:crypto';
import type { Answer, Request } from '../../shared/requests.ts';
import type { Journal } from './journal.ts';

const ALLOWED_FOR_CHAT: Answer = { kind: 'allow', scope: 'chat' };

/** What "for this chat" covers: the same command, path or host, and no more. */
function grantKey(request: Request): string | undefined {
  if (request.kind !== 'approval' || !request.canRemember) return undefined;
  const { access } = request;
  return JSON.stringify(access.kind === 'page' ? [access.host, access.level] : access);
}

/** The questions and approvals of one run's agents, at any depth, that wait for the user. */
export class Requests {
  readonly #waiting = new Map<string, { grant?: string; settle: (answer?: Answer) => void }>();
  readonly #granted = new Set<string>();
  readonly #interactive: boolean;

  constructor(interactive: boolean) {
    this.#interactive = interactive;
  }

  async ask(
    journal: Journal,
    asker: { agentId: string; callId: string },
    request: Request,
    signal: AbortSignal,
  ): Promise<Answer | undefined> {
    const grant = grantKey(request);
    if (grant && this.#granted.has(grant)) return ALLOWED_FOR_CHAT;
    if (!this.#interactive || signal.aborted) return undefined;

    const requestId = randomUUID();
    const { promise, resolve: settle } = Promise.withResolvers<Answer | undefined>();
    const withdraw = (): void => settle(undefined);
    this.#waiting.set(requestId, { grant, settle });
    signal.addEventListener('abort', withdraw);
    try {
      journal.record({ type: 'request.asked', ...asker, requestId, request });
      const answer = await promise;
      journal.record({ type: 'request.closed', agentId: asker.agentId, requestId, answer });
      return answer;
    } finally {
      this.#waiting.delete(requestId);
      signal.removeEventListener('abort', withdraw);
    }
  }

  /** A request that is no longer open is ignored: a click can cross with a stop. */
  answer(requestId: string, answer: Answer): void {
    const { grant, settle } = this.#waiting.get(requestId) ?? {};
    settle?.(answer);
    if (!grant || answer.kind !== 'allow' || answer.scope !== 'chat') return;
    this.#granted.add(grant);
    for (const other of this.#waiting.values()) if (other.grant === grant) other.settle(answer);
  }
}
