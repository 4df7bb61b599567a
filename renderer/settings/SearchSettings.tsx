import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { SEARCH_SERVICES, type SearchService, type SearchTrial } from '../../shared/search.ts';
import { call } from '../state/main-process.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Field } from '../ui/Field.tsx';
import { Section } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

const TITLES = Object.fromEntries(Object.entries(SEARCH_SERVICES).map(([service, { title }]) => [service, title]));

export function SearchSettings(): ReactNode {
  const { t } = useTranslation();
  const [changes, setChanges] = useState(0);
  const saved = useLoaded('search', () => call('searchStatus'), changes).loaded?.value;
  const [typed, setTyped] = useState<SearchTrial>();
  const [work, setWork] = useState<{ isBusy?: boolean; problem?: Problem }>({});
  const [canKeep, setCanKeep] = useState(true);
  if (!saved) return null;
  const trial = typed ?? { service: saved.service ?? 'searxng', url: saved.url };
  const { title, url: usual, variable } = SEARCH_SERVICES[trial.service];
  const inUse = saved.service && !saved.problem && SEARCH_SERVICES[saved.service].title;
  const problem = work.problem ?? (typed ? undefined : saved.problem);

  async function change(action: () => Promise<void>): Promise<void> {
    setWork({ isBusy: true });
    try {
      await action();
      setWork({});
      setTyped(undefined);
      setChanges(changes + 1);
    } catch (error) {
      setWork({ problem: problemOf(error) });
    }
  }
  async function connect(): Promise<void> {
    await call('connectSearch', trial);
    if (trial.key) setCanKeep(await call('canKeepKeys'));
  }
  function choose(service: SearchService): void {
    setTyped({ service, url: service === saved?.service ? saved.url : undefined });
    setWork({});
  }

  return (
    <Section title={t('search.title')}>
      <form
        aria-label={t('search.title')}
        className="flex flex-col gap-3 p-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (!work.isBusy) void change(connect);
        }}
      >
        <p role="status" className="text-soft">
          {inUse ? t('search.inUse', { service: inUse }) : t('search.none')}
        </p>
        {/* In a form the choice adds hidden inputs, which would otherwise lengthen the whole window. */}
        <div className="relative">
          <Choice label={t('search.service')} value={trial.service} options={TITLES} onChange={choose} />
        </div>
        <Field
          label={t('search.address')}
          hint={t(usual ? 'search.addressUsual' : 'search.addressOwn')}
          placeholder={usual ?? 'http://localhost:8888'}
          value={trial.url ?? ''}
          onChange={({ target }) => setTyped({ ...trial, url: target.value })}
        />
        {variable && (
          <Field
            type="password"
            label={t('search.key', { service: title })}
            hint={t(canKeep ? 'search.keyHint' : 'search.keyNotKept', { variable })}
            placeholder={inUse === title ? '••••••••' : undefined}
            value={trial.key ?? ''}
            onChange={({ target }) => setTyped({ ...trial, key: target.value })}
          />
        )}
        {problem && <ProblemNote problem={problem} />}
        <div className="flex gap-2">
          <Button type="submit">{t(work.isBusy ? 'search.trying' : 'search.connect')}</Button>
          {saved.service && (
            <Button onClick={() => void change(() => call('disconnectSearch'))}>{t('search.disconnect')}</Button>
          )}
        </div>
      </form>
    </Section>
  );
}
