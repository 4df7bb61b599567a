import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import { INPUT_TYPES } from '../../../shared/teams/schema.ts';
import { Select } from '../../ui/Field.tsx';
import type { TeamEditing } from '../edit/use-editing.ts';
import { asMap, asText, type Sketch } from '../sketch.ts';
import { type Codec, CODECS } from './codecs.ts';
import { MapEditor, ValueBox } from './controls.tsx';
import { Row } from './Row.tsx';

export const TEAM_FIELDS = ['name', 'description', 'inputs', 'env'] as const;
const DEFAULTS: Record<string, Codec | undefined> = { number: CODECS.number, boolean: CODECS.truth, list: CODECS.list };

interface Props {
  sketch: Sketch;
  findings: Finding[];
  editing: TeamEditing;
}

/** The team's own fields. */
export function TeamForm({ sketch: { fields }, findings, editing }: Props): ReactNode {
  const { t } = useTranslation();
  const references = ['input', ...Object.keys(asMap(fields.inputs)).map((name) => `inputs.${name}`)];
  return TEAM_FIELDS.map((name) => {
    const label = t(`teams.own.${name}`);
    const entry = { value: fields[name], onValue: (value: unknown) => editing.set([name], value) };
    return (
      <Row
        key={name}
        label={label}
        hint={t(`teams.ownHint.${name}`, { defaultValue: '', example: '{{inputs.NAME}}' })}
        findings={findings.filter(({ path }) => path[0] === name)}
      >
        {(labelled) =>
          name === 'inputs' ? (
            <MapEditor {...labelled} {...entry} label={label} first={['name', { type: 'string' }]}>
              {(_, input) => <InputFields {...input} />}
            </MapEditor>
          ) : name === 'env' ? (
            <MapEditor {...labelled} {...entry} label={label} first={['NAME', '']}>
              {(_, variable) => (
                <ValueBox
                  {...variable}
                  aria-label={t('teams.form.value')}
                  codec={CODECS.kept}
                  references={references}
                  className="font-mono text-xs/5"
                />
              )}
            </MapEditor>
          ) : (
            <ValueBox {...labelled} {...entry} codec={CODECS.text} lines={name === 'description'} />
          )
        }
      </Row>
    );
  });
}

function InputFields({ value, onValue }: { value: unknown; onValue: (value: unknown) => void }): ReactNode {
  const { t } = useTranslation();
  const input = asMap(value);
  const type = asText(input.type) || 'string';
  const codecs = { description: CODECS.text, default: DEFAULTS[type] ?? CODECS.text, options: CODECS.list };
  const line = 'grid grid-cols-[4.5rem_minmax(0,1fr)] items-center gap-1 pl-1';
  return (
    <>
      <label className={line}>
        <span className="text-xs text-soft">{t('teams.input.type')}</span>
        <Select value={type} onChange={({ target }) => onValue({ ...input, type: target.value })}>
          {INPUT_TYPES.map((each) => (
            <option key={each} value={each}>
              {t(`teams.type.${each}`)}
            </option>
          ))}
        </Select>
      </label>
      {(['description', 'default', 'options'] as const).map((name) => (
        <label key={name} className={line}>
          <span className="text-xs text-soft">{t(`teams.input.${name}`)}</span>
          <ValueBox codec={codecs[name]} value={input[name]} onValue={(next) => onValue({ ...input, [name]: next })} />
        </label>
      ))}
    </>
  );
}
