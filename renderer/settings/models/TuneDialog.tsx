import { type ComponentProps, type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { EFFORTS } from '../../../shared/model-settings.ts';
import type { OwnModel } from '../../../shared/models.ts';
import { refreshSettings } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { useModelWords } from '../../state/texts.ts';
import { Field, Labelled, Select } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';

const numberIn = (text: string): number | undefined => (text === '' ? undefined : Number(text));
const switchIn = (text: string): boolean | undefined => (text === '' ? undefined : text === 'true');
const WHOLE = { min: 1, step: 1 };

export function TuneDialog({ own, onClose }: { own: OwnModel; onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const say = useModelWords();
  const { images, contextTokens, price, options = {} } = own.tuning;
  const { temperature, thinking, effort, outputTokens } = options;
  const saved = {
    images,
    contextTokens,
    input: price?.input,
    output: price?.output,
    temperature,
    thinking,
    effort,
    outputTokens,
  };
  type Name = keyof typeof saved;
  const [typed, setTyped] = useState<Partial<Record<Name, string>>>({});
  const text = (name: Name): string => typed[name] ?? String(saved[name] ?? '');
  const bind = (name: Name): { value: string; onChange(event: { target: { value: string } }): void } => ({
    value: text(name),
    onChange: ({ target }) => setTyped({ ...typed, [name]: target.value }),
  });

  const box = (name: Name, label: string, rest: ComponentProps<'input'>): ReactNode => (
    <Field label={label} type="number" min={0} step="any" {...rest} {...bind(name)} />
  );
  const choice = (name: Name, label: string, choices: Record<string, string>): ReactNode => (
    <Labelled label={label}>
      {(control) => (
        <Select {...control} {...bind(name)} className="h-8">
          {Object.entries(choices).map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </Select>
      )}
    </Labelled>
  );

  async function save(): Promise<void> {
    const [input, output] = [numberIn(text('input')), numberIn(text('output'))];
    await call('tuneModel', own.name, {
      images: switchIn(text('images')),
      contextTokens: numberIn(text('contextTokens')),
      price: input === undefined || output === undefined ? undefined : { ...price, input, output },
      options: {
        temperature: numberIn(text('temperature')),
        thinking: switchIn(text('thinking')),
        effort: EFFORTS.find((level) => level === text('effort')),
        outputTokens: numberIn(text('outputTokens')),
      },
    });
    await refreshSettings();
  }

  const yesOrNo = { true: say('yes'), false: say('no') };
  const hasPrice = text('input') !== '' || text('output') !== '';
  return (
    <FormDialog
      title={say('tune', { model: own.model })}
      action={t('settings.save')}
      aside={`${say('tuneHint')} ${say('perMillion')}`}
      ready
      act={save}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        {box('contextTokens', say('contextTokens'), { ...WHOLE, placeholder: own.contextTokens?.toString() })}
        {choice('images', say('takesImages'), { '': say('unknown'), ...yesOrNo })}
        {box('input', say('inputPrice'), { required: hasPrice, placeholder: own.price?.input.toString() })}
        {box('output', say('outputPrice'), { required: hasPrice, placeholder: own.price?.output.toString() })}
        {choice('thinking', say('thinking'), { '': say('usual'), ...yesOrNo })}
        {choice('effort', say('effort'), {
          '': say('usual'),
          ...Object.fromEntries(EFFORTS.map((level) => [level, level])),
        })}
        {box('temperature', say('temperature'), { max: 2 })}
        {box('outputTokens', say('outputTokens'), WHOLE)}
      </div>
    </FormDialog>
  );
}
