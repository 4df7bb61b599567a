import { X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { place } from '../../app/focus.ts';
import { type PanelTab, useChat } from '../../state/chat.ts';
import { togglePanel } from '../../state/layout.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Bar } from '../../ui/Page.tsx';
import { BrowserPanel } from '../browser/BrowserPanel.tsx';
import { useCounts } from '../run-facts.ts';
import { Changes } from './Changes.tsx';
import { Processes } from './Processes.tsx';
import { Proof } from './Proof.tsx';
import { Team } from './Team.tsx';

const TABS = [
  ['team', Team],
  ['changes', Changes],
  ['browser', BrowserPanel],
  ['proof', Proof],
  ['processes', Processes],
] as const;

export function SidePanel(): ReactNode {
  const { t } = useTranslation();
  const current = useChat((chat) => chat.panelTab);
  const counts = useCounts();
  return (
    <Tabs.Root asChild value={current} onValueChange={(tab) => useChat.setState({ panelTab: tab as PanelTab })}>
      <aside aria-label={t('panel.label')} className="@container flex h-full flex-col bg-side">
        <Bar>
          <Tabs.List className="flex min-w-0 flex-1 overflow-x-auto [scrollbar-width:none] @md:gap-0.5">
            {TABS.map(([tab]) => (
              <Tabs.Trigger
                key={tab}
                value={tab}
                {...place(`tab-${tab}`)}
                className="flex h-7 shrink-0 items-center gap-1 rounded-md px-1.25 @sm:px-1.5 @md:px-2 font-medium text-faint hover:text-ink aria-selected:bg-chosen aria-selected:text-ink"
              >
                {t(`panel.${tab}`)}
                {counts[tab] > 0 && (
                  <span className="text-xs font-normal text-faint tabular-nums @max-sm:sr-only">{counts[tab]}</span>
                )}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <IconButton icon={X} label={t('panel.close')} onClick={togglePanel} />
        </Bar>
        {TABS.map(([tab, Body]) => (
          <Tabs.Content key={tab} value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            <Body />
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}
