import { clsx } from 'clsx';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { ROOT_AGENT } from '../../../shared/events.ts';
import { useApp } from '../../state/app.ts';
import { useChosenModel } from '../../state/chat-choices.ts';
import { draftKeyOf, useChat, useDisclosure } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { ContextDialog } from './ContextDialog.tsx';

// From here on the history is compacted.
const NEARLY_FULL = 0.8;

/** How full the model's window is, by its provider's last count. It opens to the layers and the files behind them. */
export function ContextMeter({ workspace }: { workspace: string }): ReactNode {
  const { t, i18n } = useTranslation();
  const [open, toggle] = useDisclosure('context');
  const used = useChat(({ view }) => view.agents[ROOT_AGENT]?.contextTokens);
  const working = useChat(({ view }) => view.working);
  const isWanted = open || used !== undefined;
  const runId = useChat((chat) => chat.runId);
  const model = useChosenModel(draftKeyOf(workspace, runId));
  const settingsRead = useApp((app) => app.settingsRead);
  // A local server's size is found out during a turn.
  const size = useLoaded(
    [workspace, model, isWanted],
    async () => (isWanted ? call('contextWindow', workspace, model) : undefined),
    2 * settingsRead + Number(working),
  ).loaded?.value;
  const findings = useLoaded(workspace, () => call('listGuides', workspace, false), Number(working) + 2 * Number(open))
    .loaded?.value.findings;
  const share = used && size ? Math.min(used / size, 1) : 0;
  return (
    <>
      <Button look="quiet" title={t('command.showContext')} aria-haspopup="dialog" className="text-xs" onClick={toggle}>
        <svg viewBox="0 0 16 16" aria-hidden className="size-3.5 -rotate-90 fill-none stroke-[2.5]">
          <circle cx="8" cy="8" r="6" className="stroke-edge" />
          <circle
            cx="8"
            cy="8"
            r="6"
            pathLength="1"
            strokeDasharray={`${share} 1`}
            className={clsx(share < NEARLY_FULL ? 'stroke-accent' : 'stroke-warn')}
          />
        </svg>
        <span className={clsx(share > 0 && 'sr-only')}>{t('context.title')}</span>
        {share > 0 && <span className="tabular-nums">{share.toLocaleString(i18n.language, { style: 'percent' })}</span>}
        {findings?.length ? (
          <TriangleAlert role="img" aria-label={t('context.hasNotes')} className="text-warn" />
        ) : null}
      </Button>
      {open && <ContextDialog workspace={workspace} size={size} onClose={toggle} />}
    </>
  );
}
