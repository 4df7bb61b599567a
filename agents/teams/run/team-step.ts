import { REFERENCE, referencesIn } from '../../../shared/teams/references.ts';
import type { InputValue } from '../../../shared/teams/schema.ts';
import type { StepResult } from '../../../shared/teams/view.ts';
import { evidenceBlock } from './briefing.ts';
import { begunEntry, staff, type StepJob } from './job.ts';
import { blockerOf, lastSteps, reportOn } from './report.ts';
import { asText, fill, type Scope, valueOf } from './values.ts';

/** A reference that stands alone keeps being a list. */
function filledInput(written: InputValue, scope: Scope): InputValue {
  if (Array.isArray(written)) return written.map((entry) => fill(entry, scope));
  if (typeof written !== 'string') return written;
  const [only] = written.replace(REFERENCE, '') === '' ? referencesIn(written) : [];
  const value = only && valueOf(only, scope);
  return Array.isArray(value) ? value.map(asText) : fill(written, scope);
}

async function begin(job: StepJob): Promise<string> {
  const { conductor, step, scope, state, teamId } = job;
  const inputs = Object.entries(step.with ?? {}).map(([name, value]) => [name, filledInput(value, scope)]);
  const ready = await conductor.load({ name: step.team ?? '', inputs: Object.fromEntries(inputs) });
  const input = [evidenceBlock(state.feedback), fill(step.prompt ?? '{{input}}', scope)].filter(Boolean).join('\n\n');
  const innerTeamId = conductor.begin(ready, input, {
    agentId: scope.view.agentId,
    within: { teamId, stepId: step.id },
  });
  staff(job, { innerTeamId });
  return innerTeamId;
}

export async function runTeamStep(job: StepJob): Promise<StepResult> {
  const { conductor, signal, words, state, entry } = job;
  const earlier = state.entries[entry];
  // Going on after a failure keeps what the inner team had finished.
  const kept = begunEntry(job) ?? (earlier?.isKept ? earlier : undefined);
  if (kept) staff(job, { innerTeamId: kept.innerTeamId });
  const view = await conductor.play(kept?.innerTeamId ?? (await begin(job)), signal);
  const files = [...new Set(Object.values(view.steps).flatMap((step) => step.files))];
  if (view.status === 'failed')
    return { status: 'failed', output: reportOn(view, words), files, problem: blockerOf(view) };
  if (view.status !== 'passed') return { status: 'stopped', output: '', files };
  const results = lastSteps(view).flatMap(({ id }) => view.steps[id]?.result ?? []);
  return {
    status: 'passed',
    output: results
      .map(({ output }) => output)
      .filter(Boolean)
      .join('\n\n'),
    files,
  };
}
