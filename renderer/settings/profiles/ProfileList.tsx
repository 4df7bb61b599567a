import { Copy, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Profile } from '../../../shared/profiles/api.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { changeProfiles, forgetResults } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Field, Tick } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Menu, MenuItem } from '../../ui/Menu.tsx';
import { Section, Tag } from '../../ui/Page.tsx';
import { CompareProfiles } from './Compare.tsx';
import { Lead } from './Lead.tsx';

type Open = { kind: 'new' | 'rename' | 'remove' | 'compare'; name: string };

export function ProfileList({ profiles }: { profiles: Profile[] }): ReactNode {
  const say = useProfileWords();
  const [open, setOpen] = useState<Open>();
  const isOverridden = useApp((app) => app.model?.fromEnvironment);
  const current = profiles.find(({ inUse }) => inUse)?.name ?? '';
  const close = (): void => setOpen(undefined);
  return (
    <Section title={say('title')}>
      <Lead text={say('lead')}>
        <Button onClick={() => setOpen({ kind: 'new', name: current })}>{say('new')}</Button>
      </Lead>
      <ul aria-label={say('title')} className="divide-y">
        {profiles.map((profile) => (
          <ProfileRow key={profile.name} profile={profile} onOpen={(kind) => setOpen({ kind, name: profile.name })} />
        ))}
      </ul>
      {isOverridden && profiles.length > 1 && <Lead text={say('overridden')} />}
      {(open?.kind === 'new' || open?.kind === 'rename') && <NameDialog {...open} onClose={close} />}
      {open?.kind === 'compare' && <CompareProfiles profiles={profiles} first={[current, open.name]} onClose={close} />}
      {open?.kind === 'remove' && (
        <FormDialog
          title={say('removeTitle', { name: open.name })}
          action={say('remove')}
          ready
          act={() => changeProfiles(call('removeProfile', open.name)).then(() => forgetResults(open.name))}
          onClose={close}
        >
          <p className="text-soft">{say('removeBody')}</p>
        </FormDialog>
      )}
    </Section>
  );
}

function ProfileRow({ profile, onOpen }: { profile: Profile; onOpen: (kind: Open['kind']) => void }): ReactNode {
  const say = useProfileWords();
  const { name, inUse, agents, teams, tests, setAside } = profile;
  return (
    <li className="flex items-center gap-2 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          {inUse && <Tag>{say('inUse')}</Tag>}
        </div>
        <p className="text-xs text-faint">{say('holds', { agents, teams, tests })}</p>
        {setAside.map((folder) => (
          <p key={folder} className="text-xs wrap-anywhere text-warn select-text">
            {say('setAside', { folder })}
          </p>
        ))}
      </div>
      {!inUse && (
        <>
          <Button look="quiet" aria-label={`${say('compare')} ${name}`} onClick={() => onOpen('compare')}>
            {say('compare')}
          </Button>
          <Button aria-label={`${say('use')} ${name}`} onClick={() => void changeProfiles(call('switchProfile', name))}>
            {say('use')}
          </Button>
        </>
      )}
      <Menu trigger={<IconButton icon={Ellipsis} label={say('actions', { name })} />}>
        <MenuItem icon={Copy} label={say('duplicate')} onSelect={() => onOpen('new')} />
        <MenuItem icon={Pencil} label={say('rename')} onSelect={() => onOpen('rename')} />
        {!inUse && <MenuItem icon={Trash2} label={say('remove')} onSelect={() => onOpen('remove')} />}
      </Menu>
    </li>
  );
}

function NameDialog({ kind, name, onClose }: Open & { onClose: () => void }): ReactNode {
  const say = useProfileWords();
  const isNew = kind === 'new';
  const [typed, setTyped] = useState(isNew ? '' : name);
  const [isCopy, setCopy] = useState(true);
  const wanted = typed.trim();
  const act = (): Promise<void> =>
    isNew ? call('createProfile', wanted, { from: name, empty: !isCopy }) : call('renameProfile', name, wanted);
  return (
    <FormDialog
      title={say(isNew ? 'new' : 'rename')}
      action={say(isNew ? 'create' : 'rename')}
      ready={wanted !== '' && (isNew || wanted !== name)}
      act={() => changeProfiles(act()).then(() => forgetResults(wanted))}
      onClose={onClose}
    >
      <Field
        label={say('name')}
        hint={say('nameHint')}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {isNew && <Tick label={say('copyOf', { name })} hint={say('copyHint')} checked={isCopy} onChange={setCopy} />}
    </FormDialog>
  );
}
