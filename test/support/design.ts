import { withOutputs } from './teams.ts';

const POET = {
  name: 'poet',
  description: 'Writes poems.',
  notFor: 'Prose.',
  tools: ['write'],
  instructions: 'You write poems.',
};
const nodes = (agent) => ({
  steps: [
    { id: 'write', title: 'Write it', kind: 'agent', agent },
    { id: 'count', title: 'Count its lines', kind: 'run' },
  ],
  agents: [POET],
});

/** Scripts for the stages of `design-team`, two of which first get it wrong. `repairs` gathers what they are told. */
export function designers(repairs = []) {
  return {
    'Choose the skeleton'() {
      return withOutputs({ skeleton: 'loop', stages: [['poet'], ['count']] });
    },
    *'Pick the steps'() {
      repairs.push((yield withOutputs(nodes('bard'))).messages.at(-1).text);
      return withOutputs(nodes('poet'));
    },
    'Fill in these steps'() {
      return withOutputs({
        steps: [
          { id: 'write', prompt: 'Compose: {{input}}' },
          { id: 'count', run: 'wc -l {{steps.write.files}}' },
        ],
      });
    },
    *'Wire these steps'() {
      repairs.push((yield withOutputs({ steps: [] })).messages.at(-1).text);
      return withOutputs({ steps: [{ id: 'count', needs: ['write'], onFail: { goto: 'write' } }] });
    },
    'Finish this team'() {
      return withOutputs({ name: 'poetry', description: 'Give it a subject.' });
    },
    'a team of poets'() {
      return withOutputs({
        goal: 'Poems',
        roles: [{ name: 'poet', duty: 'writes' }],
        checks: [],
        folder: 'Empty.',
        staysUp: false,
      });
    },
  };
}
