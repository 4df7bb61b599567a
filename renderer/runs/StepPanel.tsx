import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { StepDetail, TimelineStep } from '../../shared/records.ts';
import { formatDuration, prettyJson } from '../../shared/step-text.ts';
import { describeProblem } from '../../shared/translate.ts';
import { call } from '../state/main-process.ts';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { Block, Part } from './Block.tsx';
import { priceOf } from './format.ts';
import { Sent, type SentView } from './Sent.tsx';
import { useRecord } from './state.ts';
import { lookOfStep, Marks } from './StepRow.tsx';

export function StepPanel({ runId, step }: { runId: string; step: TimelineStep }): ReactNode {
  const { t } = useTranslation();
  // Kept here, so that it holds from step to step.
  const [view, setView] = useState<SentView>('messages');
  // The heading changes together with what stands beneath it.
  const { value, problem } = useRecord([step.id, step.status], async () => ({
    step,
    detail: await call('readStep', runId, step.id),
  }));
  return (
    <aside
      key={value?.step.id}
      tabIndex={0}
      aria-label={t('runs.step')}
      className="flex min-w-0 flex-2 flex-col gap-4 overflow-y-auto p-4"
    >
      {problem && <ProblemNote problem={problem} />}
      {value && (
        <>
          <Heading step={value.step} />
          <Outcome {...value} />
          {value.detail.sent && <Sent sent={value.detail.sent} view={view} onView={setView} />}
          {value.step.spend && value.step.kind !== 'agent' && !value.detail.sent && (
            <p className="text-faint">{t('runs.sent.missing')}</p>
          )}
        </>
      )}
    </aside>
  );
}

function Heading({ step }: { step: TimelineStep }): ReactNode {
  const { t, i18n } = useTranslation();
  const { kind, agent, from, to, spend } = step;
  const { Icon, label } = lookOfStep(step, t);
  const exact = (count: number): string => count.toLocaleString(i18n.language);
  const facts = [
    kind !== 'agent' && agent,
    new Date(from).toLocaleString(i18n.language, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' }),
    kind !== 'message' && to !== undefined && formatDuration(to - from),
  ];
  return (
    <div className="text-xs text-faint tabular-nums">
      <div className="mb-1 flex flex-wrap items-center gap-2">
        <Icon />
        <h2 className="text-base font-semibold wrap-anywhere text-ink">{label}</h2>
        <Marks step={step} />
      </div>
      <p>{facts.filter(Boolean).join(' · ')}</p>
      {spend && (
        <p>
          {t('spend.detail', {
            input: exact(spend.input),
            cached: exact(spend.cacheRead),
            output: exact(spend.output),
          })}
          {' · '}
          {spend.unpriced && spend.cost === 0 ? t('spend.unknown') : priceOf(spend, t)}
        </p>
      )}
    </div>
  );
}

function Outcome({ step, detail }: { step: TimelineStep; detail: StepDetail }): ReactNode {
  const { t, i18n } = useTranslation();
  const { problem, retries = [], message, call: made, result, decision, answer } = detail;
  return (
    <>
      {problem && <ProblemNote problem={problem} tone={step.status === 'failed' ? 'bad' : 'warn'} />}
      {retries.length > 0 && (
        <Part title={t('runs.retries')}>
          <ol className="list-inside list-decimal text-xs wrap-anywhere text-soft">
            {retries.map((retry, index) => (
              <li key={index}>
                {describeProblem(i18n, retry.problem)}{' '}
                <span className="text-faint">{t('runs.waited', { time: formatDuration(retry.waitMs) })}</span>
              </li>
            ))}
          </ol>
        </Part>
      )}
      {message && (message.text || message.images) && (
        <Block label={t(step.kind === 'agent' ? 'runs.report' : 'runs.text')} {...message} />
      )}
      {made && <Block label={t('runs.arguments')} text={prettyJson(made.arguments)} />}
      {decision && <p className="text-xs text-soft">{t(`runs.decisions.${decision}`)}</p>}
      {result && <Block label={t('runs.result')} text={result.text} images={result.images} />}
      {answer && (
        <Part title={t('runs.answer')}>
          {answer.reasoning && <Block folded label={t('runs.reasoning')} text={answer.reasoning} />}
          {answer.text && <Block label={t('runs.text')} text={answer.text} />}
          {answer.calls.map((each, index) => (
            <Block key={index} label={each.name.slice(0, 40)} text={prettyJson(each.arguments)} />
          ))}
        </Part>
      )}
    </>
  );
}
