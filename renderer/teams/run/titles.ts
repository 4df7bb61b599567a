import type { TFunction } from 'i18next';
import { isDesign } from '../../../shared/teams/design.ts';
import type { Step } from '../../../shared/teams/schema.ts';
import type { TeamView } from '../../../shared/teams/view.ts';

const STAGES = ['parse', 'skeleton', 'nodes', 'parameters', 'topology', 'canvas'] as const;

/** The stages of designing a team are Cadre's own words, and so are in the user's language. */
export function titleOf(team: TeamView, { id, title = id }: Step, t: TFunction): string {
  const stage = isDesign(team) && STAGES.find((each) => each === id);
  return stage ? t(`teams.stage.${stage}`) : title;
}
