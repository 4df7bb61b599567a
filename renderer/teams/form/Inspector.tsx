import { Trash2, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Hint } from '../../ui/Page.tsx';
import type { TeamEditing } from '../edit/use-editing.ts';
import { KindIcon } from '../kinds.tsx';
import type { Sketch } from '../sketch.ts';
import { FindingLine } from './Row.tsx';
import { StepForm } from './StepForm.tsx';
import { TEAM_FIELDS, TeamForm } from './TeamForm.tsx';
import type { Names } from './use-names.ts';

const MOST_LISTED = 20;

interface Props {
  sketch: Sketch;
  selected: string[];
  select: (keys: string[]) => void;
  findings: Finding[];
  names: Names;
  editing: TeamEditing;
  editable: boolean;
  /** Shows a finding that belongs to no step in the file's text. */
  reveal: (finding: Finding) => void;
}

function focusCanvas(key: string | undefined): void {
  const node = key && document.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(key)}"]`);
  (node || document.querySelector<HTMLElement>('[data-canvas]'))?.focus();
}

/** The form of the selected step or, with none, of the team. */
export function Inspector({ sketch, selected, select, findings, names, editing, editable, reveal }: Props): ReactNode {
  const { t } = useTranslation();
  const chosen = sketch.steps.filter(({ key }) => selected.includes(key));
  const step = chosen.length === 1 ? chosen[0] : undefined;
  const stepAt = ({ path }: Finding) => (path[0] === 'steps' ? sketch.steps[Number(path[1])] : undefined);
  const listed = findings.filter(({ path }) => !TEAM_FIELDS.some((name) => name === path[0]));
  const leave = (act: () => void) => (): void => {
    act();
    focusCanvas(undefined);
  };
  const title = step
    ? t(`teams.kind.${step.kind}`)
    : chosen.length > 0
      ? t('teams.form.several', { count: chosen.length })
      : t('teams.form.team');
  return (
    <aside
      aria-label={t('teams.form.label')}
      className="flex w-72 shrink-0 flex-col border-l bg-side xl:w-80"
      onKeyDown={({ key }: KeyboardEvent) => key === 'Escape' && focusCanvas(step?.key)}
    >
      <div className="flex h-11 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        {step && <KindIcon kind={step.kind} />}
        <h2 className="min-w-0 flex-1 truncate font-semibold not-first:pl-1">{title}</h2>
        {chosen.length > 0 && editable && (
          <IconButton
            icon={Trash2}
            label={t('teams.form.delete', { count: chosen.length })}
            onClick={leave(() => editing.remove(selected, []))}
          />
        )}
        {chosen.length > 0 && <IconButton icon={X} label={t('teams.closeStep')} onClick={leave(() => select([]))} />}
      </div>
      <div key={step?.index} tabIndex={editable ? undefined : 0} className="min-h-0 flex-1 overflow-y-auto">
        {chosen.length === 0 && listed.length > 0 && (
          <ul aria-label={t('teams.form.problems')} className="border-b p-2">
            {listed.slice(0, MOST_LISTED).map((finding, index) => {
              const at = stepAt(finding);
              return (
                <li key={index}>
                  <button
                    type="button"
                    className="w-full rounded-md px-2 py-1 hover:bg-hover"
                    onClick={() => (at ? select([at.key]) : reveal(finding))}
                  >
                    <FindingLine named finding={finding} />
                  </button>
                </li>
              );
            })}
          </ul>
        )}
        <fieldset data-step-form disabled={!editable} className="flex min-w-0 flex-col gap-3.5 p-4">
          {step && (
            <StepForm
              sketch={sketch}
              step={step}
              findings={findings.filter((finding) => stepAt(finding) === step)}
              names={names}
              editing={editing}
            />
          )}
          {chosen.length === 0 && <TeamForm sketch={sketch} findings={findings} editing={editing} />}
          {chosen.length > 1 && <Hint>{t('teams.form.severalHint')}</Hint>}
        </fieldset>
      </div>
    </aside>
  );
}
