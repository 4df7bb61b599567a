import type { Turn, TurnOptions } from '../../shared/engine-api.ts';
import { isCheckAlone, labelOfCheck } from '../../shared/tasks/spec.ts';
import type { StoredJob } from '../store/jobs.ts';
import type { Office } from './office.ts';

/** Starts a job's run or, for a continuous task, its next cycle. The task is read anew each time. */
export function launch({ store, orchestrator }: Office, job: StoredJob): Promise<Turn> {
  const { spec } = store.tasks.get(job.taskId);
  const { name, check, dollars, minutes, allowedCommands, trigger } = spec;
  const isContinuous = trigger.kind === 'continuous' || job.cycles > 0;
  // The check would fail for the same reason until the fix is applied, and each time cost a new fix.
  const fixWaits = check && !isContinuous && job.cause !== 'manual' && store.tasks.hasHeldResult(job.taskId);
  const checkOnly = isCheckAlone(spec) ? 'always' : fixWaits ? 'fixWaits' : undefined;
  const since = job.runId ? store.lastSeq(job.runId) : 0;
  const options: TurnOptions = {
    agent: spec.agent,
    team: checkOnly ? undefined : spec.team,
    autonomy: spec.autonomy,
    allowedHosts: spec.allowedHosts,
    allowUnsandboxed: spec.allowUnsandboxed,
    task: {
      name,
      check,
      checkOnly,
      dollars,
      minutes,
      allowedCommands,
      isolated: !spec.inPlace && !checkOnly,
      occasion: job.occasion,
      cycle: isContinuous ? { number: job.cycles + 1, since } : undefined,
    },
  };
  const draft = { text: spec.prompt || (check && checkOnly ? labelOfCheck(check) : '') };
  return job.runId ? orchestrator.send(job.runId, draft, options) : orchestrator.start(spec.workspace, draft, options);
}
