import type { Outcome } from '../../../shared/events.ts';
import type { Problem } from '../../../shared/problems.ts';
import type { Step } from '../../../shared/teams/schema.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import { cutMiddle } from '../../loop/compaction.ts';
import { isBudgetProblem } from '../../orchestrator/budget.ts';
import type { Words } from '../words.ts';
import { failedOnItsMerits, isSettled } from './schedule.ts';

const ROOM = 8000;
const MOST_NAMES = 40;

const named = (names: string[]): string =>
  names.slice(0, MOST_NAMES).join(', ') + (names.length > MOST_NAMES ? ', …' : '');

const failedSteps = (view: TeamView): Step[] =>
  view.team.steps.filter((step) => view.steps[step.id]?.status === 'failed' && !isSettled(view, step));

/** The last steps that wrote a report or, in a team of commands, the last steps. */
export function lastSteps({ team, steps }: TeamView): Step[] {
  const done = team.steps.filter(({ id }) => steps[id]?.status === 'passed');
  const reporting = done.filter(({ agent, team: inner }) => agent ?? inner);
  const among = reporting.length > 0 ? reporting : done;
  const earlier = new Set(among.flatMap(({ needs }) => needs));
  for (const id of earlier)
    for (const need of team.steps.find((step) => step.id === id)?.needs ?? []) earlier.add(need);
  return among.filter(({ id }) => !earlier.has(id));
}

/** What kept a step from running at all, if anything did. */
export function blockerOf(view: TeamView): Problem | undefined {
  const blocked = failedSteps(view).find((step) => !failedOnItsMerits(view, step));
  return blocked && view.steps[blocked.id]?.result?.problem;
}

/** In Markdown: what passed, what failed and why, and what is left. */
export function reportOn(view: TeamView, words: Words): string {
  const { team, steps } = view;
  const list = (
    key: 'passed' | 'skipped' | 'tolerated' | 'left',
    test: (step: Step, status?: string) => boolean,
  ): string[] => {
    const ids = team.steps.filter((step) => test(step, steps[step.id]?.status)).map(({ id }) => id);
    return ids.length > 0 ? [`- ${words.say(key, { steps: named(ids) })}`] : [];
  };
  const files = [...new Set(Object.values(steps).flatMap((step) => step.files))];
  const facts = [
    ...list('passed', (_, status) => status === 'passed'),
    ...list('skipped', (_, status) => status === 'skipped'),
    ...list('tolerated', (step, status) => status === 'failed' && isSettled(view, step)),
    ...list('left', (step) => !isSettled(view, step)),
    ...(files.length > 0 ? [`- ${words.say('changed', { files: named(files) })}`] : []),
    ...Object.values(steps).flatMap(({ result }) =>
      result?.url ? `- ${words.say('serving', { url: result.url })}` : [],
    ),
  ];

  const told = view.status === 'passed' ? lastSteps(view) : failedSteps(view);
  const details = told.slice(0, 8).map(({ id, agent, team: inner }) => {
    const { result, sentBack = 0 } = steps[id] ?? {};
    const output = cutMiddle(result?.output ?? '', Math.floor(ROOM / Math.min(told.length, 8)));
    const body = !output || agent || inner ? output : output.replace(/^/gm, '    ');
    if (view.status === 'passed') return body;
    const heading = words.say(sentBack > 0 ? 'failedAfter' : 'failedStep', { step: id, tries: sentBack + 1 });
    return `${heading} ${result?.problem ? words.problem(result.problem) : ''}`.trim() + (body && `\n\n${body}`);
  });
  const verdict = view.status === 'passed' ? 'teamPassed' : view.status === 'failed' ? 'teamFailed' : 'teamStopped';
  return [words.say(verdict, { team: team.name }), facts.join('\n'), ...details].filter(Boolean).join('\n\n');
}

export function outcomeOf(view: TeamView, words: Words): Outcome {
  const text = reportOn(view, words);
  if (view.status !== 'failed') return { status: view.status === 'passed' ? 'done' : 'stopped', text };
  const blocker = blockerOf(view);
  if (blocker && isBudgetProblem(blocker)) return { status: 'limit', text, problem: blocker };
  return {
    status: 'failed',
    text,
    problem: { code: 'teamFailed', params: { steps: named(failedSteps(view).map(({ id }) => id)) } },
  };
}
