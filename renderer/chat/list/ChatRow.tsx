import { Ellipsis, FlaskConical, ListChecks, Pencil, Trash2 } from 'lucide-react';
import { lazy, memo, type ReactNode, Suspense, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { RunSummary } from '../../../shared/engine-api.ts';
import { focusOn } from '../../app/focus.ts';
import { deleteChat, openChat, renameChat } from '../../state/chat.ts';
import { Button, IconButton, RowButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Input } from '../../ui/Field.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { SaveCheck } from './SaveCheck.tsx';

const NewTest = lazy(() => import('../../settings/profiles/NewTest.tsx'));

type Props = Pick<RunSummary, 'id' | 'title' | 'status'> & { current: boolean };

export const ChatRow = memo(function ChatRow({ id, title: stored, status, current }: Props): ReactNode {
  const { t } = useTranslation();
  const [mode, setMode] = useState<'renaming' | 'saving' | 'testing' | 'deleting'>();
  const title = stored || t('chats.untitled');
  const finish = (): void => setMode(undefined);

  function open(): void {
    openChat(id);
    focusOn('composer');
  }

  if (mode === 'renaming') return <Rename id={id} title={title} onDone={finish} />;
  return (
    <div className="group relative">
      <RowButton
        aria-current={current}
        title={title}
        onClick={open}
        onDoubleClick={() => setMode('renaming')}
        className="group-focus-within:pr-8 group-hover:pr-8 group-has-aria-expanded:pr-8"
      >
        {status === 'done' ? (
          <span className="m-1 size-1.5 shrink-0 rounded-full bg-edge" />
        ) : (
          <StatusIcon status={status} />
        )}
        <span className="truncate">{title}</span>
      </RowButton>
      <div className="absolute top-px right-px opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 has-aria-expanded:opacity-100">
        <Menu
          trigger={<IconButton icon={Ellipsis} label={t('chats.actions', { title })} />}
          onCloseAutoFocus={(event) => mode && event.preventDefault()}
        >
          <MenuItem icon={Pencil} label={t('chats.rename')} onSelect={() => setMode('renaming')} />
          <MenuItem icon={ListChecks} label={t('checks.save')} onSelect={() => setMode('saving')} />
          <MenuItem icon={FlaskConical} label={t('profiles.fromChat')} onSelect={() => setMode('testing')} />
          <MenuItem icon={Trash2} label={t('chats.delete')} onSelect={() => setMode('deleting')} />
        </Menu>
      </div>
      {mode === 'saving' && <SaveCheck runId={id} onClose={finish} />}
      <Suspense>{mode === 'testing' && <NewTest runId={id} onClose={finish} />}</Suspense>
      {mode === 'deleting' && (
        <Dialog label={t('chats.deleteTitle')} onClose={finish} className="w-100 p-5">
          <h2 className="text-base font-semibold">{t('chats.deleteTitle')}</h2>
          <p className="mt-1 wrap-anywhere text-soft">{t('chats.deleteBody', { title })}</p>
          <div className="mt-4 flex justify-end gap-2">
            <Button onClick={finish}>{t('common.cancel')}</Button>
            <Button look="danger" onClick={() => void deleteChat(id).finally(finish)}>
              {t('chats.delete')}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
});

function Rename({ id, title, onDone }: { id: string; title: string; onDone: () => void }): ReactNode {
  const { t } = useTranslation();
  const cancelled = useRef(false);
  return (
    <div className="*:h-7.5">
      <Input
        autoFocus
        aria-label={t('chats.name')}
        defaultValue={title}
        maxLength={200}
        onFocus={({ target }) => target.select()}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' && event.key !== 'Escape') return;
          event.preventDefault();
          cancelled.current = event.key === 'Escape';
          focusOn('composer');
        }}
        onBlur={({ target }) => {
          const name = target.value.trim();
          if (!cancelled.current && name && name !== title) void renameChat(id, name);
          onDone();
        }}
      />
    </div>
  );
}
