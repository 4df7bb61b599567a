import { ROOT_AGENT } from '../../shared/events.ts';
import type { Item } from '../../shared/run-view.ts';
import { cutMiddle } from '../loop/compaction.ts';
import type { Journal } from '../orchestrator/journal.ts';
import { prompt } from '../prompts.ts';

const CYCLES_RECALLED = 12;
const LONGEST_REPORT = 1200;

/** The last words of each cycle: the agent's own or, for a team, what it was told of the team's work. */
function reportsIn(items: Item[]): string[] {
  const reports = [''];
  items.forEach((item, at) => {
    if (item.kind === 'compaction' && items[at + 1]?.kind === 'message' && isAsked(items[at + 1])) reports.push('');
    else if (item.kind === 'reply' && item.text.trim()) reports[reports.length - 1] = item.text;
    else if (item.kind === 'message' && items[at - 1]?.kind === 'team') reports[reports.length - 1] = item.message.text;
  });
  return reports;
}

const isAsked = (item?: Item): boolean => item?.kind === 'message' && item.sender === 'user';

/** A continuous task begins each cycle with the earlier ones' reports, not their transcripts, so its requests stay small. */
export function recapCycles(journal: Journal): void {
  const reports = reportsIn(journal.viewOf(ROOT_AGENT).items)
    .map((report, at) => `Cycle ${at + 1}: ${cutMiddle(report, LONGEST_REPORT) || 'no report'}`)
    .slice(-CYCLES_RECALLED);
  const text = prompt('prompts/task-recap', { reports: reports.join('\n\n') });
  journal.record({ type: 'history.compacted', agentId: ROOT_AGENT, message: { role: 'user', text }, keep: 0, cost: 0 });
}
