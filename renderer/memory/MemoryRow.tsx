import { clsx } from 'clsx';
import { BookMarked, History, Pencil, Pin, PinOff, Trash2, User } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { MemoryChange, MemoryEntry } from '../../shared/memory.ts';
import { reveal } from '../../shared/reveal.ts';
import { call } from '../state/main-process.ts';
import { openRun } from '../state/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Tag } from '../ui/Page.tsx';

interface Props {
  workspace: string;
  entry: MemoryEntry;
  onEdit: () => void;
  onChanged: () => void;
}

export function MemoryRow({ workspace, entry, onEdit, onChanged }: Props): ReactNode {
  const { t, i18n } = useTranslation();
  const [forgetting, setForgetting] = useState(false);
  const { id, kind, personal, text, topic, at, runId, pinned, superseded, unconfirmed, stale } = entry;
  const Icon = personal ? User : kind === 'fact' ? BookMarked : History;
  const change = (wanted: MemoryChange): void => void call('changeMemory', workspace, id, wanted).then(onChanged);
  const doubt = unconfirmed
    ? t('memory.unconfirmedHint')
    : stale.length > 0 && t('memory.stale', { files: stale.join(', ') });
  // Whoever confirms it must see all of it.
  const shown = unconfirmed ? reveal(text) : text;
  return (
    <li className="flex gap-2.5 py-2.5 pr-2 pl-4">
      <Icon
        role="img"
        aria-label={t(personal ? 'memory.personal' : `memory.${kind}s`)}
        className={clsx('mt-0.75', pinned ? 'text-accent' : 'text-faint')}
      />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p
          className={clsx(
            'wrap-anywhere whitespace-pre-wrap',
            superseded ? 'text-faint line-through' : kind === 'episode' && 'text-soft',
          )}
        >
          {shown}
        </p>
        <div className="flex flex-wrap items-center gap-2 text-xs text-faint">
          {new Date(at).toLocaleDateString(i18n.language, { dateStyle: 'medium' })}
          {runId && !personal && (
            <button type="button" className="underline hover:text-ink" onClick={() => void openRun(workspace, runId)}>
              {t('memory.source')}
            </button>
          )}
          {[
            topic && reveal(topic),
            personal && t('memory.personal'),
            pinned && t('memory.pinned'),
            superseded && t('memory.superseded'),
          ].map((tag, place) => tag && <Tag key={place}>{tag}</Tag>)}
        </div>
        {doubt && !superseded && <p className="text-xs wrap-anywhere text-warn">{doubt}</p>}
      </div>
      <div className="-mt-1 flex shrink-0 items-start gap-0.5">
        {kind === 'fact' && (doubt || superseded) && (
          <Button onClick={() => change({ confirmed: true })}>
            {t(superseded ? 'memory.restore' : 'memory.confirm')}
          </Button>
        )}
        {!superseded && (
          <IconButton
            icon={pinned ? PinOff : Pin}
            label={t(pinned ? 'memory.unpin' : 'memory.pin')}
            onClick={() => change({ pinned: !pinned })}
          />
        )}
        {kind === 'fact' && !superseded && <IconButton icon={Pencil} label={t('memory.edit')} onClick={onEdit} />}
        <IconButton icon={Trash2} label={t('memory.forget')} onClick={() => setForgetting(true)} />
      </div>
      {forgetting && (
        <FormDialog
          title={t('memory.forgetAsk')}
          action={t('memory.forget')}
          ready
          act={() => call('forgetMemory', workspace, id).then(onChanged)}
          onClose={() => setForgetting(false)}
        >
          <p className="line-clamp-6 wrap-anywhere text-soft">{shown}</p>
        </FormDialog>
      )}
    </li>
  );
}
