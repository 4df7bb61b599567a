// What a task did itself, which must not set it off.
import type { RunEvent } from '../../shared/events.ts';
import type { Office } from './office.ts';

// The dates of files come from a coarser clock, and those of commits are whole seconds.
const FILE_SLACK_MS = 20;
const COMMIT_SLACK_MS = 1000;

const eventsSince = ({ store }: Office, taskId: number, time: number): RunEvent[][] =>
  store.jobs.runsSince(taskId, time).map((runId) => store.readEvents(runId));

/** Whether a file that last changed at `time` was left so by one of the task's runs, or by applying or undoing one. */
export function ownEdits(office: Office, taskId: number, since: number): (path: string, time: number) => boolean {
  const editedUntil = new Map<string, number>();
  for (const events of eventsSince(office, taskId, since)) {
    events.forEach((event, at) => {
      const files =
        event.type === 'checkpoint.changed' ? event.edits : event.type === 'undo.applied' ? event.files : [];
      // An undo is recorded before its files are written, and the agent is told of it afterwards.
      const until = event.type === 'undo.applied' ? (events[at + 1] ?? event).at : event.at;
      for (const { path } of files) editedUntil.set(path, Math.max(until, editedUntil.get(path) ?? 0));
    });
  }
  return (path, time) => time <= (editedUntil.get(path) ?? 0) + FILE_SLACK_MS;
}

/** Whether a commit was made while one of the task's commands ran in the workspace itself. */
export function ownCommits(office: Office, taskId: number, since: number): (time: number) => boolean {
  const spans: { from: number; to: number }[] = [];
  for (const events of eventsSince(office, taskId, since)) {
    const inPlace = new Set<string>();
    const began = new Map<string, number>();
    for (const event of events) {
      if (event.type === 'agent.created' && !event.copy) inPlace.add(event.agentId);
      else if (event.type === 'tool.started') began.set(`${event.agentId} ${event.callId}`, event.at);
      else if (event.type === 'tool.ended' && event.result.view?.kind === 'command' && inPlace.has(event.agentId))
        spans.push({ from: began.get(`${event.agentId} ${event.callId}`) ?? event.at, to: event.at });
    }
  }
  return (time) => spans.some(({ from, to }) => from - COMMIT_SLACK_MS < time && time <= to);
}
