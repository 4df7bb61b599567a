// Light enough to load with the engine: it imports nothing of Playwright but types.
import type { EventBody } from '../../shared/events.ts';
import type { ToolResult } from '../../shared/results.ts';
import type { Caller, ToolContext } from '../harness/tool.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { prompt } from '../prompts.ts';
import { Hand } from './live-hand.ts';
import { Stills } from './live-stills.ts';
import type { Session } from './session.ts';

/** A call on a page. */
interface Use {
  run: () => Promise<ToolResult>;
  /** For a call that acts: what is done in its place if a person has changed the page since the agent chose it. */
  instead?: () => Promise<ToolResult>;
}

/** One agent's page, as it is shared with the person who watches. */
export class LivePage {
  readonly session: Session;
  readonly hand: Hand;
  readonly stills: Stills;
  readonly #ownerId: string;
  /** How many of the person's inputs each agent has been told of. */
  readonly #told = new Map<string, number>();

  constructor(ownerId: string, session: Session) {
    this.#ownerId = ownerId;
    this.session = session;
    this.hand = new Hand(session);
    this.stills = new Stills(session, () => this.hand.isHolding);
  }

  /** Makes a call once nobody holds the page, and says so if a person has used it. */
  async attend(context: ToolContext, { run, instead }: Use): Promise<ToolResult> {
    const { hand, stills } = this;
    const { agentId, signal } = context;
    while (hand.isHolding) await context.untimed(() => untilAborted(hand.handedBack, signal));
    // An agent that joins in an escalation starts from what the owner knew.
    const told = this.#told.get(agentId) ?? this.#told.get(this.#ownerId) ?? 0;
    const replacement = hand.inputs > told ? instead : undefined;
    stills.interrupt();
    const result = await (replacement ?? run)();
    const view = result.view?.kind === 'page' ? result.view : undefined;
    // A guest's calls leave no record, and under an escalation the owner's own call is still to end.
    if (view && agentId === this.#ownerId && !context.isGuest) stills.takeSoon(view);
    this.#told.set(agentId, hand.inputs);
    if (hand.inputs === told) return result;
    return {
      ...result,
      text: `${prompt(replacement ? 'prompts/page-used-first' : 'prompts/page-used')}\n${result.text}`,
      view: view ? { ...view, afterPerson: true } : result.view,
      failure: replacement ? 'stopped' : result.failure,
    };
  }
}

/** A run's pages, by agent. */
export class LivePages implements AsyncDisposable {
  readonly #byAgent = new Map<string, LivePage>();

  get held(): string[] {
    return [...this.#byAgent].filter(([, { hand }]) => hand.isHolding).map(([agentId]) => agentId);
  }

  find(agentId: string | undefined): LivePage | undefined {
    return this.#byAgent.get(agentId ?? '');
  }

  of({ agentId, show }: Pick<Caller, 'agentId' | 'show'>, session: Session): LivePage {
    const known = this.find(agentId);
    if (known?.session === session) return known;
    const page = new LivePage(agentId, session);
    this.#byAgent.set(agentId, page);
    // The browser was restarted, so there is nothing left to hold.
    if (known?.hand.isHolding) {
      void known.hand.handBack();
      show({ type: 'pages.held', agentIds: this.held });
    }
    return page;
  }

  /** The events that put on record how each page looked when its agent left it. */
  async takeStills(saveImage: Caller['saveImage']): Promise<EventBody[]> {
    const taken = [...this.#byAgent].map(async ([agentId, { stills }]) =>
      (await stills.collect()).map(({ url, bytes }): EventBody => {
        return { type: 'page.captured', agentId, url, image: saveImage({ mediaType: 'image/jpeg', bytes }) };
      }),
    );
    return (await Promise.all(taken)).flat();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { stills } of this.#byAgent.values()) stills.interrupt();
    this.#byAgent.clear();
  }
}
