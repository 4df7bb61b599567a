import { ArrowLeft, Download, MessageSquare, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { RunSummary } from '../../shared/engine-api.ts';
import { deleteChat } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Bar, BarTitle } from '../ui/Page.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { closeRun, openAsChat, useRuns } from './state.ts';

/** With no `summary` the run could not be read, and can still be deleted. */
export function RunBar({ runId, summary }: { runId: string; summary?: RunSummary }): ReactNode {
  const { t } = useTranslation();
  const [isDeleting, setDeleting] = useState(false);
  const [savedAt, setSavedAt] = useState<string>();
  const title = summary ? summary.title || t('chats.untitled') : runId;

  async function remove(): Promise<void> {
    await deleteChat(runId);
    useRuns.setState({ isOpen: false, currentId: undefined });
  }

  return (
    <Bar>
      <IconButton icon={ArrowLeft} label={t('runs.back')} onClick={closeRun} />
      {summary && <StatusIcon status={summary.status} />}
      <BarTitle>{title}</BarTitle>
      <span role="status" title={savedAt} className="max-w-60 truncate px-2 text-xs text-faint">
        {savedAt && t('runs.savedAt', { path: savedAt })}
      </span>
      <Button look="quiet" disabled={!summary} onClick={() => summary && void openAsChat(summary)}>
        <MessageSquare />
        {t('runs.asChat')}
      </Button>
      <Button look="quiet" title={t('runs.exportHint')} onClick={() => void call('saveRunAs', runId).then(setSavedAt)}>
        <Download />
        {t('runs.export')}
      </Button>
      <IconButton icon={Trash2} label={t('runs.delete')} onClick={() => setDeleting(true)} />
      {isDeleting && (
        <FormDialog
          title={t('runs.deleteTitle')}
          action={t('chats.delete')}
          ready
          act={remove}
          onClose={() => setDeleting(false)}
        >
          <p className="wrap-anywhere text-soft">{t('chats.deleteBody', { title })}</p>
        </FormDialog>
      )}
    </Bar>
  );
}
