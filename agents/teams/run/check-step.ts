import type { StepResult } from '../../../shared/teams/view.ts';
import { replayInput, replayOnRecord } from '../../checks/on-record.ts';
import { loadCheck } from '../../checks/replay.ts';
import { runErrand } from './errand.ts';
import type { StepJob } from './job.ts';

export async function runCheckStep(job: StepJob): Promise<StepResult> {
  const { run } = job.stage;
  const name = job.step.check ?? '';
  const check = await loadCheck(run.services, run.workspace, name);
  return runErrand(job, {
    name: 'browser',
    input: replayInput(name),
    login: check.login,
    needsSeat: true,
    async perform(_make, supervisor, { id: callId }) {
      const replayed = await replayOnRecord(run, supervisor, { name, check, callId });
      if (!replayed) return { status: 'stopped', output: '' };
      return { status: replayed.passed ? 'passed' : 'failed', output: replayed.text };
    },
  });
}
