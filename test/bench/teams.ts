// Measures what scheduling costs a team's step: the time from one step's end to the next one's start, in a chain.
// oxlint-disable no-console
import { stringify } from 'yaml';
import { createEngine } from '../../agents/engine.ts';
import { cleanEnv, makeFolders } from '../support/folders.ts';
import { startModel } from '../support/model.ts';

for (const count of [20, 200]) {
  const steps = Array.from({ length: count }, (_, at) => ({
    id: `s${at}`,
    agent: 'explore',
    prompt: `Part ${at}`,
    needs: at > 0 ? [`s${at - 1}`] : [],
  }));
  const { workspace, home, remove } = makeFolders({ '.cadre/teams/chain.yaml': stringify({ name: 'chain', steps }) });
  const model = await startModel(() => 'This part is in order.');
  const engine = createEngine({ env: { ...cleanEnv(), ...model.env, CADRE_HOME: home }, interactive: false });
  const gaps = [];
  let endedAt;
  engine.subscribe(({ type }) => {
    if (type === 'agent.ended') endedAt = performance.now();
    if (type === 'agent.started' && endedAt) gaps.push(performance.now() - endedAt);
  });
  const { status } = await (
    await engine.start(workspace, { text: 'Go' }, { autonomy: 'auto', team: { name: 'chain' } })
  ).ended;
  const [middle, high] = [0.5, 0.95].map((share) => gaps.toSorted((a, b) => a - b)[Math.floor(share * gaps.length)]);
  console.log(
    `${count} steps, ${status}: median ${middle.toFixed(1)} ms, p95 ${high.toFixed(1)} ms (n=${gaps.length})`,
  );
  await engine.close();
  await model.close();
  remove();
}
