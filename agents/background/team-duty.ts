import { type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import type { Item } from '../../shared/run-view.ts';
import type { TeamChoice } from '../../shared/teams/api.ts';
import { usesTask } from '../../shared/teams/references.ts';
import type { Crew } from '../orchestrator/crew.ts';
import { workspaceAt } from '../orchestrator/plan.ts';
import type { Stage } from '../orchestrator/stage.ts';
import type { Worker } from '../orchestrator/worker.ts';
import { paragraphs } from '../prompts.ts';
import { loadForTurn } from '../teams/load.ts';
import { leadTeam } from '../teams/run/lead.ts';
import { beginTeam, jobIn } from '../teams/run/opening.ts';

/** Starts a task's team, or goes on with it. `items` are those of this cycle, and `notes` say why it runs. */
export async function leadOwnTeam(
  { stage, crew, root }: { stage: Stage; crew: Crew; root: Worker },
  choice: TeamChoice,
  items: Item[],
  notes: (string | undefined)[],
): Promise<Outcome> {
  const { run, journal, plan } = stage;
  let teamId = items.findLast((item) => item.kind === 'team')?.teamId;
  if (teamId === undefined) {
    const ready = await loadForTurn(choice, run.services, workspaceAt(run.services, run.workspace), plan);
    const asked = items.find((item) => item.kind === 'message')?.message;
    const recap = items.find((item) => item.kind === 'compaction')?.summary;
    // A command must get the prompt as it was written.
    const isValue = usesTask({ steps: ready.team.steps.filter((step) => step.run !== undefined) });
    const input = paragraphs([asked && jobIn(asked, plan.options), ...(isValue ? [] : [...notes, recap])]);
    teamId = beginTeam(journal, ready, input, { agentId: ROOT_AGENT });
  }
  return leadTeam(await crew.conductor(), teamId, root);
}
