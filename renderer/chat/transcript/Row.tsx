import { Eye, FoldVertical, ListChecks } from 'lucide-react';
import { lazy, memo, type ReactNode, Suspense } from 'react';
import { useTranslation } from 'react-i18next';
import { ROOT_AGENT } from '../../../shared/events.ts';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { TurnResult, UndoFromHere } from '../undo/TurnResult.tsx';
import { Ending } from './Ending.tsx';
import { Fold } from './Fold.tsx';
import { Note, Reply, UserBubble } from './Messages.tsx';
import { ExitCode, Output } from './Output.tsx';
import { Recalled } from './Recalled.tsx';
import type { RowItem } from './rows.ts';
import { ToolCard } from './ToolCard.tsx';

const TeamCard = lazy(() => import('../../teams/TeamCard.tsx'));

interface Props {
  agentId: string;
  item: RowItem;
  last: boolean;
}

export const Row = memo(function Row(props: Props): ReactNode {
  return (
    <ErrorBoundary>
      <RowBody {...props} />
    </ErrorBoundary>
  );
});

function RowBody({ agentId, item, last }: Props): ReactNode {
  const { t } = useTranslation();
  const id = `${agentId}/${item.key}`;
  switch (item.kind) {
    case 'message':
      if (item.sender !== 'user') return <Note id={id} sender={item.sender} message={item.message} />;
      return (
        <>
          <UserBubble message={item.message}>
            {agentId === ROOT_AGENT && <UndoFromHere seq={Number(item.key)} />}
          </UserBubble>
          {item.message.recalled && <Recalled id={id} lines={item.message.recalled} />}
        </>
      );
    case 'reply':
      return <Reply id={id} text={item.text} reasoning={item.reasoning} copied={item.copied ?? item.text} />;
    case 'tool':
      return <ToolCard id={id} agentId={agentId} item={item} />;
    case 'check':
      return (
        <Fold
          id={id}
          icon={<ListChecks />}
          label={t('transcript.check')}
          subject={item.command}
          facts={
            item.exitCode === 0 && !item.passed ? (
              <span className="text-bad">{t('check.noTests')}</span>
            ) : (
              <ExitCode code={item.exitCode} />
            )
          }
          openAtFirst={!item.passed}
        >
          <Output text={item.output} fromEnd />
        </Fold>
      );
    case 'compaction':
      return (
        <Fold
          id={id}
          icon={<FoldVertical />}
          label={t('transcript.compacted')}
          subject={t('transcript.compactedHint')}
          prose
        >
          <Output text={item.summary} />
        </Fold>
      );
    case 'description':
      return (
        <Fold id={id} icon={<Eye />} label={t('models.described')} subject={item.model}>
          <Output text={item.text} />
        </Fold>
      );
    case 'fallback':
      return (
        <ProblemNote
          tone="warn"
          title={t('models.switched', { from: item.from, to: item.to })}
          problem={item.problem}
        />
      );
    case 'team':
      return (
        <Suspense>
          <TeamCard teamId={item.teamId} />
        </Suspense>
      );
    case 'changed':
      return <TurnResult seq={item.turn} checked={item.checked} />;
    case 'ending':
      return <Ending status={item.status} problem={item.problem} resumable={last && agentId === ROOT_AGENT} />;
  }
}
