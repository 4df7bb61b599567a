import { clsx } from 'clsx';
import { Download, Hand, MousePointerClick } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { describeTally } from '../../../shared/page-words.ts';
import type { TurnProof } from '../../../shared/proof.ts';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { exportProof, useExported } from '../../state/proof.ts';
import { useSay } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Hint } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { VERDICT_LOOKS } from '../undo/TurnResult.tsx';
import { CheckRow, PageCard } from './ProofRows.tsx';

/** Each reading costs the main process a pass over the run, and a busy run changes at every step. */
const REST_MS = 500;
const HELP_ICONS = { desktop: MousePointerClick, person: Hand };

/** A number that changes, though not often, when the run does. */
function useRevision(): number {
  const [revision, setRevision] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => {
      const chat = useChat.getState();
      setRevision(chat.view.lastSeq + chat.revision);
    }, REST_MS);
    return () => clearInterval(timer);
  }, []);
  return revision;
}

export function Proof(): ReactNode {
  const { t } = useTranslation();
  const say = useSay();
  const runId = useChat((chat) => chat.runId);
  const saved = useExported((exported) => exported.runId === runId && exported.path);
  const { loaded, problem } = useLoaded(runId, async () => (runId ? call('readProof', runId) : []), useRevision());
  if (problem)
    return (
      <div className="p-3">
        <ProblemNote problem={problem} />
      </div>
    );
  if (!loaded) return null;
  if (loaded.value.length === 0) return <Hint>{t('proof.empty')}</Hint>;
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-3 pl-4">
        <p role="status" title={saved || say('proof.lead')} className="min-w-0 flex-1 truncate text-xs text-faint">
          {saved ? t('proof.saved', { path: saved }) : t('proof.lead')}
        </p>
        <Button onClick={exportProof}>
          <Download />
          {t('proof.export')}
        </Button>
      </div>
      <div className="min-h-0 flex-1 divide-y overflow-y-auto">
        {loaded.value.map((turn) => (
          <Turn key={turn.seq} turn={turn} />
        ))}
      </div>
    </>
  );
}

function Turn({ turn }: { turn: TurnProof }): ReactNode {
  const say = useSay();
  const { asked, verdict, help, checks, pages } = turn;
  const [Icon, colour] = verdict ? VERDICT_LOOKS[verdict] : [];
  const heading = 'px-1 pt-1 text-xs font-medium text-faint';
  return (
    <section className="flex flex-col gap-2 p-3">
      <div className="px-1">
        <h2 title={asked} className="truncate font-semibold">
          {asked}
        </h2>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-2">
          <span className={clsx('flex items-center gap-1.5 font-medium', colour)}>
            {Icon ? <Icon /> : <StatusIcon status="working" />}
            {say(`verdict.${verdict ?? 'working'}`)}
          </span>
          <span className="text-xs text-faint">{describeTally(turn, say)}</span>
        </p>
      </div>
      {help.map((kind) => {
        const HelpIcon = HELP_ICONS[kind];
        return (
          <p key={kind} className="flex gap-2 rounded-lg bg-accent-wash px-2 py-1.5 text-xs text-accent">
            <HelpIcon className="mt-0.5" />
            {say(`needed.${kind}`)}
          </p>
        );
      })}
      {checks.length > 0 && (
        <>
          <h3 className={heading}>{say('proof.checks')}</h3>
          <ul className="card divide-y">
            {checks.map((check, index) => (
              <CheckRow key={index} check={check} />
            ))}
          </ul>
        </>
      )}
      {pages.length > 0 && <h3 className={heading}>{say('proof.pages')}</h3>}
      {pages.map((page) => (
        <PageCard key={`${page.agent} ${page.url}`} page={page} />
      ))}
    </section>
  );
}
