import { LayoutTemplate, type LucideIcon, Plus, Sparkles, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Problem } from '../../../shared/problems.ts';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import { isDirty, type OpenDocument, useDocuments } from '../../state/documents.ts';
import { Button } from '../../ui/Button.tsx';
import { Bar, BarTitle, Tag } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { DescribeDialog, isDesigner } from '../design/DescribeDialog.tsx';
import { goTo } from '../place.ts';
import { asText, readSketch } from '../sketch.ts';
import { NewTeamDialog } from './NewTeamDialog.tsx';
import { stemOf, useDeleted } from './team-files.ts';
import { TeamMenu } from './TeamMenu.tsx';

const SOURCES = ['workspace', 'home', 'builtin'] as const;

function unsavedEntry({ file, text }: OpenDocument): TeamEntry {
  const { fields = {}, steps = [] } = readSketch(text) ?? {};
  const [name, description] = [asText(fields.name) || stemOf(file), asText(fields.description)];
  return {
    file,
    name,
    description,
    source: 'workspace',
    format: 'yaml',
    steps: steps.length,
    inputs: {},
    usesTask: false,
    broken: false,
  };
}

export function TeamList({
  workspace,
  teams,
  problem,
}: {
  workspace: string;
  teams: TeamEntry[];
  problem?: Problem;
}): ReactNode {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<'blank' | 'describe'>();
  const documents = useDocuments();
  const deleted = useDeleted((state) => state.deleted);
  const unsaved = Object.values(documents).filter(
    (open) =>
      open.workspace === workspace &&
      !open.saved &&
      /\.ya?ml$/.test(open.file) &&
      !teams.some(({ file }) => file === open.file),
  );
  const listed = [...unsaved.map(unsavedEntry), ...teams.filter((team) => !isDesigner(team))];
  const bySource = Object.groupBy(listed, ({ source }) => source);
  const isFirst = !bySource.workspace && !bySource.home;
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Bar>
        <BarTitle>{t('command.showTeams')}</BarTitle>
        {!isFirst && (
          <>
            <Button onClick={() => setDialog('describe')}>
              <Sparkles />
              {t('teams.describe.title')}
            </Button>
            <Button look="primary" onClick={() => setDialog('blank')}>
              <Plus />
              {t('teams.create.title')}
            </Button>
          </>
        )}
      </Bar>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-240 flex-col gap-6 p-6">
          {problem && <ProblemNote problem={problem} />}
          {deleted?.workspace === workspace && (
            <div role="status" className="card flex items-center gap-2 py-1.5 pr-1.5 pl-3">
              <span className="min-w-0 flex-1 truncate">{t('teams.list.deleted', { name: deleted.name })}</span>
              <Button autoFocus onClick={() => void deleted.undo()}>
                {t('teams.editor.undo')}
              </Button>
            </div>
          )}
          {isFirst && (
            <section className="pt-2">
              <h2 className="text-xl font-semibold tracking-tight">{t('teams.list.first')}</h2>
              <p className="mt-1 max-w-160 text-base text-faint">{t('teams.list.lead')}</p>
              <div className="mt-4 grid grid-cols-3 gap-3">
                <Way
                  icon={Sparkles}
                  title={t('teams.describe.title')}
                  hint={t('teams.list.describeHint')}
                  onClick={() => setDialog('describe')}
                />
                <Way
                  icon={Plus}
                  title={t('teams.create.title')}
                  hint={t('teams.list.blankHint')}
                  onClick={() => setDialog('blank')}
                />
                <Way
                  icon={LayoutTemplate}
                  title={t('teams.list.fromTemplate')}
                  hint={t('teams.list.templateHint')}
                  onClick={() =>
                    document.querySelector<HTMLElement>('[data-source=builtin] button')?.focus({ focusVisible: true })
                  }
                />
              </div>
            </section>
          )}
          {SOURCES.filter((source) => bySource[source]).map((source) => (
            <section key={source} data-source={source}>
              <h2 className="mb-2 text-base font-semibold">{t(`teams.source.${source}`)}</h2>
              <ul className="grid grid-cols-3 gap-3">
                {bySource[source]?.map((team) => (
                  <Tile key={team.file} workspace={workspace} team={team} unsaved={isDirty(documents[team.file])} />
                ))}
              </ul>
            </section>
          ))}
        </div>
      </div>
      {dialog === 'blank' && <NewTeamDialog workspace={workspace} onClose={close} />}
      {dialog === 'describe' && <DescribeDialog workspace={workspace} onClose={close} />}
    </>
  );
}

function Way({
  icon: Icon,
  title,
  hint,
  onClick,
}: {
  icon: LucideIcon;
  title: string;
  hint: string;
  onClick: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex flex-col gap-1 rounded-lg border border-accent/25 bg-accent-wash p-4 text-left hover:border-accent"
    >
      <Icon className="mb-1 size-5 text-accent" strokeWidth={1.75} />
      <span className="font-semibold">{title}</span>
      <span className="text-xs text-soft">{hint}</span>
    </button>
  );
}

function Tile({ workspace, team, unsaved }: { workspace: string; team: TeamEntry; unsaved: boolean }): ReactNode {
  const { t } = useTranslation();
  const { file, name, source, steps, format, broken } = team;
  // A template's own description is in English.
  const description =
    source === 'builtin' ? t(`teams.template.${name}`, { defaultValue: team.description }) : team.description;
  return (
    <li className="relative">
      <button
        type="button"
        title={file}
        onClick={() => goTo({ kind: 'file', file })}
        className="card flex size-full flex-col gap-1.5 p-3.5 text-left hover:border-edge hover:bg-hover"
      >
        <span className="flex w-full items-center gap-2 pr-7">
          <Workflow className="text-accent" />
          <span className="truncate font-semibold">{name}</span>
        </span>
        <span className="line-clamp-3 text-xs wrap-anywhere text-soft">{description}</span>
        <span className="mt-auto flex items-center gap-2 pt-1 text-xs text-faint">
          {broken ? (
            <span className="text-bad">{t('teams.list.broken')}</span>
          ) : (
            t('teams.list.steps', { count: steps })
          )}
          {format === 'markdown' && <Tag>Markdown</Tag>}
          {unsaved && <Tag>{t('teams.list.unsaved')}</Tag>}
        </span>
      </button>
      <div className="absolute top-2.5 right-2">
        <TeamMenu workspace={workspace} team={team} />
      </div>
    </li>
  );
}
