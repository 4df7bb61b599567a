import { type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { stringify } from 'yaml';
import { draftOf } from '../../../shared/teams/design.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import { Output } from '../../chat/transcript/Output.tsx';
import { GroupHeading } from '../../ui/Page.tsx';
import { Canvas } from '../canvas/Canvas.tsx';
import { usePositions } from '../canvas/use-positions.ts';
import { RunBar, RunPanel } from '../run/RunScreen.tsx';
import { StepPanel } from '../run/StepPanel.tsx';
import { Summary } from '../run/Summary.tsx';
import { readSketch } from '../sketch.ts';
import { Review } from './Review.tsx';

interface Props {
  workspace: string;
  runId: string;
  team: TeamView;
  stepId?: string;
}

/** A run of the designing team: its stages beside the team that they are making. */
export function DesignScreen({ workspace, runId, team, stepId }: Props): ReactNode {
  const { t } = useTranslation();
  const draft = useMemo(() => draftOf(team), [team]);
  const yaml = draft?.yaml ?? '';
  const sketch = useMemo(() => readSketch(yaml) ?? { fields: {}, steps: [] }, [yaml]);
  const positions = usePositions(team.team.file, sketch.steps);
  const [selected, setSelected] = useState<string[]>([]);
  const [stageId, setStageId] = useState(stepId);
  const stage = team.team.steps.find(({ id }) => id === stageId);
  const stageView = stage && team.steps[stage.id];
  const chosen = sketch.steps.find(({ key }) => key === selected[0]);

  function body(): ReactNode {
    if (stage && stageView) {
      return (
        <StepPanel
          key={stage.id}
          runId={runId}
          team={team}
          definition={stage}
          step={stageView}
          onClose={() => setStageId(undefined)}
        />
      );
    }
    if (!draft || team.status !== 'passed') return <Summary team={team} onOpen={setStageId} />;
    return <Review workspace={workspace} design={team} draft={draft} sketch={sketch} onOpenStage={setStageId} />;
  }

  return (
    <>
      <RunBar runId={runId} team={team} title={t('teams.describe.title')} />
      <div className="flex min-h-0 flex-1">
        <Canvas steps={sketch.steps} positions={positions} selected={selected} onSelect={setSelected}>
          {!draft && (
            <p className="pointer-events-none absolute inset-0 m-auto h-fit max-w-64 text-center text-faint">
              {t('teams.describe.waiting')}
            </p>
          )}
        </Canvas>
        <RunPanel>
          {chosen && (
            <div className="shrink-0 border-b px-3 pb-3">
              <GroupHeading>{t('teams.stepLabel', { id: chosen.key })}</GroupHeading>
              <div className="card">
                <Output text={stringify(chosen.fields, { lineWidth: 0 })} />
              </div>
            </div>
          )}
          {body()}
        </RunPanel>
      </div>
    </>
  );
}
