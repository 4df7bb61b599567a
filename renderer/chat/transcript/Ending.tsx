import { Play, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { EndStatus } from '../../../shared/events.ts';
import type { Problem, ProblemCode } from '../../../shared/problems.ts';
import { showScreen } from '../../state/app.ts';
import { resumeRun, useChat } from '../../state/chat.ts';
import { Button } from '../../ui/Button.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';

const MENDED_IN_SETTINGS = new Set<ProblemCode>([
  'noKey',
  'badKey',
  'noModel',
  'badUrl',
  'unreachable',
  'notAnEndpoint',
  'keyRefused',
  'modelMissing',
  'outOfCredit',
  'toolsRefused',
  'providerNeedsUrl',
  'providerNotChosen',
  'noVisionModel',
  'modelTakesNoImages',
]);

interface Props {
  status: EndStatus;
  problem?: Problem;
  /** Whether nothing has come after it. */
  resumable: boolean;
}

/** Why work ended early, and the way on. */
export function Ending({ status, problem, resumable }: Props): ReactNode {
  const { t } = useTranslation();
  const working = useChat(({ view }) => view.working);
  const failed = status === 'failed';
  const actions = resumable && !working && (
    <>
      <Button onClick={resumeRun}>
        {failed ? <RotateCw /> : <Play />}
        {t(failed ? 'transcript.retry' : 'transcript.resume')}
      </Button>
      {problem && MENDED_IN_SETTINGS.has(problem.code) && (
        <Button onClick={() => showScreen('settings')}>{t('transcript.openSettings')}</Button>
      )}
    </>
  );
  return (
    <div className="py-2">
      {problem ? (
        <ProblemNote problem={problem} tone={failed ? 'bad' : 'warn'}>
          {actions}
        </ProblemNote>
      ) : (
        <div className="flex min-h-7 items-center gap-2 px-2.25 text-soft">
          <StatusIcon status={status} />
          <p className="mr-1">{t(status === 'interrupted' ? 'transcript.interrupted' : `status.${status}`)}</p>
          {actions}
        </div>
      )}
    </div>
  );
}
