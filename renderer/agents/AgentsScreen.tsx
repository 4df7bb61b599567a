import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { AgentDefinition } from '../../shared/agent.ts';
import { refreshCatalog, useApp } from '../state/app.ts';
import { Input } from '../ui/Field.tsx';
import { Hint, Page, Section, Tag } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

const SOURCES = ['workspace', 'home', 'builtin'] as const;

export default function AgentsScreen(): ReactNode {
  const { t } = useTranslation();
  const { agents, problems } = useApp((app) => app.catalog);
  const [search, setSearch] = useState('');
  useEffect(() => void refreshCatalog(), []);

  const words = search.trim().toLowerCase();
  const found = agents.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(words));
  const bySource = Object.groupBy(found, ({ source }) => source);
  return (
    <Page title={t('command.showAgents')}>
      <div className="flex flex-col gap-3">
        <p className="text-faint">{t('agents.lead')}</p>
        <Input
          type="search"
          aria-label={t('agents.search')}
          placeholder={t('agents.search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        {problems.map((problem, index) => (
          <ProblemNote key={index} problem={problem} tone="warn" />
        ))}
      </div>
      {words && found.length === 0 && <Hint>{t('agents.noMatch')}</Hint>}
      {SOURCES.filter((source) => bySource[source]).map((source) => (
        <Section key={source} title={t(`agents.${source}`)}>
          {bySource[source]?.map((agent) => (
            <Agent key={agent.name} agent={agent} />
          ))}
        </Section>
      ))}
    </Page>
  );
}

function Agent({ agent }: { agent: AgentDefinition }): ReactNode {
  const { t } = useTranslation();
  return (
    <article aria-label={agent.name} className="flex flex-col gap-1 px-4 py-3 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="font-semibold">{agent.name}</h3>
        {agent.readOnly && <Tag>{t('agents.readOnly')}</Tag>}
        {agent.model && <Tag>{agent.model}</Tag>}
        <p className="ml-auto text-xs text-faint">{agent.tools.join(' · ') || t('agents.noTools')}</p>
      </div>
      <p className="text-soft empty:hidden">{agent.description}</p>
      {agent.source !== 'builtin' && <p className="text-xs text-faint">{agent.file}</p>}
      {agent.warnings.map((warning, index) => (
        <ProblemNote key={index} problem={warning} tone="warn" />
      ))}
    </article>
  );
}
