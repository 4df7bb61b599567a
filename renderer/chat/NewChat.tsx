import { BookOpen, Globe, ScanSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { focusOn } from '../app/focus.ts';
import { useApp } from '../state/app.ts';
import { draftKeyOf } from '../state/chat.ts';
import { setDraftText, useDraft } from '../state/drafts.ts';
import { folderName } from '../state/workspace.ts';
import { RowButton } from '../ui/Button.tsx';
import { Welcome } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

const IDEAS = [
  ['start.explain', BookOpen],
  ['start.review', ScanSearch],
  ['start.build', Globe],
] as const;

export function NewChat({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const brokenAgents = useApp((app) => app.catalog.problems);
  const draftKey = draftKeyOf(workspace, undefined);
  const { text } = useDraft(draftKey);

  function suggest(idea: string): void {
    setDraftText(draftKey, text.trim() ? `${text}\n${idea}` : idea);
    focusOn('composer');
  }

  return (
    <Welcome title={t('start.title', { folder: folderName(workspace) })} lead={t('start.lead')}>
      <div className="-mx-2">
        {IDEAS.map(([key, Icon]) => (
          <RowButton key={key} className="text-soft" onClick={() => suggest(t(key))}>
            <Icon className="text-faint" />
            {t(key)}
          </RowButton>
        ))}
      </div>
      {brokenAgents.map((problem, index) => (
        <ProblemNote key={index} problem={problem} tone="warn" />
      ))}
    </Welcome>
  );
}
