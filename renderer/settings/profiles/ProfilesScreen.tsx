import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { showScreen } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { reloadProfiles, useProfiles } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Bar, BarTitle, Column } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { History } from './History.tsx';
import { ProfileList } from './ProfileList.tsx';
import { Tests } from './Tests.tsx';

export default function ProfilesScreen(): ReactNode {
  const say = useProfileWords();
  const revision = useProfiles((state) => state.revision);
  const { loaded, problem } = useLoaded('profiles', () => call('listProfiles'), revision);
  // The command line works on the same files.
  useEffect(() => {
    addEventListener('focus', reloadProfiles);
    return () => removeEventListener('focus', reloadProfiles);
  }, []);
  return (
    <>
      <Bar>
        <IconButton icon={ArrowLeft} label={say('back')} onClick={() => showScreen('settings')} />
        <BarTitle>{say('page')}</BarTitle>
      </Bar>
      <Column>
        {problem && <ProblemNote problem={problem} />}
        {loaded && (
          <>
            <ProfileList profiles={loaded.value} />
            <Tests profiles={loaded.value} />
            <History showsProfiles={loaded.value.length > 1} />
          </>
        )}
      </Column>
    </>
  );
}
