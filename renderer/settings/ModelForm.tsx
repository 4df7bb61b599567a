import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { refreshSettings, useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { ModelList } from './ModelList.tsx';

interface Props {
  onConnected?: () => void;
  /** Further buttons, beside the one that saves. */
  children?: ReactNode;
}

/** Endpoint, key and model. Nothing is saved until the model has really answered. */
export function ModelForm({ onConnected, children }: Props): ReactNode {
  const { t } = useTranslation();
  const status = useApp((app) => app.model);
  const [form, setForm] = useState({ baseUrl: status?.baseUrl ?? '', key: '', model: status?.model ?? '' });
  const [names, setNames] = useState<string[]>();
  const [busy, setBusy] = useState<'listing' | 'testing'>();
  const [outcome, setOutcome] = useState<Problem | 'connected'>();
  const canKeep = useCanKeepKeys(form.key !== '');
  const endpoint = { baseUrl: form.baseUrl.trim(), key: form.key.trim() || undefined };

  function edit(change: Partial<typeof form>): void {
    setForm({ ...form, ...change });
    setOutcome(undefined);
  }

  function attempt(kind: typeof busy, work: () => Promise<void>): void {
    setBusy(kind);
    setOutcome(undefined);
    void work()
      .catch((error: unknown) => setOutcome(problemOf(error)))
      .finally(() => setBusy(undefined));
  }

  async function connect(): Promise<void> {
    await call('connectModel', { ...endpoint, model: form.model.trim() });
    await refreshSettings();
    setForm((latest) => ({ ...latest, key: '' }));
    setOutcome('connected');
    onConnected?.();
  }

  const keyKnown = status?.hasKey && status.baseUrl === endpoint.baseUrl;
  return (
    <form
      className="flex flex-col gap-3.5"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) attempt('testing', connect);
      }}
    >
      <Field
        label={t('model.endpoint')}
        value={form.baseUrl}
        hint={status?.fromEnvironment && <span className="text-warn">{t('model.fromEnvironment')}</span>}
        onChange={({ target }) => {
          edit({ baseUrl: target.value });
          setNames(undefined);
        }}
      />
      <Field
        label={t('model.key')}
        type="password"
        value={form.key}
        placeholder={t(keyKnown ? 'model.keyKnown' : 'model.keyOptional')}
        hint={
          canKeep
            ? t('model.keyKept')
            : canKeep === false && <span className="text-warn">{t('model.keyInMemory')}</span>
        }
        onChange={({ target }) => edit({ key: target.value })}
      />
      <Field
        label={t('model.name')}
        value={form.model}
        hint={names?.length === 0 && t('model.noneListed')}
        onChange={({ target }) => edit({ model: target.value })}
        action={
          <Button
            disabled={Boolean(busy)}
            onClick={() => attempt('listing', () => call('listModels', endpoint).then(setNames))}
          >
            {busy === 'listing' && <StatusIcon status="working" />}
            {t('model.list')}
          </Button>
        }
      />
      {names && <ModelList names={names} typed={form.model} onPick={(model) => edit({ model })} />}
      {typeof outcome === 'object' && <ProblemNote problem={outcome} />}
      <div className="flex items-center gap-2">
        <Button type="submit" look="primary" disabled={Boolean(busy)}>
          {t(busy === 'testing' ? 'model.testing' : 'model.connect')}
        </Button>
        {children}
        <p role="status" className="text-good">
          {outcome === 'connected' && t('model.connected')}
        </p>
      </div>
    </form>
  );
}

/** Asked only once a key is typed, because asking can make the system prompt for its keyring's password. */
function useCanKeepKeys(needed: boolean): boolean | undefined {
  const [canKeep, setCanKeep] = useState<boolean>();
  useEffect(() => {
    if (needed) void call('canKeepKeys').then(setCanKeep);
  }, [needed]);
  return canKeep;
}
