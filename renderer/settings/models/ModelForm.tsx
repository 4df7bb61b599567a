import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import type { ListedModel, ProviderTrial, TestedModel } from '../../../shared/models.ts';
import { isPreset, PRESET_IDS, PRESETS } from '../../../shared/providers.ts';
import { refreshSettings } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useModelWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Field, Labelled, Select } from '../../ui/Field.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { Found } from './Found.tsx';
import { ModelList } from './ModelList.tsx';
import { useAttempt } from './use-attempt.ts';

interface Props {
  /** What the form starts with. */
  first?: ProviderTrial & { model?: string };
  onAdded: (model: TestedModel) => void;
  /** Further buttons, beside the one that saves. */
  children?: ReactNode;
}

/** Provider, key and model. Nothing is saved until the model has really answered. */
export function ModelForm({ first, onAdded, children }: Props): ReactNode {
  const say = useModelWords();
  const addresses = useId();
  const [form, setForm] = useState({ provider: first?.provider, baseUrl: '', key: '', model: '', ...first });
  const [listed, setListed] = useState<ListedModel[]>();
  const { busy, problem, attempt, reset } = useAttempt<'listing' | 'testing'>();
  const { provider, baseUrl, key, model } = form;
  const preset = isPreset(provider) ? PRESETS[provider] : undefined;
  const variable = preset?.keyVariables?.[0];
  const trial = { provider, baseUrl: baseUrl.trim(), key: key.trim() || undefined };
  const found = useLoaded('found', () => call('findProviders')).loaded?.value ?? [];
  const knowsKey = useLoaded([provider, baseUrl], () => call('knowsKey', { provider, baseUrl })).loaded?.value;
  // Only once a key is typed, because asking can make the system prompt for its keyring's password.
  const canKeep = useLoaded(key !== '', async () => (key ? call('canKeepKeys') : undefined)).loaded?.value;

  // In a small window the list, or a problem, would push them out of sight.
  const buttons = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (listed || problem) buttons.current?.scrollIntoView({ block: 'nearest' });
  }, [listed, problem]);

  function edit(change: Partial<typeof form>): void {
    setForm({ ...form, ...change });
    if (busy !== 'listing' || change.baseUrl !== undefined) reset();
    if (change.baseUrl !== undefined) setListed(undefined);
  }

  function list(place: ProviderTrial): void {
    attempt('listing', call('listModels', place), (models) => {
      const suggested = isPreset(place.provider) ? PRESETS[place.provider].suggested : undefined;
      const best = models.find(({ name }) => name === suggested || models.length === 1)?.name;
      setListed(models);
      setForm((latest) => ({ ...latest, model: latest.model || best || '' }));
    });
  }

  // A key that was typed for one provider must not go to the next.
  const moveTo = (place: ProviderTrial): void =>
    edit({ provider: place.provider, baseUrl: place.baseUrl ?? '', key: '', model: '' });

  return (
    <form
      aria-label={say('add')}
      className="flex flex-col gap-3.5"
      onSubmit={(event) => {
        event.preventDefault();
        if (busy === 'testing') return;
        const adding = call('addModel', { ...trial, model: model.trim() || (preset?.suggested ?? '') }).then((added) =>
          refreshSettings().then(() => added),
        );
        attempt('testing', adding, onAdded);
      }}
    >
      <Found
        found={found}
        chosen={form}
        onPick={(each) => {
          moveTo(each);
          list({ provider: each.provider, baseUrl: each.baseUrl });
        }}
      />
      <div className="grid grid-cols-[2fr_3fr] gap-3">
        <Labelled label={say('provider')}>
          {(control) => (
            <Select
              {...control}
              className="h-8"
              value={preset ? provider : ''}
              onChange={({ target: { value } }) =>
                moveTo(isPreset(value) ? { provider: value, baseUrl: PRESETS[value].urls[0] } : {})
              }
            >
              {PRESET_IDS.map((id) => (
                <option key={id} value={id}>
                  {PRESETS[id].label}
                </option>
              ))}
              <option value="">{say('other')}</option>
            </Select>
          )}
        </Labelled>
        <Field
          label={say('endpoint')}
          value={baseUrl}
          list={addresses}
          placeholder="https://…/v1"
          onChange={({ target }) => edit({ baseUrl: target.value })}
        />
        <datalist id={addresses}>
          {preset?.urls.map((url) => (
            <option key={url}>{url}</option>
          ))}
        </datalist>
      </div>
      <Field
        label={say('key')}
        type="password"
        value={key}
        placeholder={knowsKey ? say('keyKnown') : variable ? say('keyNeeded', { variable }) : say('keyOptional')}
        hint={
          canKeep
            ? say('keyKept')
            : canKeep === false && (
                <span className="text-warn">{say('keyInMemory', { variable: variable ?? 'OPENAI_API_KEY' })}</span>
              )
        }
        onChange={({ target }) => edit({ key: target.value })}
      />
      <Field
        label={say('name')}
        value={model}
        placeholder={preset?.suggested}
        hint={listed?.length === 0 && say('noneListed')}
        onChange={({ target }) => edit({ model: target.value })}
        action={
          <Button disabled={Boolean(busy)} onClick={() => list(trial)}>
            {busy === 'listing' && <StatusIcon status="working" />}
            {say('list')}
          </Button>
        }
      />
      {listed && <ModelList models={listed} typed={model} onPick={(name) => edit({ model: name })} />}
      {problem && <ProblemNote problem={problem} />}
      <div ref={buttons} className="flex scroll-mb-4 items-center gap-2">
        <Button type="submit" look="primary" disabled={busy === 'testing'}>
          {say(busy === 'testing' ? 'testing' : 'connect')}
        </Button>
        {children}
      </div>
    </form>
  );
}
