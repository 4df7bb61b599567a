import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { call } from '../state/main-process.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/Field.tsx';
import { Tag } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

export function Logins(): ReactNode {
  const { t } = useTranslation();
  const [changes, setChanges] = useState(0);
  const logins = useLoaded('logins', () => call('listLogins'), changes).loaded?.value ?? [];
  const reload = (): void => setChanges((count) => count + 1);
  return (
    <div className="flex flex-col gap-2 px-4 py-3">
      <div>
        <h3 className="font-medium">{t('logins.title')}</h3>
        <p className="text-xs text-faint">{t('logins.lead')}</p>
      </div>
      <ul aria-label={t('logins.title')} className="empty:hidden">
        {logins.map(({ name, sites }) => (
          <li key={name} className="mb-1.5 flex items-baseline gap-2">
            <Tag>{name}</Tag>
            <span className="min-w-0 flex-1 wrap-anywhere">{sites.join(', ')}</span>
            <Button
              aria-label={t('logins.removeOne', { name })}
              onClick={() => void call('removeLogin', name).finally(reload)}
            >
              {t('logins.remove')}
            </Button>
          </li>
        ))}
      </ul>
      <SignIn onSaved={reload} />
    </div>
  );
}

function SignIn({ onSaved }: { onSaved: () => void }): ReactNode {
  const { t } = useTranslation();
  const [name, setName] = useState('');
  const [address, setAddress] = useState('');
  const [state, setState] = useState<{ isOpen?: boolean; problem?: Problem }>({});

  async function signIn(): Promise<void> {
    setState({ isOpen: true });
    try {
      await call('signIn', name.trim(), address);
      setState({});
      setName('');
      setAddress('');
      onSaved();
    } catch (error) {
      setState({ problem: problemOf(error) });
    }
  }

  if (state.isOpen) {
    return (
      <div role="status" className="flex items-center gap-2">
        <span className="flex-1">{t('logins.waiting')}</span>
        <Button look="primary" onClick={() => void call('finishSignIn')}>
          {t('logins.done')}
        </Button>
      </div>
    );
  }
  return (
    <>
      <form
        className="flex gap-2 *:h-8"
        onSubmit={(event) => {
          event.preventDefault();
          void signIn();
        }}
      >
        <Input
          aria-label={t('logins.name')}
          placeholder={t('logins.name')}
          className="max-w-36"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Input
          aria-label={t('logins.address')}
          placeholder={t('logins.address')}
          value={address}
          onChange={({ target }) => setAddress(target.value)}
        />
        <Button type="submit" disabled={!name.trim() || !address.trim()}>
          {t('logins.signIn')}
        </Button>
      </form>
      {state.problem && <ProblemNote problem={state.problem} />}
    </>
  );
}
