import { stringify } from 'yaml';
import { setUp } from './engine.ts';

export const teamFile = (team) => ({ [`.cadre/teams/${team.name}.yaml`]: stringify(team) });

/** A scripted reply that ends with these outputs. */
export const withOutputs = (outputs, text = 'Done.') =>
  `${text}\n\n\`\`\`json\n${JSON.stringify(outputs, null, 2)}\n\`\`\``;

/** An engine whose workspace holds a team of these steps, named `crew`. */
export async function withTeam(steps, script = () => 'Done.', { team, files, ...rest } = {}) {
  const world = await setUp(script, { ...rest, files: { ...files, ...teamFile({ name: 'crew', ...team, steps }) } });
  const teamOf = (runId) => Object.values(world.view(runId).teams)[0];
  return {
    ...world,
    teamOf,
    play: (text = 'the job', inputs, options) => world.run(text, { team: { name: 'crew', inputs }, ...options }),
    statuses: (runId) =>
      Object.fromEntries(Object.entries(teamOf(runId).steps).map(([id, { status }]) => [id, status])),
    started: () => world.events.filter(({ type }) => type === 'step.started').map(({ stepId }) => stepId),
    /** Resolves once an event that fits has come. */
    when: (fits) =>
      new Promise((resolve) => {
        const seen = world.events.find(fits);
        if (seen) resolve(seen);
        else world.engine.subscribe((event) => fits(event) && resolve(event));
      }),
  };
}
