import { clsx } from 'clsx';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import { describeProblem } from '../../../shared/translate.ts';
import { atItsStep } from './finding-words.ts';

/** What ties a control to its label, hint and problems. */
export interface Labelled {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

interface Props {
  label: string;
  hint?: string;
  findings?: Finding[];
  /** For a tick box, which stands before its label. */
  inline?: boolean;
  children: (labelled: Labelled) => ReactNode;
}

export function Row({ label, hint, findings = [], inline, children }: Props): ReactNode {
  const id = useId();
  const invalid = findings.some(({ severity }) => severity === 'error');
  return (
    <div className="flex flex-col gap-1 **:aria-invalid:border-bad">
      <div className={clsx('flex', inline ? 'flex-row-reverse items-center justify-end gap-2' : 'flex-col gap-1')}>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {children({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': invalid })}
      </div>
      <div id={`${id}-notes`} className={clsx('flex flex-col gap-1 text-xs empty:hidden', inline && 'pl-5.5')}>
        {findings.map((finding, index) => (
          <FindingLine key={index} finding={finding} />
        ))}
        {findings.length === 0 && hint && <p className="text-faint">{hint}</p>}
      </div>
    </div>
  );
}

/** `named` is for a list of several steps' findings. */
export function FindingLine({ finding, named }: { finding: Finding; named?: boolean }): ReactNode {
  const { severity, problem } = finding;
  const { t, i18n } = useTranslation();
  const [Icon, colour] = severity === 'error' ? [CircleAlert, 'text-bad'] : [TriangleAlert, 'text-warn'];
  return (
    <span className={clsx('flex gap-1.5 text-left text-xs wrap-anywhere', colour)}>
      <Icon role="img" aria-label={t(`teams.${severity}`)} className="mt-0.5" />
      <span>{named ? describeProblem(i18n, problem) : atItsStep(i18n, finding)}</span>
    </span>
  );
}
