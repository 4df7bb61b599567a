import type { ReactNode } from 'react';
import { showScreen, useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { setSingleAgent } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Tick } from '../../ui/Field.tsx';
import { Section, Tag } from '../../ui/Page.tsx';

export function ProfileSettings(): ReactNode {
  const say = useProfileWords();
  const isAlone = useApp((app) => app.preferences.singleAgent);
  const current = useLoaded('profiles', () => call('listProfiles')).loaded?.value.find(({ inUse }) => inUse);
  return (
    <Section title={say('title')}>
      <div className="flex items-center gap-2 px-4 py-2.5">
        <span className="font-medium">{say('inUse')}</span>
        {current && <Tag>{current.name}</Tag>}
        <Button className="ml-auto" onClick={() => showScreen('profiles')}>
          {say('page')}
        </Button>
      </div>
      <div className="px-4 py-3">
        <Tick
          label={say('single')}
          hint={say('singleHint')}
          checked={isAlone}
          onChange={(isOn) => void setSingleAgent(isOn)}
        />
      </div>
    </Section>
  );
}
