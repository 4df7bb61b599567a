import { sep } from 'node:path';
import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import type { Problem } from '../../shared/problems.ts';
import { type Duty, labelOfCheck } from '../../shared/tasks/spec.ts';
import { workUntilChecked } from '../orchestrator/check.ts';
import type { Crew } from '../orchestrator/crew.ts';
import { withOwnCopy } from '../orchestrator/held.ts';
import type { Stage } from '../orchestrator/stage.ts';
import type { Worker } from '../orchestrator/worker.ts';
import { paragraphs, prompt } from '../prompts.ts';
import { Checker } from './checker.ts';

/** The work of a task's turn: its check, then its agent or team, then the check again. Nothing is left running. */
export async function carryOut(duty: Duty, stage: Stage, crew: Crew, root: Worker): Promise<Outcome> {
  try {
    return await checkThenWork(duty, stage, crew, root);
  } finally {
    await stage.run.stopProcessesOf([...stage.journal.agents.keys()]);
  }
}

async function checkThenWork(duty: Duty, stage: Stage, crew: Crew, root: Worker): Promise<Outcome> {
  const { run, journal } = stage;
  const { signal, agent } = root;
  const checker = duty.check && (await Checker.open(stage, crew, duty.check));
  const items = journal.viewOf(ROOT_AGENT).items.filter(({ key }) => Number.parseInt(key) > (duty.cycle?.since ?? 0));
  // After a crash it goes on where it was.
  const hasBegun = items.some(({ kind }) => kind === 'reply' || kind === 'tool' || kind === 'team');
  const notes = [duty.occasion];

  if (checker && duty.check && !hasBegun) {
    const holdsWork = run.services.store.tasks.inbox().some(({ runId }) => runId === run.id);
    const verdict = await checker.judge(holdsWork && checker.seesCopy ? agent.copy : undefined, signal);
    if (!verdict) return { status: 'stopped', text: '' };
    if (!verdict.fault) return { status: 'done', text: '' };
    const code: Problem['code'] = duty.checkOnly === 'fixWaits' ? 'taskFixWaits' : 'taskCheckFailed';
    const problem = { code, params: { check: labelOfCheck(duty.check) } };
    if (duty.checkOnly) return { status: 'failed', text: '', problem };
    // The check ran in the workspace, and the files that it names are to be mended in the copy.
    notes.push(verdict.fault.evidence.replaceAll(run.workspace + sep, () => (agent.copy ?? run.workspace) + sep));
  }

  await withOwnCopy(stage, (copy) => copy.open(signal));
  const { team } = stage.plan.options;
  const place = agent.copy && prompt('prompts/task-copy', { workspace: run.workspace });
  if (!hasBegun && !team) root.tell(paragraphs([prompt('prompts/task', { name: duty.name }), place, ...notes]));
  const work = async (): Promise<Outcome> =>
    team ? (await import('./team-duty.ts')).leadOwnTeam({ stage, crew, root }, team, items, notes) : root.work();
  if (!checker || (agent.copy && !checker.seesCopy)) return work();
  // A continuous task's next try is its next cycle.
  return workUntilChecked(() => checker.judge(agent.copy, signal), root, work, duty.cycle && 1);
}
