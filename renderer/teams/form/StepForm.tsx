import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import { FIELDS_OF, IDENTIFIER, type Step } from '../../../shared/teams/schema.ts';
import { Select } from '../../ui/Field.tsx';
import type { TeamEditing } from '../edit/use-editing.ts';
import { asText, type Sketch, type SketchStep } from '../sketch.ts';
import { CODECS } from './codecs.ts';
import { MapEditor, NameBox, ValueBox } from './controls.tsx';
import { Needs, OnFail } from './links.tsx';
import { referencesAt } from './references.ts';
import { FindingLine, type Labelled, Row } from './Row.tsx';
import type { Names } from './use-names.ts';

type Name = keyof Step;

type Control =
  | { is: 'id' | 'needs' | 'onFail' | 'name' }
  | {
      is: 'box';
      codec: keyof typeof CODECS;
      references?: 'braced' | 'bare';
      lines?: true;
      code?: true;
      example?: string;
    }
  /** The value that a tick stands for, and the one that no tick does. */
  | { is: 'tick'; on: unknown; off?: false }
  | { is: 'map'; codec: keyof typeof CODECS; first: [string, unknown] };

/** In the order of the form. */
const CONTROLS: Record<Name, Control> = {
  id: { is: 'id' },
  agent: { is: 'name' },
  check: { is: 'name' },
  team: { is: 'name' },
  run: { is: 'box', codec: 'kept', references: 'braced', lines: true, code: true, example: 'npm test' },
  approve: { is: 'box', codec: 'kept', references: 'braced', lines: true },
  prompt: { is: 'box', codec: 'text', references: 'braced', lines: true },
  with: { is: 'map', codec: 'data', first: ['name', ''] },
  needs: { is: 'needs' },
  onFail: { is: 'onFail' },
  gate: { is: 'tick', on: true },
  writes: { is: 'box', codec: 'list', references: 'braced', code: true, example: 'src/**, docs/**' },
  title: { is: 'box', codec: 'text' },
  if: { is: 'box', codec: 'text', references: 'bare', code: true },
  forEach: { is: 'box', codec: 'data', references: 'braced', code: true },
  outputs: { is: 'map', codec: 'data', first: ['result', 'string'] },
  model: { is: 'box', codec: 'text' },
  maxTurns: { is: 'box', codec: 'number' },
  workingDir: { is: 'box', codec: 'text', references: 'braced', code: true },
  env: { is: 'map', codec: 'kept', first: ['NAME', ''] },
  timeout: { is: 'box', codec: 'number' },
  serve: { is: 'box', codec: 'number' },
  ports: { is: 'box', codec: 'numbers' },
  devices: { is: 'box', codec: 'list', references: 'braced', code: true },
  lock: { is: 'box', codec: 'text', references: 'braced' },
  readOnly: { is: 'tick', on: true },
  isolation: { is: 'tick', on: 'worktree' },
  repeatable: { is: 'tick', on: undefined, off: false },
};
const ORDER = Object.keys(CONTROLS) as Name[];
/** The rest are folded away until they have a value. */
const COMMON = ORDER.slice(0, ORDER.indexOf('title'));

interface Props {
  sketch: Sketch;
  step: SketchStep;
  /** This step's. */
  findings: Finding[];
  names: Names;
  editing: TeamEditing;
}

export function StepForm(props: Props): ReactNode {
  const { sketch, step, findings } = props;
  const { t } = useTranslation();
  const all = ORDER.filter((name) => FIELDS_OF[step.kind].includes(name));
  const references = referencesAt(sketch, step);
  const [more, setMore] = useState(false);
  // A field that is being emptied must not fold away under the caret.
  const [touched, setTouched] = useState<Name>();
  const findingsOf = (name: Name): Finding[] => findings.filter(({ path }) => path[2] === name);
  const shown = all.filter(
    (name) => more || COMMON.includes(name) || name in step.fields || name === touched || findingsOf(name).length > 0,
  );
  return (
    <>
      {findings
        .filter(({ path }) => !all.includes(path[2] as Name))
        .map((finding, index) => (
          <FindingLine key={index} finding={finding} />
        ))}
      {shown.map((name) => (
        <div key={name} onFocus={() => setTouched(name)}>
          <Row
            label={t(`teams.field.${name}`)}
            hint={t(`teams.hint.${name}`, { defaultValue: '', braces: '{{', item: '{{item}}' })}
            findings={findingsOf(name)}
            inline={CONTROLS[name].is === 'tick'}
          >
            {(labelled) => <FieldControl {...props} name={name} labelled={labelled} references={references} />}
          </Row>
        </div>
      ))}
      {/* Not a button, which a read-only form would disable. */}
      <details open={more} onToggle={({ currentTarget }) => setMore(currentTarget.open)}>
        <summary className="flex cursor-default items-center gap-1 rounded-md py-1 text-faint hover:text-ink">
          <ChevronRight className={more ? '-rotate-90' : 'rotate-90'} />
          {t(more ? 'teams.form.fewer' : 'teams.form.more')}
        </summary>
      </details>
    </>
  );
}

interface ControlProps extends Props {
  name: Name;
  labelled: Labelled;
  references: string[];
}

function FieldControl({ sketch, step, names, editing, name, labelled, references }: ControlProps): ReactNode {
  const { t } = useTranslation();
  const control = CONTROLS[name];
  const value = step.fields[name];
  const onValue = (next: unknown): void => editing.set(['steps', step.index, name], next);
  switch (control.is) {
    case 'id': {
      const refuse = (id: string): string | undefined => {
        if (!IDENTIFIER.test(id)) return t('teams.form.badId');
        return sketch.steps.some((other) => other.id === id) ? t('teams.form.taken') : undefined;
      };
      return (
        <NameBox {...labelled} current={step.id} refuse={refuse} onRename={(id) => editing.rename(step.key, id)} />
      );
    }
    case 'needs':
      return <Needs {...labelled} step={step} steps={sketch.steps} onValue={onValue} />;
    case 'onFail':
      return <OnFail {...labelled} step={step} steps={sketch.steps} onValue={onValue} />;
    case 'name': {
      const known = names[name as keyof Names].map((each) => each.name);
      return (
        <Select {...labelled} value={asText(value)} className="h-8" onChange={({ target }) => onValue(target.value)}>
          {[...new Set([...known, asText(value)])].map((option) => (
            <option key={option} value={option}>
              {option || t('teams.form.choose')}
            </option>
          ))}
        </Select>
      );
    }
    case 'tick':
      return (
        <input
          {...labelled}
          type="checkbox"
          className="size-3.5"
          checked={control.off === undefined ? value === control.on : value !== control.off}
          onChange={({ target }) => onValue(target.checked ? control.on : control.off)}
        />
      );
    case 'map':
      return (
        <MapEditor {...labelled} label={t(`teams.field.${name}`)} first={control.first} value={value} onValue={onValue}>
          {(_, entry) => (
            <ValueBox
              {...entry}
              aria-label={t('teams.form.value')}
              codec={CODECS[control.codec]}
              references={name === 'outputs' ? undefined : references}
              className="font-mono text-xs/5"
            />
          )}
        </MapEditor>
      );
    case 'box':
      return (
        <ValueBox
          {...labelled}
          value={value}
          onValue={onValue}
          codec={CODECS[control.codec]}
          references={control.references && references}
          bare={control.references === 'bare'}
          lines={control.lines}
          placeholder={control.example}
          className={clsx(control.code ? 'font-mono text-xs/5' : control.lines && 'min-h-22')}
        />
      );
  }
}
