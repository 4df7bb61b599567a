import { clsx } from 'clsx';
import { ArrowLeft, CircleAlert, Play, Redo2, TriangleAlert, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamEntry, TeamInspection } from '../../../shared/teams/api.ts';
import { isDirty, type OpenDocument, redoEdit, saveDocument, undoEdit } from '../../state/documents.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Choice } from '../../ui/Choice.tsx';
import { Bar, Tag } from '../../ui/Page.tsx';
import { isMarkdown, stemOf } from '../list/team-files.ts';
import { NewTeamDialog } from '../list/NewTeamDialog.tsx';
import { TeamMenu } from '../list/TeamMenu.tsx';
import { showList } from '../place.ts';
import { EarlierRuns } from '../run/EarlierRuns.tsx';
import { StartDialog } from '../run/StartDialog.tsx';
import { asText, type Sketch } from '../sketch.ts';
import { canRun } from './use-inspection.ts';

export type View = 'canvas' | 'source';

interface Props {
  open: OpenDocument;
  entry?: TeamEntry;
  sketch: Sketch;
  inspection?: TeamInspection;
  view: View;
  onView: (view: View) => void;
  showProblems: () => void;
}

export function EditorBar({ open, entry, sketch, inspection, view, onView, showProblems }: Props): ReactNode {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<'start' | 'copy'>();
  const { workspace, file, past, future } = open;
  const name = asText(sketch.fields.name) || stemOf(file);
  const builtIn = entry?.source === 'builtin';
  const markdown = isMarkdown(file);
  const count = inspection?.findings.length ?? 0;
  const runnable = inspection !== undefined && canRun(inspection);
  const close = (): void => setDialog(undefined);
  return (
    <Bar>
      <IconButton icon={ArrowLeft} label={t('teams.all')} onClick={showList} />
      <div className="flex min-w-0 flex-1 items-center gap-2 px-1">
        <h1 title={file} className="truncate font-medium">
          {name}
        </h1>
        {builtIn && <Tag>{t('teams.list.template')}</Tag>}
        {isDirty(open) && <Tag>{t('teams.list.unsaved')}</Tag>}
        {count > 0 && (
          <Button
            look="quiet"
            className={clsx('text-xs', runnable ? 'text-warn!' : 'text-bad!')}
            onClick={showProblems}
          >
            {runnable ? <TriangleAlert /> : <CircleAlert />}
            {t('teams.editor.problems', { count })}
          </Button>
        )}
      </div>
      {!builtIn && (
        <>
          <IconButton
            icon={Undo2}
            label={t('teams.editor.undo')}
            disabled={past.length === 0}
            onClick={() => undoEdit(file)}
          />
          <IconButton
            icon={Redo2}
            label={t('teams.editor.redo')}
            disabled={future.length === 0}
            onClick={() => redoEdit(file)}
          />
        </>
      )}
      <Choice
        label={t('teams.editor.view')}
        value={view}
        options={{ canvas: t('teams.editor.canvas'), source: markdown ? 'Markdown' : 'YAML' }}
        onChange={onView}
      />
      <EarlierRuns workspace={workspace} name={name} />
      <TeamMenu workspace={workspace} team={{ file, name, source: entry?.source ?? 'workspace' }} />
      {(builtIn || markdown) && (
        <Button onClick={() => setDialog('copy')}>{t(builtIn ? 'teams.menu.useTemplate' : 'teams.menu.asYaml')}</Button>
      )}
      {!builtIn && (!markdown || isDirty(open)) && (
        <Button disabled={!isDirty(open)} onClick={() => void saveDocument(file)}>
          {t('teams.editor.save')}
        </Button>
      )}
      <Button
        look="primary"
        disabled={!runnable}
        title={runnable ? undefined : t('teams.editor.mendFirst')}
        onClick={() => setDialog('start')}
      >
        <Play />
        {t('teams.start.open')}
      </Button>
      {dialog === 'start' && inspection?.team && (
        <StartDialog workspace={workspace} file={file} team={inspection.team} onClose={close} />
      )}
      {dialog === 'copy' && <NewTeamDialog workspace={workspace} from={{ file, name }} onClose={close} />}
    </Bar>
  );
}
