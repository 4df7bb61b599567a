import { RotateCcw, Workflow, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useShallow } from 'zustand/shallow';
import { kindOf, type Step } from '../../../shared/teams/schema.ts';
import type { StepView, TeamView } from '../../../shared/teams/view.ts';
import { SteerBox } from '../../chat/composer/SteerBox.tsx';
import { Transcript } from '../../chat/transcript/Transcript.tsx';
import { stopAgent, useChat } from '../../state/chat.ts';
import { Button, IconButton, StopButton } from '../../ui/Button.tsx';
import { Choice } from '../../ui/Choice.tsx';
import { Select } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { KindIcon } from '../kinds.tsx';
import { goTo } from '../place.ts';
import { RerunDialog } from './RerunDialog.tsx';
import { crewOf } from './step-facts.ts';
import { StepChanges, StepProof } from './StepEvidence.tsx';
import { StepFigures } from './StepLine.tsx';
import { titleOf } from './titles.ts';

interface Props {
  runId: string;
  team: TeamView;
  definition: Step;
  step: StepView;
  onClose: () => void;
}

/** One step of a run: its transcript, changes and proof, and the ways to steer, stop or repeat it. */
export function StepPanel({ runId, team, definition, step, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const [tab, setTab] = useState<'transcript' | 'changes' | 'proof'>('transcript');
  const [rerunning, setRerunning] = useState(false);
  const working = useChat(({ view }) => view.working);
  const crew = useChat(useShallow(({ view }) => crewOf(view, team.id, [definition.id])));
  const { id } = definition;
  const title = titleOf(team, definition, t);
  const stop = (): void => crew.forEach((agentId) => stopAgent(agentId));
  return (
    <>
      <div className="flex shrink-0 flex-col gap-2 border-b p-3">
        <div className="flex items-center gap-2">
          <KindIcon kind={kindOf(definition)} />
          <h2 className="min-w-0 flex-1 truncate font-semibold">{title}</h2>
          <StepFigures teamId={team.id} stepId={id} />
          {step.status === 'running' && <StopButton label={t('panel.stop', { name: title })} onClick={stop} />}
          {!working && !team.within && step.attempt > 0 && (
            <IconButton icon={RotateCcw} look="plain" label={t('undo.stepsTitle')} onClick={() => setRerunning(true)} />
          )}
          <IconButton icon={X} label={t('teams.closeStep')} onClick={onClose} />
        </div>
        <div>
          <Choice
            label={t('teams.run.show')}
            value={tab}
            options={{ transcript: t('teams.run.transcript'), changes: t('panel.changes'), proof: t('panel.proof') }}
            onChange={setTab}
          />
        </div>
        {step.result?.problem && <ProblemNote problem={step.result.problem} />}
        {step.entries.map(
          ({ innerTeamId: teamId }, index) =>
            teamId && (
              <Button key={teamId} onClick={() => goTo({ kind: 'run', runId, teamId })}>
                <Workflow />
                {t('teams.run.openInner', { name: definition.team })} {step.entries.length > 1 && index + 1}
              </Button>
            ),
        )}
      </div>
      {tab === 'transcript' && (
        <Work runId={runId} crew={crew} step={step} steerable={kindOf(definition) === 'agent'} />
      )}
      {tab === 'changes' && <StepChanges runId={runId} crew={crew} />}
      {tab === 'proof' && <StepProof runId={runId} crew={crew} step={step} />}
      {rerunning && <RerunDialog runId={runId} team={team} from={id} onClose={() => setRerunning(false)} />}
    </>
  );
}

interface WorkProps extends Pick<Props, 'runId' | 'step'> {
  crew: string[];
  steerable: boolean;
}

function Work({ runId, crew, step, steerable }: WorkProps): ReactNode {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState<string>();
  const agentId = chosen ?? step.agentIds.at(-1) ?? crew.at(-1) ?? '';
  if (!agentId) {
    return (
      <div className="flex-1">
        <Hint>
          {step.result?.output || t(step.status === 'pending' ? 'teams.run.notStarted' : `teams.state.${step.status}`)}
        </Hint>
      </div>
    );
  }
  return (
    <>
      {crew.length > 1 && (
        <Select
          aria-label={t('teams.run.whose')}
          className="mx-3 mt-2 shrink-0"
          value={agentId}
          onChange={({ target }) => setChosen(target.value)}
        >
          {crew.map((id) => (
            <option key={id}>{id}</option>
          ))}
        </Select>
      )}
      <Transcript key={agentId} agentId={agentId} />
      {steerable && <SteerBox runId={runId} agentId={agentId} />}
    </>
  );
}
