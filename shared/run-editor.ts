import type { AgentView, RunView, ToolItem } from './run-view.ts';

/** Copies an agent or a list the first time that a batch changes it, so a long batch stays linear. */
export class RunEditor {
  readonly #before: RunView;
  readonly #after: RunView;

  constructor(before: RunView, after: RunView) {
    this.#before = before;
    this.#after = after;
  }

  agent(id: string): AgentView {
    const agent = this.#after.agents[id];
    if (!agent) throw new Error(`An event names the unknown agent ${id}.`);
    return agent === this.#before.agents[id] ? (this.#after.agents[id] = { ...agent }) : agent;
  }

  items(id: string): AgentView['items'] {
    const agent = this.agent(id);
    return agent.items === this.#before.agents[id]?.items ? (agent.items = [...agent.items]) : agent.items;
  }

  changes(): RunView['changes'] {
    const run = this.#after;
    return run.changes === this.#before.changes ? (run.changes = [...run.changes]) : run.changes;
  }

  /** Some providers reuse call ids from reply to reply, so the latest call with the id is meant. */
  updateCall(agentId: string, callId: string, change: Partial<ToolItem>): void {
    this.updateItem(agentId, (item) => item.call.id === callId, change);
  }

  updateItem(agentId: string, isMeant: (item: ToolItem) => boolean, change: Partial<ToolItem>): void {
    const items = this.items(agentId);
    const index = items.findLastIndex((item) => item.kind === 'tool' && isMeant(item));
    const item = items[index];
    if (item?.kind === 'tool') items[index] = { ...item, ...change };
  }
}
