import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Retention, retentionSchema } from '../../shared/settings.ts';
import { refreshRuns } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { reloadRuns } from './state.ts';

export function RetentionDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const { loaded, problem } = useLoaded('retention', () => call('readRetention'));
  if (loaded) return <Form saved={loaded.value} onClose={onClose} />;
  return (
    problem && (
      <Dialog label={t('runs.retention.title')} onClose={onClose} className="w-140 p-5">
        <ProblemNote problem={problem} onDismiss={onClose} />
      </Dialog>
    )
  );
}

const numberIn = (text: string): number | undefined => (text.trim() ? Number(text) : undefined);

function Form({ saved, onClose }: { saved: Retention; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const [typed, setTyped] = useState({ days: String(saved.days ?? ''), runs: String(saved.runs ?? '') });
  const { data: retention } = retentionSchema.safeParse({ days: numberIn(typed.days), runs: numberIn(typed.runs) });
  const { loaded } = useLoaded(retention ?? 'invalid', async () => retention && call('countExpired', retention));
  const count = loaded?.value;

  async function save(): Promise<void> {
    if (retention) await call('saveRetention', retention);
    reloadRuns();
    await refreshRuns();
  }

  return (
    <FormDialog
      title={t('runs.retention.title')}
      action={count ? t('runs.retention.saveAndDelete', { count }) : t('runs.retention.save')}
      // Nobody saves without having been shown how many runs it deletes.
      ready={count !== undefined}
      act={save}
      onClose={onClose}
      aside={<span role="status">{!retention && t('runs.retention.invalid')}</span>}
    >
      <p className="text-soft">{t('runs.retention.lead')}</p>
      {(['days', 'runs'] as const).map((name) => (
        <Field
          key={name}
          inputMode="numeric"
          label={t(`runs.retention.${name}`)}
          placeholder={t('runs.retention.noLimit')}
          value={typed[name]}
          onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
        />
      ))}
    </FormDialog>
  );
}
