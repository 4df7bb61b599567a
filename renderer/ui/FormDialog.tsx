import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { ProblemNote } from './ProblemNote.tsx';

interface Props {
  title: string;
  action: string;
  ready: boolean;
  /** The dialog closes if it succeeds, and otherwise shows why not. */
  act: () => Promise<unknown>;
  onClose: () => void;
  /** Beside the buttons. */
  aside?: ReactNode;
  children: ReactNode;
}

export function FormDialog({ title, action, ready, act, onClose, aside, children }: Props): ReactNode {
  const { t } = useTranslation();
  const [attempt, setAttempt] = useState<'running' | Problem>();
  const form = useRef<HTMLFormElement>(null);
  // The dialog looks only for single-line boxes, and a text area may come first.
  useEffect(() => form.current?.querySelector('textarea')?.focus(), []);
  const enabled = ready && attempt !== 'running';
  function submit(): void {
    if (!enabled) return;
    setAttempt('running');
    act().then(onClose, (error: unknown) => setAttempt(problemOf(error)));
  }
  return (
    <Dialog label={title} onClose={onClose} className="max-h-[80vh] w-140 select-text">
      <form
        ref={form}
        className="flex flex-col gap-3.5 p-5"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && submit()}
      >
        <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
        {children}
        {typeof attempt === 'object' && <ProblemNote problem={attempt} />}
        <div className="mt-1 flex items-center gap-2">
          <div className="min-w-0 flex-1 text-xs text-faint">{aside}</div>
          <Button onClick={onClose}>{t('common.cancel')}</Button>
          <Button type="submit" look="primary" disabled={!enabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
