import { Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { ProblemError } from '../../shared/problems.ts';
import { Composer } from '../chat/composer/Composer.tsx';
import { UserBubble } from '../chat/transcript/Messages.tsx';
import { cancelRefining, refineAgent, refineKeyOf, toggleChange } from '../state/agent-drafting.ts';
import { type Exchange, useAgents } from '../state/agents.ts';
import { Button } from '../ui/Button.tsx';
import { Hint } from '../ui/Page.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { TextDiff } from '../ui/TextDiff.tsx';

/** A chat about the agent, in which each answer is a change to its text. */
export function Refine({ workspace, file }: { workspace: string; file: string }): ReactNode {
  const { t } = useTranslation();
  const exchanges = useAgents(({ benches }) => benches[file]?.exchanges) ?? [];
  const end = useRef<HTMLDivElement>(null);
  const progress = exchanges.length + exchanges.filter(({ change }) => change).length;
  useEffect(() => {
    end.current?.scrollIntoView({ block: 'nearest' });
  }, [progress]);
  return (
    <>
      <div
        role="log"
        tabIndex={0}
        aria-label={t('agents.tabs.refine')}
        className="flex flex-1 flex-col overflow-y-auto px-3"
      >
        {exchanges.length === 0 && (
          <div className="my-auto">
            <Hint>{t('agents.refineLead')}</Hint>
          </div>
        )}
        {exchanges.map((exchange) => (
          <article key={exchange.id}>
            <UserBubble message={{ role: 'user', text: exchange.words }} />
            <Answer file={file} exchange={exchange} />
          </article>
        ))}
        <div ref={end} className="h-3 shrink-0" />
      </div>
      <div className="px-3 pb-3">
        <Composer
          at="agentChange"
          draftKey={refineKeyOf(file)}
          label={t('agents.refineMessage')}
          placeholder={t('agents.refineHint')}
          deliver={async ({ text, images = [] }) => {
            if (images.length > 0) throw new ProblemError('draftWordsOnly');
            await refineAgent(workspace, file, text);
          }}
        />
      </div>
    </>
  );
}

function Answer({ file, exchange }: { file: string; exchange: Exchange }): ReactNode {
  const { t } = useTranslation();
  if (!exchange.change) {
    return (
      <div className="flex items-center gap-2 px-1 text-faint">
        <StatusIcon status="working" />
        <span className="flex-1">{t('agents.drafting')}</span>
        <Button onClick={() => cancelRefining(file, exchange)}>{t('common.cancel')}</Button>
      </div>
    );
  }
  const { note, before, after, takenBack } = exchange.change;
  return (
    <div className="flex flex-col gap-2">
      <p className="px-1 wrap-anywhere empty:hidden">{note}</p>
      {before === after ? (
        <p className="px-1 text-faint">{t('agents.noChange')}</p>
      ) : (
        <div className="card divide-y">
          {!takenBack && <TextDiff path="agent.md" before={before} after={after} />}
          <div className="flex items-center justify-between p-1 pl-3 text-xs text-faint">
            {t(takenBack ? 'agents.takenBack' : 'agents.applied')}
            <Button look="quiet" onClick={() => toggleChange(file, exchange)}>
              {takenBack ? <Redo2 /> : <Undo2 />}
              {t(takenBack ? 'agents.putBack' : 'agents.takeBack')}
            </Button>
          </div>
        </div>
      )}
    </div>
  );
}
