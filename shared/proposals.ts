import type { Engine } from './engine-api.ts';
import type { Outcome } from './events.ts';
import type { RunView, ToolItem } from './run-view.ts';

/** One that failed can be applied again. */
export const isOpenProposal = ({ result, applied }: ToolItem): boolean =>
  result?.view?.kind === 'proposal' && (!applied || applied.failure !== undefined);

/** What was proposed since the user's last message and is not yet applied, in the order of proposing. */
export function openProposals({ agents }: RunView): { agentId: string; item: ToolItem }[] {
  const all = Object.values(agents).flatMap(({ id, items }) => items.map((item) => ({ agentId: id, item })));
  const asked = all.filter(({ item }) => item.kind === 'message' && item.sender === 'user');
  const since = Math.max(0, ...asked.map(({ item }) => Number(item.key)));
  return all
    .flatMap(({ agentId, item }) => (item.kind === 'tool' && isOpenProposal(item) ? [{ agentId, item }] : []))
    .filter(({ item }) => (item.endedSeq ?? 0) > since)
    .sort((a, b) => (a.item.endedSeq ?? 0) - (b.item.endedSeq ?? 0));
}

/** Stops at the first that fails, since the later ones may build on it. */
export async function applyInOrder(
  engine: Engine,
  runId: string,
  proposals: { agentId: string; key: string }[],
): Promise<Outcome> {
  for (const { agentId, key } of proposals) {
    const outcome = await (await engine.applyProposal(runId, agentId, key)).ended;
    if (outcome.status !== 'done') return outcome;
  }
  return { status: 'done', text: '' };
}
