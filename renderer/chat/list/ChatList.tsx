import { ChevronsUpDown, Folder, FolderOpen, SquarePen } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { Virtualizer } from 'virtua';
import { runCommand, shortcutOf } from '../../app/commands.ts';
import { useApp } from '../../state/app.ts';
import { useChat } from '../../state/chat.ts';
import { chooseFolder, folderName, openFolder } from '../../state/workspace.ts';
import { RowButton } from '../../ui/Button.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { Bar, GroupHeading, Hint } from '../../ui/Page.tsx';
import { ChatRow } from './ChatRow.tsx';
import { dayOf } from './days.ts';

const ROW_HEIGHT = 31;

export function ChatList({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const runs = useChat((chat) => chat.runs);
  const runId = useChat((chat) => chat.runId);
  const days = useMemo(() => runs.map(({ updatedAt }) => dayOf(updatedAt, new Date())), [runs]);
  // It may be being renamed, which scrolling must not end.
  const [focusedId, setFocusedId] = useState<string>();
  const focused = runs.findIndex(({ id }) => id === focusedId);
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
        <Virtualizer as="ul" item="li" data={runs} itemSize={ROW_HEIGHT} keepMounted={focused < 0 ? [] : [focused]}>
          {({ id, title, status }, at) => (
            <div key={id} onFocus={() => setFocusedId(id)} className="pb-px">
              {days[at] && days[at] !== days[at - 1] && <GroupHeading>{t(`chats.${days[at]}`)}</GroupHeading>}
              <ChatRow id={id} title={title} status={status} current={id === runId} />
            </div>
          )}
        </Virtualizer>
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
