import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SavedCheck } from '../../../shared/checks.ts';
import { type Problem, problemOf } from '../../../shared/problems.ts';
import { call } from '../../state/main-process.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';

/** Saves a chat's latest browser session as a check. */
export function SaveCheck({ runId, onClose }: { runId: string; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [name, setName] = useState('');
  const [{ saved, problem }, setOutcome] = useState<{ saved?: SavedCheck; problem?: Problem }>({});
  return (
    <Dialog label={t('checks.save')} onClose={onClose} className="w-110 p-5">
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          call('saveCheck', runId, name.trim()).then(
            (check) => setOutcome({ saved: check }),
            (error: unknown) => setOutcome({ problem: problemOf(error) }),
          );
        }}
      >
        <h2 className="text-base font-semibold">{t('checks.save')}</h2>
        {saved ? (
          <p role="status" className="wrap-anywhere">
            {t('checks.saved', { path: saved.path, name: name.trim() })}{' '}
            {saved.variables.length > 0 && t('checks.needs', { names: saved.variables.join(', ') })}
          </p>
        ) : (
          <Field
            label={t('checks.name')}
            hint={t('checks.hint')}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
        {problem && <ProblemNote problem={problem} />}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>{t(saved ? 'checks.close' : 'common.cancel')}</Button>
          {!saved && (
            <Button look="primary" type="submit" disabled={!name.trim()}>
              {t('settings.save')}
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}
