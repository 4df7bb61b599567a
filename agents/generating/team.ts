import { DESIGN_TEAM, draftOf, stagesOf } from '../../shared/teams/design.ts';
import type { TeamView } from '../../shared/teams/view.ts';
import { shortPath } from '../files/real-path.ts';
import type { Report } from '../harness/tool.ts';
import { type Order, playFor, reportFor, teamsOf } from '../orchestrator/order.ts';
import { wholeReport } from '../orchestrator/handover.ts';
import { resourcePath } from '../paths.ts';
import { readTeam } from '../teams/files/library.ts';
import { candidateFor, create, freeFile, requireApprover } from './creation.ts';

/** Resolves to the file of the team that the user approved. */
async function save(order: Order, design: TeamView, job: string | undefined): Promise<string> {
  const { yaml: text = '', agents = [] } = draftOf(design) ?? {};
  const file = await freeFile(order, 'teams', stagesOf(design).canvas?.name ?? '');
  const { name, team } = readTeam({ file, source: 'workspace' }, text);
  const candidates = await Promise.all(agents.map((agent) => candidateFor(order, agent.text, agent.name, true)));
  await create(order, candidates, { name, file, text, steps: team?.steps ?? [], job });
  return file;
}

export async function generateTeam(order: Order, request: string, job: string | undefined): Promise<Report> {
  const [begunDesign, begunJob] = teamsOf(order);
  if (begunJob) return reportFor(order, await playFor(order, begunJob, ''));
  requireApprover(order, true);
  const conductor = await order.crew.conductor();
  // By its path, since a workspace's team may have taken its name.
  const designer = begunDesign ?? (await conductor.load({ name: resourcePath('teams', `${DESIGN_TEAM}.yaml`) }));
  const design = await playFor(order, designer, job ? `${request}\n\nIts first job: ${job}` : request);
  if (design.status !== 'passed') return reportFor(order, design);

  const file = await save(order, design, job);
  const ready = await conductor.load({ name: file });
  const saved = `The team ${ready.team.name} is saved as ${shortPath(order.stage.run.workspace, file)}.`;
  if (!job) return wholeReport(`${saved} To run it, give its name to task as the agent.`);
  const report = await reportFor(order, await playFor(order, ready, job));
  return { ...report, text: `${saved}\n\n${report.text}` };
}
