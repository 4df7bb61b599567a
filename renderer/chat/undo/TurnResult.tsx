import { clsx } from 'clsx';
import { CircleCheck, CircleHelp, CircleX, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { showPanel, useChat } from '../../state/chat.ts';
import { offerUndo, reviewTurn, turnAt, useReview } from '../../state/review.ts';
import { useSay } from '../../state/texts.ts';
import { Button, IconButton } from '../../ui/Button.tsx';

export const VERDICT_LOOKS = {
  passed: [CircleCheck, 'text-good'],
  failed: [CircleX, 'text-bad'],
  none: [CircleHelp, 'text-warn'],
} as const;

export function Verdict({ checked }: { checked: keyof typeof VERDICT_LOOKS }): ReactNode {
  const { t } = useTranslation();
  const say = useSay();
  const [Icon, colour] = VERDICT_LOOKS[checked];
  return (
    <span title={t(`check.${checked}Hint`)} className={clsx('flex shrink-0 items-center gap-2 font-medium', colour)}>
      <Icon />
      {say(`verdict.${checked}`)}
    </span>
  );
}

/** The end of a turn that changed files: whether that was checked, and the ways to see and undo it. */
export function TurnResult({ seq, checked }: { seq: number; checked: keyof typeof VERDICT_LOOKS }): ReactNode {
  const { t } = useTranslation();
  const working = useChat(({ view }) => view.working);
  const { turn = seq, files = 0, undone = 0 } = useReview((review) => turnAt(review, seq)) ?? {};
  const facts = [
    files > 0 && t('panel.files', { count: files }),
    undone > 0 && (undone === files ? t('changes.undone') : t('changes.partlyUndone', { count: undone })),
  ];
  return (
    <div className="py-1.5">
      <div className="flex h-8.5 items-center gap-2 rounded-lg bg-well pr-1 pl-2.25">
        <Verdict checked={checked} />
        <span className="flex-1 truncate text-xs text-faint">{facts.filter(Boolean).join(' · ')}</span>
        <div className="flex text-xs">
          {checked !== 'none' && (
            <Button look="quiet" onClick={() => showPanel('proof')}>
              {t('panel.proof')}
            </Button>
          )}
          {files > 0 && (
            <Button look="quiet" onClick={() => reviewTurn(turn)}>
              {t('changes.review')}
            </Button>
          )}
          {files > undone && (
            <Button look="quiet" disabled={working} onClick={() => offerUndo({ kind: 'turn', turn, what: 'files' })}>
              {t('undo.open')}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

/** Beside the user's message whose event is `seq`. */
export function UndoFromHere({ seq }: { seq: number }): ReactNode {
  const { t } = useTranslation();
  const working = useChat(({ view }) => view.working);
  const turn = useReview((review) => turnAt(review, seq)?.turn);
  if (working || turn === undefined) return null;
  return (
    <IconButton
      icon={Undo2}
      label={t('undo.fromHere')}
      onClick={() => offerUndo({ kind: 'turn', turn, what: 'both' })}
    />
  );
}
