import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { resolveConflict, useDocument } from '../state/documents.ts';
import { Button } from './Button.tsx';
import { ProblemNote, Warning } from './ProblemNote.tsx';
import { TextDiff } from './TextDiff.tsx';

/** An open document's conflict with its file, or why it could not be saved. Otherwise nothing. */
export function ConflictBanner({ file }: { file: string }): ReactNode {
  const { t } = useTranslation();
  const open = useDocument(file);
  if (!open?.conflict) return open?.problem && <ProblemNote problem={open.problem} banner />;
  const { theirs } = open.conflict;
  const body = theirs ? (
    <>
      <p>{t('document.changedLead')}</p>
      <div tabIndex={0} className="card mt-2 max-h-44 overflow-y-auto!">
        <TextDiff path={file} before={theirs.text} after={open.text} />
      </div>
    </>
  ) : (
    t('document.deletedLead')
  );
  return (
    <Warning banner tone="warn" title={t(theirs ? 'document.changed' : 'document.deleted')} body={body}>
      <Button onClick={() => resolveConflict(file, 'mine')}>{t('document.keepMine')}</Button>
      <Button onClick={() => resolveConflict(file, 'theirs')}>
        {t(theirs ? 'document.takeTheirs' : 'document.discardMine')}
      </Button>
    </Warning>
  );
}
