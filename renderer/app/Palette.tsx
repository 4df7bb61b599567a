import { Command } from 'cmdk';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { COMMANDS } from '../../shared/commands.ts';
import { useApp } from '../state/app.ts';
import { openChat, useChat } from '../state/chat.ts';
import { useReview } from '../state/review.ts';
import { folderName, openFolder } from '../state/workspace.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { canRun, runCommand, shortcutOf } from './commands.ts';

const GROUP = '*:[[cmdk-group-heading]]:px-2 *:[[cmdk-group-heading]]:py-1.5 text-xs text-faint';

const close = (): void => useApp.setState({ paletteOpen: false });

/** By the words shown, never by an entry's id. */
const match = (_id: string, search: string, words: string[] = []): number =>
  Number(
    search
      .toLowerCase()
      .split(/\s+/)
      .every((part) => words.join(' ').toLowerCase().includes(part)),
  );

export function Palette(): ReactNode {
  const { t } = useTranslation();
  const runs = useChat((chat) => chat.runs);
  // What can be undone may arrive while the palette is open.
  useReview();
  const recent = useApp((app) => app.recent);
  return (
    <Dialog label={t('command.palette')} onClose={close} className="w-140">
      <Command label={t('command.palette')} filter={match} loop vimBindings={false}>
        <Command.Input
          placeholder={t('palette.placeholder')}
          className="h-12 w-full border-b px-4 text-base outline-none"
        />
        <Command.List label={t('palette.commands')} className="max-h-88 scroll-py-2 overflow-y-auto p-2">
          <Command.Empty className="p-6 text-center text-faint">{t('palette.empty')}</Command.Empty>
          <Command.Group heading={t('palette.commands')} className={GROUP}>
            {COMMANDS.filter((name) => name !== 'palette' && canRun(name)).map((name) => (
              <Entry
                key={name}
                id={name}
                label={t(`command.${name}`)}
                hint={shortcutOf(name)}
                act={() => runCommand(name)}
              />
            ))}
          </Command.Group>
          {runs.length > 0 && (
            <Command.Group heading={t('chats.title')} className={GROUP}>
              {runs.map(({ id, title, status }) => (
                <Entry key={id} id={id} label={title} hint={t(`status.${status}`)} act={() => openChat(id)} />
              ))}
            </Command.Group>
          )}
          {recent.length > 0 && (
            <Command.Group heading={t('folder.recent')} className={GROUP}>
              {recent.map((path) => (
                <Entry key={path} id={path} label={folderName(path)} hint={path} act={() => void openFolder(path)} />
              ))}
            </Command.Group>
          )}
        </Command.List>
      </Command>
    </Dialog>
  );
}

function Entry({ id, label, hint, act }: { id: string; label: string; hint: string; act: () => void }): ReactNode {
  return (
    <Command.Item
      value={id}
      keywords={[label]}
      onSelect={() => {
        close();
        act();
      }}
      className="flex h-8 cursor-default items-center gap-4 rounded-md px-2 text-sm text-ink data-[selected=true]:bg-chosen"
    >
      <span className="flex-1 truncate">{label}</span>
      <span className="max-w-1/2 truncate text-xs text-faint">{hint}</span>
    </Command.Item>
  );
}
