import type { Answer } from '../../../shared/requests.ts';
import type { StepResult } from '../../../shared/teams/view.ts';
import { defineTool } from '../../harness/tool.ts';
import { askTool } from '../../tools/ask.ts';
import { runErrand, unjudged } from './errand.ts';
import type { StepJob } from './job.ts';
import { fill } from './values.ts';

const YES = /^(y|yes|ok|okay|approved?|lgtm|是|好|好的|可以|同意|批准|通过)[.!。！]?$/i;

/** Whether an answer takes the first of a question's options. Any other words are a no, with its reason. */
export const isYes = (answer: Answer, option: string): boolean =>
  answer.kind === 'reply' ? answer.text === option || YES.test(answer.text.trim()) : answer.kind === 'allow';

export function runApprovalStep(job: StepJob): Promise<StepResult> {
  const { step, scope, words } = job;
  const [approve, reject] = [words.say('approve'), words.say('reject')];
  return runErrand(job, {
    name: 'ask',
    input: { question: fill(step.approve ?? '', scope).trim() || step.id, options: [approve, reject] },
    needsSeat: false,
    async perform(make) {
      let answer: Answer | undefined;
      const tool = defineTool({
        ...askTool,
        run: (input, context) =>
          askTool.run(input, { ...context, ask: async (question) => (answer = await context.ask(question)) }),
      });
      const called = await make(tool);
      if (!answer && called.failure === 'refused')
        return { status: 'failed', output: '', problem: { code: 'stepNeedsPerson' } };
      if (!answer) return unjudged(called) ?? { status: 'stopped', output: '' };
      if (isYes(answer, approve)) return { status: 'passed', output: words.say('approved') };
      const advice = answer.kind === 'reply' ? answer.text : answer.kind === 'refuse' ? answer.advice : undefined;
      return { status: 'failed', output: `${words.say('rejected')} ${advice === reject ? '' : (advice ?? '')}`.trim() };
    },
  });
}
