import { ChevronsUpDown, Folder, FolderOpen, SquarePen } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand, shortcutOf } from '../../app/commands.ts';
import { useApp } from '../../state/app.ts';
import { useChat } from '../../state/chat.ts';
import { chooseFolder, folderName, openFolder } from '../../state/workspace.ts';
import { RowButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { Bar, GroupHeading, Hint } from '../../ui/Page.tsx';
import { ChatRow } from './ChatRow.tsx';
import { dayOf } from './days.ts';

export function ChatList({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const runs = useChat((chat) => chat.runs);
  const runId = useChat((chat) => chat.runId);
  const days = useMemo(() => [...Map.groupBy(runs, ({ updatedAt }) => dayOf(updatedAt, new Date()))], [runs]);
  return (
    <nav aria-label={t('chats.title')} className="flex w-56 shrink-0 flex-col border-r bg-side 2xl:w-64">
      <Bar>
        <FolderMenu workspace={workspace} />
      </Bar>
      <div className="px-2 pt-2">
        <RowButton aria-current={!runId} onClick={() => runCommand('newChat')}>
          <SquarePen className="text-faint" />
          <span className="flex-1">{t('command.newChat')}</span>
          <span aria-hidden className="text-xs text-faint">
            {shortcutOf('newChat')}
          </span>
        </RowButton>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        {runs.length === 0 && <Hint>{t('chats.empty')}</Hint>}
        {days.map(([day, chats]) => (
          <section key={day}>
            <GroupHeading>{t(`chats.${day}`)}</GroupHeading>
            <ul className="flex flex-col gap-px">
              {chats.map((run) => (
                <ChatRow key={run.id} id={run.id} title={run.title} status={run.status} current={run.id === runId} />
              ))}
            </ul>
          </section>
        ))}
      </div>
    </nav>
  );
}

function FolderMenu({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const recent = useApp((app) => app.recent);
  const name = folderName(workspace);
  return (
    <Menu
      trigger={
        <RowButton aria-label={t('folder.switch', { name })} title={workspace}>
          <Folder className="text-faint" />
          <span className="flex-1 truncate font-semibold">{name}</span>
          <ChevronsUpDown className="text-faint" />
        </RowButton>
      }
    >
      {recent.map((path) => (
        <MenuItem
          key={path}
          icon={Folder}
          label={folderName(path)}
          hint={path}
          chosen={path === workspace}
          onSelect={() => void openFolder(path)}
        />
      ))}
      <MenuItem icon={FolderOpen} label={t('command.openFolder')} onSelect={() => void chooseFolder()} />
    </Menu>
  );
}
