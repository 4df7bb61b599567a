import { Lightbulb } from 'lucide-react';
import { type ComponentProps, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { argumentsOf, summarizeCall } from '../../shared/calls.ts';
import { isOpenProposal, openProposals } from '../../shared/proposals.ts';
import { EMPTY_RUN, type ToolItem } from '../../shared/run-view.ts';
import { place } from '../app/focus.ts';
import { useApp } from '../state/app.ts';
import { useChat, withRun } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { Button } from '../ui/Button.tsx';
import { reveal } from '../../shared/reveal.ts';
import { Diff, DiffStat } from './transcript/Diff.tsx';
import { Fold } from './transcript/Fold.tsx';
import { ExitCode, Output } from './transcript/Output.tsx';
import { lookOfTool } from './transcript/tool-looks.ts';

interface Proposal {
  agentId: string;
  item: ToolItem;
}

/** An edit or a command that was not made, for the user to apply. */
export function ProposalCard({ id, agentId, item }: Proposal & { id: string }): ReactNode {
  const { t } = useTranslation();
  const workspace = useApp((app) => app.workspace ?? '');
  const { call: proposed, result, applied, progress } = item;
  const diff = result?.view?.kind === 'proposal' ? result.view.diff : undefined;
  const { Icon, label } = lookOfTool(proposed.name, t);
  const subject = summarizeCall(proposed, workspace);
  const { command } = argumentsOf(proposed);

  function standing(): ReactNode {
    if (!applied) return <span className="text-accent">{t('proposal.label')}</span>;
    if (applied.failure) return <span className="text-bad">{t(`failure.${applied.failure}`)}</span>;
    if (applied.view?.kind === 'command' && applied.view.exitCode) return <ExitCode code={applied.view.exitCode} />;
    return <span className="text-good">{t('proposal.applied')}</span>;
  }

  return (
    <div className="py-1">
      <Fold
        id={id}
        icon={<Icon />}
        label={label}
        subject={subject}
        facts={
          <>
            {diff && <DiffStat {...diff} />}
            {standing()}
          </>
        }
        after={
          isOpenProposal(item) && (
            <Apply proposals={[{ agentId, item }]} aria-label={t('proposal.applyOne', { subject })}>
              {t('proposal.apply')}
            </Apply>
          )
        }
        openAtFirst
        boxed
      >
        {diff ? (
          <Diff diff={diff} shortTo={30} />
        ) : (
          <Output text={reveal(typeof command === 'string' ? `$ ${command}` : proposed.arguments)} />
        )}
        {(!diff || applied?.failure) && <Output text={progress ?? applied?.text ?? ''} fromEnd />}
      </Fold>
    </div>
  );
}

function Apply({ proposals, ...rest }: { proposals: Proposal[] } & ComponentProps<typeof Button>): ReactNode {
  const working = useChat(({ view }) => view.working);
  const [applying, setApplying] = useState(false);

  async function apply(runId: string): Promise<void> {
    setApplying(true);
    const refs = proposals.map(({ agentId, item }) => ({ agentId, key: item.key }));
    await call('applyProposals', runId, refs).finally(() => setApplying(false));
  }

  return (
    <Button disabled={working || applying} className="mx-1 h-6! text-xs" onClick={() => withRun(apply)} {...rest} />
  );
}

/** All agents' open proposals in one place above the composer, since a subagent's are not in the conversation. */
export function PinnedProposals(): ReactNode {
  const { t } = useTranslation();
  // Not at every delta of a turn, during which nothing can be applied anyway.
  const view = useChat((chat) => (chat.view.working ? EMPTY_RUN : chat.view));
  const proposals = useMemo(() => openProposals(view), [view]);
  if (proposals.length === 0) return null;
  const label = t('proposal.count', { count: proposals.length });
  return (
    <section {...place('proposals')} tabIndex={-1} aria-label={label} className="rounded-lg">
      <Fold
        id="proposals"
        icon={<Lightbulb className="text-accent" />}
        label={label}
        subject={t('proposal.lead')}
        boxed
        prose
      >
        <div className="max-h-[40vh] overflow-y-auto px-2 py-1">
          {proposals.map(({ agentId, item }) => (
            <ProposalCard
              key={`${agentId}/${item.key}`}
              id={`pinned/${agentId}/${item.key}`}
              agentId={agentId}
              item={item}
            />
          ))}
        </div>
        <div className="flex justify-end px-1 py-2">
          <Apply proposals={proposals} look="primary">
            {t('proposal.applyAll')}
          </Apply>
        </div>
      </Fold>
    </section>
  );
}
