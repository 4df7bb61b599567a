import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { Answer, CreationRequest } from '../../../shared/requests.ts';
import { useApp } from '../../state/app.ts';
import { AbilityList } from '../../ui/AbilityList.tsx';
import { Button } from '../../ui/Button.tsx';
import { reveal } from '../../../shared/reveal.ts';
import { RefusalForm } from './WordsForm.tsx';

interface Props {
  request: CreationRequest;
  answer: (answer: Answer) => void;
}

/** Agents, and perhaps a team, that a model has designed: their rights, and the whole of each file. */
export function Creation({ request: { agents, team }, answer }: Props): ReactNode {
  const { t } = useTranslation();
  const commands = team?.steps.flatMap(({ run }) => (run ? `$ ${run}` : [])) ?? [];
  return (
    <>
      <div
        role="group"
        aria-label={t('request.details')}
        tabIndex={0}
        className="max-h-[40vh] divide-y overflow-y-auto rounded-md border bg-canvas [scrollbar-color:var(--color-faint)_transparent]"
      >
        {team && (
          <Part {...team} description={team.steps.map(({ id, title }) => title ?? id).join(' · ')}>
            {commands.length > 0 && <pre className="verbatim">{reveal(commands.join('\n'))}</pre>}
            {team.job && <p>{t('request.thenRuns', { job: reveal(team.job) })}</p>}
          </Part>
        )}
        {agents.map((agent) => (
          <Part key={agent.name} {...agent}>
            <div className="grid grid-cols-[repeat(auto-fit,minmax(190px,1fr))] gap-3">
              <AbilityList abilities={agent.abilities} />
            </div>
          </Part>
        ))}
      </div>
      <div className="flex flex-wrap gap-2">
        <Button look="primary" onClick={() => answer({ kind: 'allow', scope: 'once' })}>
          {t(team?.job ? 'request.createAndRun' : 'request.create')}
        </Button>
        <RefusalForm answer={answer} />
      </div>
    </>
  );
}

interface PartProps {
  name: string;
  description: string;
  text: string;
  file?: string;
  children: ReactNode;
}

function Part({ name, description, text, file, children }: PartProps): ReactNode {
  const { t } = useTranslation();
  const workspace = useApp((app) => app.workspace ?? '');
  const path = file?.startsWith(workspace) ? file.slice(workspace.length + 1) : file;
  return (
    <article aria-label={name} className="flex flex-col gap-2 p-3 wrap-anywhere">
      <p className="text-soft">
        <b className="mr-2 font-semibold text-ink">{reveal(name)}</b>
        {reveal(description)}
      </p>
      {children}
      <details>
        <summary className="text-xs text-faint hover:text-ink">
          {path ? t('request.savedAs', { path }) : t('request.thisChatOnly')}
        </summary>
        <pre className="verbatim mt-2">{reveal(text)}</pre>
      </details>
    </article>
  );
}
