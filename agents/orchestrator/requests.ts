import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Access, Answer, Request } from '../../shared/requests.ts';
import type { OpenRequest } from '../../shared/run-view.ts';
import type { Presence } from '../harness/presence.ts';
import type { Journal } from './journal.ts';
import { Waits } from './waits.ts';

interface Waiting {
  request: Request;
  isNeeded: () => boolean;
  settle: (answer?: Answer) => void;
}

/** One queue for the questions and approvals of a run's agents, at any depth. Each is stored as it is asked. */
export class Requests {
  /** Time spent waiting for the user, which no limit counts. */
  readonly waits = new Waits();
  readonly #waiting = new Map<string, Waiting>();
  readonly #interactive: boolean;
  readonly #grant: (access: Access) => void;
  readonly #presence: Presence;
  #early?: { open: OpenRequest; answer: Answer };

  constructor(interactive: boolean, presence: Presence, grant: (access: Access) => void) {
    this.#interactive = interactive;
    this.#presence = presence;
    this.#grant = grant;
  }

  async ask(
    { journal, agentId, callId }: { journal: Journal; agentId: string; callId: string },
    request: Request,
    signal: AbortSignal,
    isNeeded = (): boolean => true,
  ): Promise<Answer | undefined> {
    const { open, answer: given } = this.#early ?? {};
    // Compared as stored, where what is undefined has been left out.
    if (
      open?.agentId === agentId &&
      open.callId === callId &&
      isDeepStrictEqual(open.request, JSON.parse(JSON.stringify(request)))
    ) {
      this.#early = undefined;
      return given;
    }
    if (!this.#interactive) return undefined;
    using _asking = this.#presence.asking();
    if (this.#presence.input) await this.#presence.input;
    if (signal.aborted) return undefined;

    using _wait = this.waits.begin();
    const requestId = randomUUID();
    const { promise, resolve: settle } = Promise.withResolvers<Answer | undefined>();
    const withdraw = (): void => settle(undefined);
    this.#waiting.set(requestId, { request, isNeeded, settle });
    signal.addEventListener('abort', withdraw);
    try {
      journal.record({ type: 'request.asked', agentId, callId, requestId, request });
      const answer = await promise;
      journal.record({ type: 'request.closed', agentId, requestId, answer });
      return answer;
    } finally {
      this.#waiting.delete(requestId);
      signal.removeEventListener('abort', withdraw);
    }
  }

  /** A request that is no longer open is ignored: a click can cross with a stop. */
  answer(requestId: string, answer: Answer): void {
    const waiting = this.#waiting.get(requestId);
    if (!waiting) return;
    this.#remember(waiting.request, answer);
    waiting.settle(answer);
    this.reconsider();
  }

  /** Keeps the answer to a request from before a restart, for when its call is made again. */
  answerEarly(open: OpenRequest, answer: Answer): void {
    this.#remember(open.request, answer);
    this.#early = { open, answer };
  }

  /** Withdraws those that a new grant or autonomy has settled. */
  reconsider(): void {
    for (const { isNeeded, settle } of this.#waiting.values()) if (!isNeeded()) settle(undefined);
  }

  endTurn(): void {
    this.#early = undefined;
  }

  #remember(request: Request, answer: Answer): void {
    const always = answer.kind === 'allow' && answer.scope === 'always';
    if (always && request.kind === 'approval' && request.canRemember) this.#grant(request.access);
  }
}
