import { Document, isScalar, stringify, visit } from 'yaml';
import type { TeamView } from './view.ts';

/** The built-in team that designs teams. Each of its stages adds to the draft. */
export const DESIGN_TEAM = 'design-team';

type Fields = Record<string, unknown>;

/** What the stages say, by the id of their step. Their shapes are in the team's file, and were checked as each ended. */
export interface Stages {
  nodes?: {
    steps: { id: string; title: string; kind: string; agent?: string }[];
    agents: (Fields & { name: string; tools: string[]; instructions: string })[];
  };
  parameters?: { steps: (Fields | null)[] };
  topology?: { steps: (Fields | null)[] };
  canvas?: { name: string; description: string; steps?: (Fields | null)[] };
}

export interface TeamDraft {
  yaml: string;
  /** The files of the agents that it needs, and that do not exist yet. */
  agents: { name: string; text: string }[];
}

export const isDesign = ({ team }: TeamView): boolean => team.name === DESIGN_TEAM && team.source === 'builtin';

export const stagesOf = ({ steps }: TeamView): Stages =>
  Object.fromEntries(
    Object.entries(steps).flatMap(([id, { result }]) => (result?.status === 'passed' ? [[id, result.outputs]] : [])),
  );

export const patchesIn = ({ parameters, topology, canvas }: Stages): Fields[] =>
  [parameters, topology, canvas].flatMap((stage) => stage?.steps ?? []).map((patch) => ({ ...patch }));

const isSet = ([, value]: [string, unknown]): boolean => value !== null && value !== undefined;

function inTidyYaml(value: object): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, list) => void (list.flow = list.items.every(isScalar)),
    Map: (_, map) => void (map.flow = map.has('max') || map.has('goto')),
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Until its parameters come, a command or a question holds its title. */
export function draftFrom(stages: Stages): TeamDraft | undefined {
  const { nodes, canvas } = stages;
  if (!nodes) return undefined;
  const patches = patchesIn(stages);
  const steps = nodes.steps.map(({ id, title, kind, agent }) => {
    const own = patches.filter((patch) => patch['id'] === id);
    const { kind: _, ...step }: Fields = Object.assign(
      { id, title, [kind]: kind === 'agent' ? agent : title, needs: undefined },
      ...own,
    );
    return Object.fromEntries(
      Object.entries(step)
        .filter(isSet)
        .filter(([key, value]) => key !== 'needs' || String(value) !== ''),
    );
  });
  const agents = nodes.agents.map(({ instructions, readOnly, ...fields }) => ({
    name: fields.name,
    text: `---\n${inTidyYaml({ ...fields, readOnly: readOnly || undefined })}---\n\n${instructions.trim()}\n`,
  }));
  const heading = canvas ? stringify({ name: canvas.name, description: canvas.description }, { lineWidth: 0 }) : '';
  return { yaml: heading + inTidyYaml({ steps }), agents };
}

export const draftOf = (view: TeamView): TeamDraft | undefined =>
  isDesign(view) ? draftFrom(stagesOf(view)) : undefined;
