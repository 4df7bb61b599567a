import { Check, Eye, Hand, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { abilitiesInWords } from '../../shared/abilities.ts';
import { useApp } from '../state/app.ts';
import { useRights } from '../state/rights.ts';
import { Hint } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import type { Preview } from './use-preview.ts';

const MARKS = {
  allow: <Check className="mt-0.75 text-good" />,
  ask: <Hand className="mt-0.75 text-warn" />,
  propose: <Eye className="mt-0.75 text-accent" />,
  deny: <X className="mt-0.75 text-faint" />,
};

/** What the agent can and cannot do, and what its prompt costs. */
export function Rights({ preview: { abilities, cost, problem } }: { preview: Preview }): ReactNode {
  const { t, i18n } = useTranslation();
  const { spoken, autonomy } = useApp((app) => app.preferences);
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
        {abilitiesInWords(abilities, spoken).map(({ verdict, heading, lines }) => (
          <section key={verdict}>
            <h3 className="mb-1 text-xs font-medium text-faint">{heading}</h3>
            <ul aria-label={heading} className="flex flex-col gap-1">
              {lines.map((line) => (
                <li key={line} className={verdict === 'deny' ? 'flex gap-2 text-soft' : 'flex gap-2'}>
                  {MARKS[verdict]}
                  <span className="min-w-0 wrap-anywhere">{line}</span>
                </li>
              ))}
            </ul>
          </section>
        ))}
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
