import type { UserMessage } from '../../../shared/messages.ts';
import { outputsOf, referencesIn } from '../../../shared/teams/references.ts';
import type { SendBack, TeamView } from '../../../shared/teams/view.ts';
import { cutMiddle } from '../../loop/compaction.ts';
import { factsBlock } from '../../orchestrator/briefing.ts';
import { prompt } from '../../prompts.ts';
import type { StepJob } from './job.ts';
import { describeShape } from './outputs.ts';
import { addressWithin, asText, fill } from './values.ts';

const ROOM_FOR_HAND_OFFS = 12_000;
const LONGEST_HAND_OFF = 6000;
const LINES_OF_A_PASS = 5;
const LONGEST_EVIDENCE = 8000;
const MOST_FILES = 20;

/** Those that it needs and, past a step that writes no report, those that came before that. */
function handingOver({ team, steps }: TeamView, needs: string[]): Set<string> {
  const ids = new Set(needs);
  for (const id of ids) {
    const step = team.steps.find((each) => each.id === id);
    const reports = (step?.agent ?? step?.team) !== undefined && steps[id]?.status !== 'skipped';
    if (!reports) for (const need of step?.needs ?? []) ids.add(need);
  }
  return ids;
}

/** What the prompt quotes, or the agent was told in an earlier attempt, is not sent twice. */
function handOffs({ step, scope: { view }, state, entry }: StepJob, quoted: string[]): string[] {
  const ids = handingOver(view, step.needs);
  const room = Math.min(LONGEST_HAND_OFF, Math.max(200, Math.floor(ROOM_FOR_HAND_OFFS / ids.size)));
  return view.team.steps.flatMap(({ id, run, serve }) => {
    const { result, files = [], attemptSeq = 0 } = view.steps[id] ?? {};
    if (!ids.has(id) || !result || result.status === 'skipped' || attemptSeq < (state.entries[entry]?.seq ?? 0))
      return [];
    const isQuoted = (part: string): boolean => quoted.includes(`steps.${id}.${part}`);
    const output =
      run && result.status === 'passed' ? result.output.split('\n').slice(-LINES_OF_A_PASS).join('\n') : result.output;
    const lines = [
      !isQuoted('output') && !serve && cutMiddle(output, room),
      result.outputs && !isQuoted('outputs') && cutMiddle(JSON.stringify(result.outputs), room),
      serve && `It serves at ${addressWithin(serve)}`,
      files.length > 0 &&
        `It changed: ${files.slice(0, MOST_FILES).join(', ')}${files.length > MOST_FILES ? ', …' : ''}`,
    ].filter(Boolean);
    return lines.length > 0 ? `<step id="${id}" status="${result.status}">\n${lines.join('\n')}\n</step>` : [];
  });
}

export const evidenceBlock = (feedback: SendBack[]): string =>
  feedback
    .map(({ from, evidence }) =>
      prompt('prompts/team-sent-back', { from, evidence: cutMiddle(evidence, LONGEST_EVIDENCE) }),
    )
    .join('\n\n');

/** What an agent is told of its step. With `isAgain` it has done the step before, and still has that history. */
export function briefingFor(job: StepJob, isAgain: boolean): UserMessage {
  const { step, scope, state, stage } = job;
  const written = step.prompt ?? step.title ?? '{{input}}';
  const quoted = referencesIn(written);
  const shapes = outputsOf(step);
  const task = fill(written, scope).trim() || step.id;
  const handed = handOffs(job, quoted);
  const told = [task, ...handed].join('\n');
  const facts = stage.journal.view.facts.filter((fact) => !told.includes(fact));
  const attached = [
    !isAgain &&
      !quoted.includes('input') &&
      scope.view.input &&
      prompt('prompts/team-job', { input: scope.view.input }),
    step.forEach !== undefined && !quoted.some((name) => name.startsWith('item')) && `Your item: ${asText(scope.item)}`,
    ...handed,
    !isAgain && factsBlock({ facts }),
    step.gate && prompt('prompts/team-gate'),
    shapes && prompt('prompts/team-outputs', { shape: describeShape(shapes) }),
  ];
  const opening = evidenceBlock(state.feedback) || (isAgain && prompt('prompts/team-again'));
  return {
    role: 'user',
    text: [opening, task].filter(Boolean).join('\n\n'),
    attached: attached.filter(Boolean).join('\n\n') || undefined,
  };
}
