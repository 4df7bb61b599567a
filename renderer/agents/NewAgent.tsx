import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { focusOn, place } from '../app/focus.ts';
import { describeAgent } from '../state/agent-drafting.ts';
import { BLANK_AGENT, createAgent, focusName } from '../state/agents.ts';
import { useApp } from '../state/app.ts';
import { setDraftText, useDraft } from '../state/drafts.ts';
import { Button } from '../ui/Button.tsx';
import { Bar, Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

const EXAMPLES = ['docs', 'tests', 'licences'] as const;

export function NewAgent({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const { problems, broken } = useApp((app) => app.catalog);
  const draftKey = `${workspace}#agent`;
  const { text } = useDraft(draftKey);
  function describe(): void {
    if (!text.trim()) return;
    void describeAgent(workspace, draftKey);
    focusOn('agentChange');
  }
  // A broken file has its own line in the list.
  const listed = new Set(broken.map(({ problem }) => JSON.stringify(problem)));
  const others = problems.filter((problem) => !listed.has(JSON.stringify(problem)));
  return (
    <>
      <Bar>{null}</Bar>
      {others.slice(0, 3).map((problem, index) => (
        <ProblemNote key={index} problem={problem} tone="warn" banner />
      ))}
      <Welcome title={t('agents.new')} lead={t('agents.lead')}>
        <div className="rounded-xl border border-edge bg-raised shadow-xs has-[textarea:focus]:border-accent/70">
          <textarea
            {...place('agentWords')}
            aria-label={t('agents.describe')}
            placeholder={t('agents.describeHint')}
            value={text}
            onChange={({ target }) => setDraftText(draftKey, target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey) return;
              event.preventDefault();
              describe();
            }}
            className="field-sizing-content max-h-[30vh] min-h-20 w-full resize-none px-3 pt-2.5 text-base outline-none"
          />
          <div className="flex justify-between p-1.5">
            <Button look="quiet" onClick={() => void createAgent(workspace, BLANK_AGENT).then(focusName)}>
              {t('agents.blank')}
            </Button>
            <Button look="primary" disabled={!text.trim()} onClick={describe}>
              <Sparkles />
              {t('agents.draft')}
            </Button>
          </div>
        </div>
        <div className="-mt-2 flex flex-wrap gap-2">
          {EXAMPLES.map((example) => (
            <Button
              key={example}
              className="text-xs font-normal"
              onClick={() => setDraftText(draftKey, t(`agents.examples.${example}Words`))}
            >
              {t(`agents.examples.${example}`)}
            </Button>
          ))}
        </div>
      </Welcome>
    </>
  );
}
