import { Undo2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../../app/commands.ts';
import { useApp } from '../../state/app.ts';
import { useReview } from '../../state/review.ts';
import { useDismissal } from '../../state/use-dismissal.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { ProblemNote, Warning } from '../../ui/ProblemNote.tsx';

const forget = (): void => useReview.setState({ latest: undefined });

/** Above the composer: that the latest turn cannot be undone, and how the undo just made came out. */
export function UndoNotes(): ReactNode {
  const { t } = useTranslation();
  const workspace = useApp((app) => app.workspace);
  const { turns, latest, canRedo } = useReview();
  const problem = turns.at(-1)?.problem;
  const [seen, dismiss] = useDismissal(`checkpoint/${workspace}`, problem);
  return (
    <>
      {problem && !seen && <ProblemNote tone="warn" problem={problem} onDismiss={dismiss} />}
      {latest && latest.missed.length > 0 && (
        <Warning
          tone="warn"
          body={<p className="line-clamp-4">{t('undo.missed', { paths: latest.missed.join(', ') })}</p>}
          onDismiss={forget}
        />
      )}
      {latest && !latest.redone && canRedo && (
        <div role="status" className="card flex h-8.5 items-center pr-0.5 pl-2">
          <Undo2 className="mr-2 text-faint" />
          <p className="flex-1 text-soft">{t('undo.done')}</p>
          <Button look="quiet" className="text-xs" onClick={() => runCommand('redo')}>
            {t('undo.redo')}
          </Button>
          <IconButton icon={X} label={t('common.dismiss')} className="*:size-3.5" onClick={forget} />
        </div>
      )}
    </>
  );
}
