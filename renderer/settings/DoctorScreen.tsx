import { ArrowLeft, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Exam, EXAM_SUBJECTS, type ExamSubject } from '../../shared/doctor.ts';
import { describeProblem } from '../../shared/translate.ts';
import { showScreen, useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Bar, BarTitle, Column } from '../ui/Page.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';

export default function DoctorScreen(): ReactNode {
  const { t } = useTranslation();
  const [round, setRound] = useState(0);
  return (
    <>
      <Bar>
        <IconButton icon={ArrowLeft} label={t('doctor.back')} onClick={() => showScreen('settings')} />
        <BarTitle>{t('command.showDoctor')}</BarTitle>
        <Button onClick={() => setRound(round + 1)}>{t('doctor.again')}</Button>
      </Bar>
      <Column>
        <ul key={round} className="card divide-y">
          {EXAM_SUBJECTS.map((subject) => (
            <ExamRow key={subject} subject={subject} />
          ))}
        </ul>
      </Column>
    </>
  );
}

function Mark({ exam }: { exam?: Exam }): ReactNode {
  const { t } = useTranslation();
  if (exam?.state === 'lack') return <TriangleAlert role="img" aria-label={t('doctor.lack')} className="text-warn" />;
  return <StatusIcon status={!exam ? 'working' : exam.state === 'sound' ? 'done' : 'failed'} />;
}

function ExamRow({ subject }: { subject: ExamSubject }): ReactNode {
  const { t, i18n } = useTranslation();
  const workspace = useApp((app) => app.workspace);
  const exam = useLoaded([subject, workspace], () => call('examine', subject, workspace)).loaded?.value;
  const whenBare =
    subject === 'keys' ? t('doctor.keysProtected') : subject === 'languageServers' && t('doctor.noLanguages');
  return (
    <li className="flex gap-2.5 px-4 py-3">
      <span className="mt-0.75">
        <Mark exam={exam} />
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <h2 className="font-medium">{t(`doctor.${subject}`)}</h2>
        <p className="text-xs text-faint">{exam?.found.join(' · ') || (exam?.state === 'sound' && whenBare)}</p>
        {exam?.problems.map((problem) => (
          <p key={JSON.stringify(problem)} className="text-soft">
            {describeProblem(i18n, problem)}
          </p>
        ))}
      </div>
    </li>
  );
}
