import { FileDiff, Globe, SquareTerminal, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { showPanel } from '../state/chat.ts';
import { Button } from '../ui/Button.tsx';
import { useCounts } from './run-facts.ts';

const TABS = [
  ['team', Users],
  ['changes', FileDiff],
  ['browser', Globe],
  ['processes', SquareTerminal],
] as const;

/** What the closed side panel holds, so that a running server or a changed file is never out of sight. */
export function RunChips(): ReactNode {
  const { t } = useTranslation();
  const counts = useCounts();
  return TABS.filter(([tab]) => counts[tab] > 0).map(([tab, Icon]) => (
    <Button
      key={tab}
      look="quiet"
      title={t(`panel.${tab}`)}
      aria-label={`${t(`panel.${tab}`)} ${counts[tab]}`}
      className="text-xs"
      onClick={() => showPanel(tab)}
    >
      <Icon />
      {counts[tab]}
    </Button>
  ));
}
