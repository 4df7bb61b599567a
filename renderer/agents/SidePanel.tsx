import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { AgentText } from '../../shared/agent-editor.ts';
import { type SideTab, useAgents } from '../state/agents.ts';
import { Bar, Hint } from '../ui/Page.tsx';
import { Refine } from './Refine.tsx';
import { Rights } from './Rights.tsx';
import type { AgentRow } from './rows.ts';
import { TestChat } from './TestChat.tsx';
import type { Preview } from './use-preview.ts';

interface Props {
  workspace: string;
  row: AgentRow;
  agent: AgentText;
  preview: Preview;
}

export function SidePanel({ workspace, row, agent, preview }: Props): ReactNode {
  const { t } = useTranslation();
  const current = useAgents((state) => state.tab);
  const bodies: Record<SideTab, ReactNode> = {
    rights: <Rights preview={preview} />,
    test: <TestChat workspace={workspace} file={row.file} agent={agent} />,
    refine: row.imported ? <Hint>{t('agents.copyFirst')}</Hint> : <Refine workspace={workspace} file={row.file} />,
  };
  const tabs = Object.keys(bodies) as SideTab[];
  return (
    <Tabs.Root asChild value={current} onValueChange={(tab) => useAgents.setState({ tab: tab as SideTab })}>
      <aside
        aria-label={t('agents.beside')}
        className="@container flex w-[38%] max-w-130 min-w-85 flex-col border-l bg-side"
      >
        <Bar>
          <Tabs.List className="flex gap-0.5">
            {tabs.map((tab) => (
              <Tabs.Trigger
                key={tab}
                value={tab}
                className="h-7 rounded-md px-2 font-medium text-faint hover:text-ink aria-selected:bg-chosen aria-selected:text-ink"
              >
                {t(`agents.tabs.${tab}`)}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        </Bar>
        {tabs.map((tab) => (
          <Tabs.Content key={tab} value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
            {bodies[tab]}
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}
