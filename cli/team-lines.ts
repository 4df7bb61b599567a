import type { RunView } from '../shared/run-view.ts';
import type { TeamEvent } from '../shared/teams/view.ts';
import { paint } from './terminal.ts';
import { inert, type Words } from './words.ts';

/** What a terminal is told of a team's progress. */
export function teamLines(event: TeamEvent, { teams }: RunView, words: Words): string[] {
  const view = teams[event.teamId];
  const prefix = view?.within ? `${view.within.stepId}/` : '';
  if (event.type === 'step.reset')
    return (event.sendBacks ?? []).map(({ from, to }) =>
      paint('yellow', `↩ ${words.say('sentBack', { from: prefix + from, to: to.join(', ') })}`),
    );
  if (event.type === 'step.started') return [paint('cyan', `▸ ${prefix}${event.stepId}`)];
  if (event.type !== 'step.ended') return [];
  const { status, url, problem } = event.result;
  const { startedAt = 0, endedAt = 0 } = view?.steps[event.stepId] ?? {};
  const mark = {
    passed: paint('green', '✓'),
    failed: paint('red', '✗'),
    stopped: paint('red', '■'),
    skipped: paint('dim', '–'),
  }[status];
  const notes = [
    status === 'skipped' ? words.say('stepSkipped') : `${((endedAt - startedAt) / 1000).toFixed(1)} s`,
    url,
    problem && words.problem(problem),
  ];
  return [`${mark} ${prefix}${event.stepId} ${paint('dim', inert(notes.filter(Boolean).join(' · ')))}`];
}
