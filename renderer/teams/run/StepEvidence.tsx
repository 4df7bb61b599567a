import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { ChangeRow } from '../../chat/panel/ChangeRow.tsx';
import { CheckRow, PageCard } from '../../chat/panel/ProofRows.tsx';
import { Output } from '../../chat/transcript/Output.tsx';
import type { StepView } from '../../../shared/teams/view.ts';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { useReview } from '../../state/review.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Hint } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';

const FEW_FILES = 8;

interface Props {
  runId: string;
  /** The agents that have worked on the step. */
  crew: string[];
}

export function StepChanges({ runId, crew }: Props): ReactNode {
  const { t } = useTranslation();
  const { files, revision } = useReview();
  const authors = crew.filter((id) => files.some(({ agentIds }) => agentIds.includes(id)));
  const load = async (agentId: string) =>
    (await call('listChanges', runId, { agentId })).map((file) => ({ agentId, file }));
  const { loaded, problem } = useLoaded([runId, authors], () => Promise.all(authors.map(load)), revision);
  const rows = loaded?.value.flat();
  return (
    <div className="min-h-0 flex-1 overflow-y-auto pt-3">
      {problem && <ProblemNote problem={problem} />}
      {rows?.length === 0 && <Hint>{t('teams.run.noChanges')}</Hint>}
      {rows?.map(({ agentId, file }) => (
        <ChangeRow
          key={`${agentId}/${file.path}`}
          runId={runId}
          scope={{ agentId }}
          file={file}
          openAtFirst={rows.length <= FEW_FILES}
        />
      ))}
    </div>
  );
}

/** What the step handed on, and the checks and pages that stand behind it. */
export function StepProof({ runId, crew, step }: Props & { step: StepView }): ReactNode {
  const { t } = useTranslation();
  // The proof grows only as calls end.
  const calls = useChat(
    ({ view }) =>
      crew.flatMap((id) => view.agents[id]?.items ?? []).filter((item) => item.kind === 'tool' && item.result).length,
  );
  const { loaded, problem } = useLoaded(runId, () => call('readProof', runId), calls + (step.endedAt ?? 0));
  const isOurs = ({ agent }: { agent: string }): boolean => crew.includes(agent);
  const checks = loaded?.value.flatMap((turn) => turn.checks).filter(isOurs) ?? [];
  const pages = loaded?.value.flatMap((turn) => turn.pages).filter(isOurs) ?? [];
  const { output, outputs } = step.result ?? {};
  const heading = 'px-1 text-xs font-medium text-faint';
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto p-3 *:shrink-0">
      {problem && <ProblemNote problem={problem} />}
      {checks.length > 0 && (
        <ul className="card divide-y">
          {checks.map((check, index) => (
            <CheckRow key={index} check={check} />
          ))}
        </ul>
      )}
      {pages.map((page, index) => (
        <PageCard key={index} page={page} />
      ))}
      {loaded && checks.length + pages.length === 0 && <Hint>{t('teams.run.noProof')}</Hint>}
      {(output || outputs) && (
        <>
          <h3 className={heading}>{t('teams.run.result')}</h3>
          <div className="card divide-y">
            <Output text={output ?? ''} />
            {outputs && <Output text={JSON.stringify(outputs, null, 2)} />}
          </div>
        </>
      )}
    </div>
  );
}
