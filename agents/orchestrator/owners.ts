import type { AgentCreated } from '../../shared/events.ts';
import { untilAborted } from '../harness/until-aborted.ts';
import { mayOverlap, owns } from '../harness/owned-paths.ts';
import { ToolError } from '../harness/tool.ts';
import type { Journal } from './journal.ts';

interface Claim {
  agent: AgentCreated;
  held: boolean;
  released: Promise<void>;
}

/** An agent with `writes` owns those paths while it works. Owners whose paths overlap take turns. */
export class Owners {
  readonly #journal: Journal;
  readonly #claims = new Set<Claim>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Who else owns a path that `agent` wants to write. What its ancestors own, they have handed down. */
  ownerOf(agent: AgentCreated, path: string): string | undefined {
    return this.#others(agent).find((claim) => claim.held && owns(claim.agent.owns ?? [], path))?.agent.agentId;
  }

  /** Waiting while an ancestor holds paths could close a circle, so such an agent is refused instead. */
  requireNoWait(agent: AgentCreated): void {
    const [rival] = this.#rivals(agent);
    const ancestors = this.#journal.ancestorsOf(agent.agentId);
    const holders = [...this.#claims].filter((claim) => ancestors.includes(claim.agent.agentId));
    if (
      rival &&
      holders.some((holder) => !this.#journal.ancestorsOf(rival.agent.agentId).includes(holder.agent.agentId))
    ) {
      throw new ToolError(
        `${rival.agent.agentId} is at work on the paths that this agent needs.`,
        'Report that this part is left.',
        'refused',
      );
    }
  }

  /** Resolves once the earlier owners are done, or `signal` fires. */
  async claim(agent: AgentCreated, signal: AbortSignal): Promise<Disposable> {
    const earlier = this.#rivals(agent).map(({ released }) => released);
    const { promise: released, resolve } = Promise.withResolvers<void>();
    const claim = { agent, held: false, released };
    this.#claims.add(claim);
    await untilAborted(Promise.all(earlier), signal).catch(() => {});
    claim.held = !signal.aborted;
    return {
      [Symbol.dispose]: () => {
        this.#claims.delete(claim);
        resolve();
      },
    };
  }

  #rivals(agent: AgentCreated): Claim[] {
    const ancestors = this.#journal.ancestorsOf(agent.agentId);
    const held = [...this.#claims].filter((claim) => ancestors.includes(claim.agent.agentId));
    // One that is waiting for this agent's own ancestor comes after it, not before.
    const isBehind = (claim: Claim): boolean =>
      !claim.held && held.some((own) => mayOverlap(own.agent.owns ?? [], claim.agent.owns ?? []));
    return this.#others(agent).filter(
      (claim) => mayOverlap(claim.agent.owns ?? [], agent.owns ?? []) && !isBehind(claim),
    );
  }

  #others({ agentId, copy }: AgentCreated): Claim[] {
    const family = [agentId, ...this.#journal.ancestorsOf(agentId)];
    return [...this.#claims].filter(({ agent }) => agent.copy === copy && !family.includes(agent.agentId));
  }
}
