import type { StepJob } from '../run/job.ts';

export async function faultInDesign(_job: StepJob, _outputs: Record<string, unknown>): Promise<string | undefined> {
  return undefined;
}
