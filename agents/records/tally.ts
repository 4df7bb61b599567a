import { type EndStatus, ROOT_AGENT, type RunEvent } from '../../shared/events.ts';
import { NO_SPEND } from '../../shared/run-view.ts';
import { addSpend, spendOf } from '../../shared/spend.ts';
import type { TallyRow } from '../store/run-index.ts';

// Every time zone's midnight falls on a quarter of an hour.
const QUARTER_MS = 15 * 60_000;
const NO_ENDINGS = { succeeded: 0, failed: 0, turnsSucceeded: 0, turnsFailed: 0 };

type Known = Pick<TallyRow, 'agentId' | 'agent' | 'model'>;

const isFailure = (status: EndStatus): boolean => status === 'failed' || status === 'limit';

/** Adds up some of a run's events. `earlier` is what those before them told of its agents. */
export function tallyOf(events: RunEvent[], earlier: Known[]): TallyRow[] {
  const known = new Map(earlier.map((each) => [each.agentId, each]));
  const latest = new Map<string, TallyRow>();
  const rows: TallyRow[] = [];

  function rowFor(agentId: string, time: number, news: { agent?: string; model?: string } = {}): TallyRow {
    const at = time - (time % QUARTER_MS);
    const last = latest.get(agentId);
    const before = last ?? known.get(agentId);
    const { agent = before?.agent ?? agentId, model = before?.model ?? '' } = news;
    if (last?.at === at && (last.model === model || !last.model)) return Object.assign(last, { model });
    const row = { ...NO_SPEND, ...NO_ENDINGS, at, agentId, agent, model };
    latest.set(agentId, row);
    rows.push(row);
    return row;
  }

  for (const event of events) {
    switch (event.type) {
      case 'agent.created':
        rowFor(event.agentId, event.at, { agent: event.definition.name });
        break;
      case 'model.failed':
        rowFor(event.agentId, event.at, { model: event.model });
        break;
      case 'model.replied':
      case 'model.consulted':
      case 'history.compacted': {
        const row = rowFor(event.agentId, event.at, { model: event.model });
        Object.assign(row, addSpend(row, spendOf(event)));
        break;
      }
      case 'agent.ended':
        if (event.status === 'done') rowFor(event.agentId, event.at).succeeded++;
        else if (isFailure(event.status)) rowFor(event.agentId, event.at).failed++;
        break;
      case 'turn.ended':
        if (event.status === 'done') rowFor(ROOT_AGENT, event.at).turnsSucceeded++;
        else if (isFailure(event.status)) rowFor(ROOT_AGENT, event.at).turnsFailed++;
        break;
      default:
    }
  }
  return rows;
}
