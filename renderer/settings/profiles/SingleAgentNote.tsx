import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApp } from '../../state/app.ts';
import { setSingleAgent } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { Button } from '../../ui/Button.tsx';

/** Stays in every chat for as long as the switch is on, so that it is not forgotten. */
export function SingleAgentNote(): ReactNode {
  const say = useProfileWords();
  if (!useApp((app) => app.preferences.singleAgent)) return null;
  return (
    <div role="status" className="flex items-center gap-2.5 border-b border-warn/30 bg-warn-wash py-1 pr-2 pl-3">
      <UserRound className="text-warn" />
      <span className="min-w-0 flex-1">{say('singleOn')}</span>
      <Button onClick={() => void setSingleAgent(false)}>{say('turnOff')}</Button>
    </div>
  );
}
