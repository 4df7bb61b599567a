// The form's way to draw a step's lines, which needs no mouse.
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { stepsBefore, stepsFrom } from '../../../shared/teams/graph.ts';
import { DEFAULT_SEND_BACKS } from '../../../shared/teams/schema.ts';
import { Select } from '../../ui/Field.tsx';
import { asMap, type SketchStep } from '../sketch.ts';
import { CODECS } from './codecs.ts';
import { ValueBox } from './controls.tsx';
import type { Labelled } from './Row.tsx';

interface Props extends Labelled {
  step: SketchStep;
  steps: SketchStep[];
  onValue: (value: unknown) => void;
}

export function Needs({ step, steps, onValue, ...labelled }: Props): ReactNode {
  const { t } = useTranslation();
  const later = stepsFrom(steps, [step.id]);
  const offered = steps.filter(({ id, key }) => id === key && !later.has(id) && !step.needs.includes(id));
  function drop(need: string): void {
    onValue(step.needs.length > 1 ? step.needs.filter((other) => other !== need) : undefined);
    document.getElementById(labelled.id)?.focus();
  }
  return (
    <div className="flex flex-wrap gap-1.5">
      {step.needs.map((need) => (
        <button
          key={need}
          type="button"
          aria-label={t('teams.form.remove', { name: need })}
          className="flex h-7.5 max-w-full items-center gap-1 rounded-md bg-chosen pr-1.5 pl-2 hover:bg-edge"
          onClick={() => drop(need)}
        >
          <span className="truncate">{need}</span>
          <X className="size-3 text-faint" />
        </button>
      ))}
      <Select
        {...labelled}
        value=""
        className="w-24 grow text-faint"
        onChange={({ target }) => onValue([...step.needs, target.value])}
      >
        <option value="">{t('teams.form.addNeed')}</option>
        {offered.map(({ id }) => (
          <option key={id}>{id}</option>
        ))}
      </Select>
    </div>
  );
}

export function OnFail({ step, steps, onValue, ...labelled }: Props): ReactNode {
  const { t } = useTranslation();
  const { onFail } = step.fields;
  const { max } = asMap(onFail);
  const targets = new Set([...stepsBefore(steps, step.id), ...(step.goto ? [step.goto] : [])]);
  const chosen = step.goto ? `to/${step.goto}` : !onFail ? 'stop' : onFail === 'continue' ? 'continue' : 'owners';

  function choose(choice: string): void {
    if (choice === 'stop' || choice === 'continue') return onValue(choice === 'stop' ? undefined : choice);
    onValue(choice === 'owners' ? { max: max ?? DEFAULT_SEND_BACKS } : { goto: choice.slice('to/'.length), max });
  }

  return (
    <>
      <Select {...labelled} value={chosen} className="h-8" onChange={({ target }) => choose(target.value)}>
        {(['stop', 'continue', 'owners'] as const).map((choice) => (
          <option key={choice} value={choice}>
            {t(`teams.onFail.${choice}`)}
          </option>
        ))}
        {[...targets].map((id) => (
          <option key={id} value={`to/${id}`}>
            {t('teams.onFail.to', { id })}
          </option>
        ))}
      </Select>
      {chosen !== 'stop' && chosen !== 'continue' && (
        <label className="grid grid-cols-[1fr_4rem] items-center gap-2 text-soft">
          {t('teams.onFail.max')}
          <ValueBox
            codec={CODECS.number}
            placeholder={String(DEFAULT_SEND_BACKS)}
            value={max}
            onValue={(next) => onValue({ ...asMap(onFail), max: next })}
          />
        </label>
      )}
    </>
  );
}
