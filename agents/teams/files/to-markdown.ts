import { REFERENCE } from '../../../shared/teams/references.ts';
import type { Step, Team } from '../../../shared/teams/schema.ts';

const ENGLISH = {
  members: 'Members',
  flow: 'Workflow',
  duties: 'Responsibilities: ',
  serial: 'serial',
  parallel: 'parallel',
};
const CHINESE = { members: '成员', flow: '工作流程', duties: '职责：', serial: '串行', parallel: '并行' };

const inOneLine = (text = ''): string => text.replace(REFERENCE, '').replace(/\s+/g, ' ').trim();

/** The form holds agents and their order alone, so each agent step goes in the phase after the last that it needs. */
export function toMarkdown(
  team: Team,
  describe: (agent: string) => string | undefined,
): { text: string; dropped: string[] } {
  const words = /\p{Script=Han}/u.test(team.name + team.description) ? CHINESE : ENGLISH;
  const byId = new Map(team.steps.map((step) => [step.id, step]));
  const depths = new Map<string, number>();
  function depthOf(step: Step | undefined): number {
    if (!step) return 0;
    const depth =
      depths.get(step.id) ?? Math.max(0, ...step.needs.map((id) => depthOf(byId.get(id)))) + (step.agent ? 1 : 0);
    depths.set(step.id, depth);
    return depth;
  }

  const steps = team.steps.filter(({ agent }) => agent).toSorted((a, b) => depthOf(a) - depthOf(b));
  const members = [...Map.groupBy(steps, ({ agent = '' }) => agent)].map(([agent, [first]]) => {
    const title = first?.title ? ` (${inOneLine(first.title)})` : '';
    return `### ${agent}${title}\n\n${words.duties}${inOneLine(describe(agent))}`;
  });
  const phases = [...Map.groupBy(steps, depthOf)].map(([depth, own]) => {
    const jobs = [...new Set(own.map(({ prompt }) => inOneLine(prompt)))].filter(Boolean).join(' | ');
    const names = [...new Set(own.map(({ agent }) => agent))];
    return `Phase ${depth} (${names.length > 1 ? words.parallel : words.serial}): ${names.join(' + ')} ${jobs}`.trim();
  });
  const parts = [
    `# ${team.name}`,
    inOneLine(team.description),
    `## ${words.members}`,
    ...members,
    `## ${words.flow}`,
    ...phases,
  ];
  return {
    text: `${parts.filter(Boolean).join('\n\n')}\n`,
    dropped: team.steps.filter(({ agent }) => !agent).map(({ id }) => id),
  };
}
