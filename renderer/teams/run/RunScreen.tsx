import { ArrowLeft, MessageSquare, Pencil } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useShallow } from 'zustand/shallow';
import type { TeamView } from '../../../shared/teams/view.ts';
import { Requests } from '../../chat/requests/Requests.tsx';
import { SpendLabel } from '../../chat/SpendLabel.tsx';
import { openChat, useChat } from '../../state/chat.ts';
import { useReview } from '../../state/review.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { Bar } from '../../ui/Page.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { Canvas } from '../canvas/Canvas.tsx';
import { usePositions } from '../canvas/use-positions.ts';
import { goTo, showList } from '../place.ts';
import { sketchSteps } from '../sketch.ts';
import { Controls } from './Controls.tsx';
import { EarlierRuns } from './EarlierRuns.tsx';
import { teamSpend, TEAM_ICONS } from './step-facts.ts';
import { Progress } from './StepList.tsx';
import { StepPanel } from './StepPanel.tsx';
import { Summary } from './Summary.tsx';
import { UndoDialog } from '../../chat/undo/UndoDialog.tsx';

interface Props {
  workspace: string;
  runId: string;
  team: TeamView;
  /** The step that is open at first. */
  stepId?: string;
}

/** A team as it was when it started, live. */
export function RunScreen({ workspace, runId, team, stepId }: Props): ReactNode {
  const { t } = useTranslation();
  const [selected, setSelected] = useState(stepId ? [stepId] : []);
  const open = useCallback((id: string) => setSelected([id]), []);
  const steps = useMemo(() => sketchSteps(team.team.steps), [team.team]);
  const positions = usePositions(team.team.file, steps);
  const undoing = useReview((review) => review.undoing);
  const definition = team.team.steps.find(({ id }) => id === selected[0]);
  const step = definition && team.steps[definition.id];
  const { id: teamId, sendBacks } = team;
  // An event reaches the step that it is about through the store, and does not draw the canvas again.
  const canvas = useMemo(
    () => (
      <Canvas
        steps={steps}
        positions={positions}
        selected={selected}
        onSelect={setSelected}
        teamId={teamId}
        sendBacks={sendBacks}
      />
    ),
    [steps, positions, selected, teamId, sendBacks],
  );
  return (
    <>
      <RunBar runId={runId} team={team} title={team.team.name}>
        <EarlierRuns workspace={workspace} name={team.team.name} />
        <IconButton
          icon={Pencil}
          label={t('teams.run.edit')}
          onClick={() => goTo({ kind: 'file', file: team.team.file })}
        />
      </RunBar>
      <div className="flex min-h-0 flex-1">
        {canvas}
        <RunPanel>
          {definition && step ? (
            <StepPanel
              key={definition.id}
              runId={runId}
              team={team}
              definition={definition}
              step={step}
              onClose={() => setSelected([])}
            />
          ) : (
            <Summary team={team} onOpen={open} />
          )}
        </RunPanel>
      </div>
      {undoing && <UndoDialog runId={runId} target={undoing} />}
    </>
  );
}

export function RunPanel({ children }: { children: ReactNode }): ReactNode {
  const { t } = useTranslation();
  return (
    <aside aria-label={t('panel.label')} className="@container flex w-88 shrink-0 flex-col border-l bg-side xl:w-104">
      {children}
      <div className="max-h-3/5 shrink-0 overflow-y-auto has-[section]:p-3">
        <Requests />
      </div>
    </aside>
  );
}

export function RunBar({
  runId,
  team,
  title,
  children,
}: Pick<Props, 'runId' | 'team'> & { title: string; children?: ReactNode }): ReactNode {
  const { t } = useTranslation();
  const { within } = team;
  return (
    <Bar>
      <IconButton
        icon={ArrowLeft}
        label={t(within ? 'teams.run.outer' : 'teams.all')}
        onClick={() => (within ? goTo({ kind: 'run', runId, ...within }) : showList())}
      />
      <div className="flex min-w-0 flex-1 items-center gap-2 px-1">
        <StatusIcon status={TEAM_ICONS[team.status]} />
        <h1 className="max-w-1/2 shrink-0 truncate font-medium">{title}</h1>
        <Progress team={team} />
        {team.status !== 'interrupted' && <Elapsed from={team.startedAt} to={team.endedAt} />}
      </div>
      <TeamSpend team={team} />
      {children}
      <IconButton icon={MessageSquare} label={t('teams.run.openChat')} onClick={() => openChat(runId)} />
      <Controls team={team} />
    </Bar>
  );
}

function TeamSpend({ team }: { team: TeamView }): ReactNode {
  return <SpendLabel spend={useChat(useShallow(({ view }) => teamSpend(view, team.id)))} />;
}
