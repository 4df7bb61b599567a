import { X } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { useShallow } from 'zustand/shallow';
import { restoreAgent, useAgents } from '../state/agents.ts';
import { useApp } from '../state/app.ts';
import { isDirty, useDocuments } from '../state/documents.ts';
import { folderName } from '../state/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { AgentEditor } from './AgentEditor.tsx';
import { AgentList } from './AgentList.tsx';
import { NewAgent } from './NewAgent.tsx';
import { type AgentRow, isRow, rowsOf, unlistedRow } from './rows.ts';

const IN_AGENTS_FOLDER = /[\\/]agents[\\/][^\\/]+\.md$/i;

function useRows(workspace: string, selectedFile: string | undefined): AgentRow[] {
  const catalog = useApp((app) => app.catalog);
  const language = useApp((app) => app.preferences.spoken);
  const listed = useMemo(() => rowsOf(catalog, language), [catalog, language]);
  const unlisted = useDocuments(
    useShallow((documents) =>
      Object.values(documents).filter(
        (open) =>
          open.workspace === workspace &&
          (open.file === selectedFile || (isDirty(open) && IN_AGENTS_FOLDER.test(open.file))) &&
          !listed.some(({ file }) => file === open.file),
      ),
    ),
  );
  return useMemo(
    () => [...unlisted.map(({ file, text, saved }) => unlistedRow(file, text, !saved)), ...listed],
    [unlisted, listed],
  );
}

export default function AgentsScreen({ workspace }: { workspace: string }): ReactNode {
  const selected = useAgents((state) => state.selected);
  const rows = useRows(workspace, selected?.file);
  // An import may have been renamed in its source.
  const row = selected && (rows.find((one) => isRow(one, selected)) ?? rows.find(({ file }) => file === selected.file));
  return (
    <div className="flex min-h-0 flex-1">
      <AgentList rows={rows} current={row} />
      <div className="relative flex min-w-0 flex-1 flex-col">
        {row ? (
          <AgentEditor key={row.file} workspace={workspace} row={row} rows={rows} />
        ) : (
          <NewAgent workspace={workspace} />
        )}
        <div role="status" className="absolute bottom-4 left-4 z-10 max-w-120">
          <News workspace={workspace} />
        </div>
      </div>
    </div>
  );
}

function News({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const news = useAgents((state) => state.news);
  if (!news) return null;
  const wasReset = 'deleted' in news && news.deleted.definition?.overrides?.source === 'builtin';
  return (
    <div className="floating flex items-center gap-2 py-1.5 pr-1.5 pl-3">
      <p className="min-w-0 wrap-anywhere">
        {'deleted' in news
          ? t(wasReset ? 'agents.wasReset' : 'agents.wasDeleted', { name: news.deleted.name || t('agents.unnamed') })
          : t('agents.followed', { files: news.renamed.changed.map(folderName).join(', ') })}
      </p>
      {'deleted' in news && (
        <Button onClick={() => void restoreAgent(workspace, news.deleted, news.open)}>{t('agents.undo')}</Button>
      )}
      <IconButton icon={X} label={t('common.dismiss')} onClick={() => useAgents.setState({ news: undefined })} />
    </div>
  );
}
