import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useApp } from '../state/app.ts';
import { useRights } from '../state/rights.ts';
import { AbilityList } from '../ui/AbilityList.tsx';
import { Hint } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import type { Preview } from './use-preview.ts';

/** What the agent can and cannot do, and what its prompt costs. */
export function Rights({ preview: { abilities, cost, problem } }: { preview: Preview }): ReactNode {
  const { t, i18n } = useTranslation();
  const { autonomy } = useApp((app) => app.preferences);
  const confined = useRights(({ sandbox }) => sandbox === undefined);
  if (problem) return <ProblemNote problem={problem} banner />;
  if (!abilities) return null;
  if (abilities.length === 0) return <Hint>{t('agents.mendFirst')}</Hint>;
  const number = (count: number): string => count.toLocaleString(i18n.language);
  return (
    <>
      <div
        tabIndex={0}
        role="group"
        aria-label={t('agents.tabs.rights')}
        className="flex flex-1 flex-col gap-4 overflow-y-auto p-4"
      >
        <AbilityList abilities={abilities} />
        <p className="text-xs text-faint">
          {t(confined ? 'agents.underSandbox' : 'agents.underNone', { level: t(`autonomy.${autonomy}`) })}
        </p>
      </div>
      <div className="h-16 shrink-0 border-t px-4 py-3 tabular-nums">
        {cost && (
          <>
            <p className="font-medium">{t('agents.cost', { tokens: number(cost.prompt + cost.tools) })}</p>
            <p className="text-xs text-faint">
              {t('agents.costParts', { prompt: number(cost.prompt), tools: number(cost.tools) })}
            </p>
          </>
        )}
      </div>
    </>
  );
}
