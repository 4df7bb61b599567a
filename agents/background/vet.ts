import { hostIn } from '../../shared/hosts.ts';
import { ProblemError } from '../../shared/problems.ts';
import { tidyCron } from '../../shared/tasks/schedule.ts';
import { isCheckAlone, nameKey, type TaskDraft, type TaskSpec, taskSpecSchema } from '../../shared/tasks/spec.ts';
import { usesTask } from '../../shared/teams/references.ts';
import { loadAgents } from '../definitions/agents.ts';
import { workspaceFolder } from '../definitions/home.ts';
import { loadTerms, workspaceAt } from '../orchestrator/plan.ts';
import { rootDefinition } from '../orchestrator/roster.ts';
import type { StoredTask } from '../store/tasks.ts';
import type { Office } from './office.ts';
import { nextDue } from './queue.ts';

function parse(draft: TaskDraft): TaskSpec {
  const { data, error } = taskSpecSchema.safeParse(draft);
  if (data) return data;
  const { path, message } = error.issues[0] ?? { path: [], message: '' };
  if (path[0] === 'name') throw new ProblemError('taskName');
  throw new ProblemError('taskField', { field: path.join('.'), detail: message });
}

function hostOf(typed: string): string {
  const host = hostIn(typed);
  if (!host) throw new ProblemError('taskBadHost', { host: typed });
  return host;
}

/** Refuses now what would otherwise fail when nobody is there to see it. */
export async function vetTask(office: Office, draft: TaskDraft): Promise<TaskSpec> {
  const parsed = parse(draft);
  const { trigger, check, team, agent } = parsed;
  const spec: TaskSpec = {
    ...parsed,
    workspace: workspaceFolder(parsed.workspace),
    allowedHosts: parsed.allowedHosts.map(hostOf),
    trigger: trigger.kind === 'schedule' ? { ...trigger, cron: tidyCron(trigger.cron) } : trigger,
  };
  if (isCheckAlone(spec) && !check) throw new ProblemError('taskEmpty');
  if (team && agent) throw new ProblemError('taskAgentAndTeam');
  nextDue(spec);

  const workspace = workspaceAt(office, spec.workspace);
  const { agents } = await loadAgents(office, workspace);
  rootDefinition({ agents, options: { agent } }, spec.workspace);
  if (team) {
    const { loadForTurn } = await import('../teams/load.ts');
    const ready = await loadForTurn(team, office, workspace, {
      agents,
      ...(await loadTerms(office, spec.workspace, {})),
    });
    if (!spec.prompt && usesTask(ready.team)) throw new ProblemError('taskTeamNeedsPrompt', { team: team.name });
  }
  if (check?.kind === 'browser')
    await (await import('../checks/replay.ts')).loadCheck(office, spec.workspace, check.name);
  return spec;
}

/** What depends on the other tasks, and so is checked in the transaction that saves it. */
export function vetAmong(tasks: StoredTask[], { name, trigger }: TaskSpec, id?: number): void {
  if (tasks.some((task) => task.id !== id && nameKey(task.spec.name) === nameKey(name)))
    throw new ProblemError('taskNameTaken', { name });
  if (trigger.kind === 'after' && !tasks.some((task) => task.id === trigger.taskId)) throw new ProblemError('taskGone');
  for (let link: TaskSpec['trigger'] | undefined = trigger; link?.kind === 'after';) {
    const followed: number = link.taskId;
    if (followed === id) throw new ProblemError('taskCircle', { name });
    link = tasks.find((task) => task.id === followed)?.spec.trigger;
  }
}
