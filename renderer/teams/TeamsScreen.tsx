import { type ReactNode, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import type { TeamEntry } from '../../shared/teams/api.ts';
import { isDesign } from '../../shared/teams/design.ts';
import { useChat } from '../state/chat.ts';
import { openDocument, useDocument } from '../state/documents.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';
import { DesignScreen } from './design/DesignScreen.tsx';
import { Editor } from './edit/Editor.tsx';
import { useDeleted } from './list/team-files.ts';
import { TeamList } from './list/TeamList.tsx';
import { useTeams } from './list/use-teams.ts';
import { goTo, type Place, showList, usePlace } from './place.ts';
import { RunScreen } from './run/RunScreen.tsx';

export default function TeamsScreen({ workspace }: { workspace: string }): ReactNode {
  const place = usePlace(workspace);
  const { teams, problem } = useTeams(workspace);
  useEffect(() => {
    if (place.kind !== 'list') useDeleted.setState({ deleted: undefined });
  }, [place.kind]);
  if (place.kind === 'run') return <Run key={JSON.stringify(place)} workspace={workspace} place={place} />;
  if (!teams && !problem) return null;
  if (place.kind === 'list') return <TeamList workspace={workspace} teams={teams ?? []} problem={problem} />;
  const { file } = place;
  return <File key={file} workspace={workspace} file={file} entry={teams?.find((team) => team.file === file)} />;
}

function File({ workspace, file, entry }: { workspace: string; file: string; entry?: TeamEntry }): ReactNode {
  const { t } = useTranslation();
  const open = useDocument(file);
  const { loaded, problem } = useLoaded(file, () => openDocument(workspace, file));
  if (open) return <Editor open={open} entry={entry} />;
  const back = <Button onClick={showList}>{t('teams.all')}</Button>;
  return (
    <div className="m-auto max-w-140 p-4">
      {problem && <ProblemNote problem={problem}>{back}</ProblemNote>}
      {loaded && (
        <Warning tone="warn" body={t('teams.editor.gone', { file })}>
          {back}
        </Warning>
      )}
    </div>
  );
}

function Run({ workspace, place }: { workspace: string; place: Extract<Place, { kind: 'run' }> }): ReactNode {
  const { t } = useTranslation();
  const { runId, teamId, stepId } = place;
  const isOpen = useChat((chat) => chat.runId === runId);
  const ended = useChat(({ view }) => view !== EMPTY_RUN && !view.working);
  const problem = useChat(({ view }) => view.outcome?.problem);
  const team = useChat(({ view }) => (teamId ? view.teams[teamId] : Object.values(view.teams)[0]));
  // Another chat may have been opened meanwhile, or this one deleted.
  useEffect(() => {
    if (useChat.getState().runId === runId) return;
    goTo(useChat.getState().runs.some(({ id }) => id === runId) ? place : { kind: 'list' });
  }, [place, runId]);
  if (!isOpen) return null;
  if (team) {
    const Screen = isDesign(team) ? DesignScreen : RunScreen;
    return <Screen workspace={workspace} runId={runId} team={team} stepId={stepId} />;
  }
  const back = <Button onClick={showList}>{t('teams.all')}</Button>;
  return (
    ended && (
      <div className="m-auto max-w-140 p-4">
        {problem ? (
          <ProblemNote problem={problem}>{back}</ProblemNote>
        ) : (
          <Warning tone="warn" body={t('teams.run.none')}>
            {back}
          </Warning>
        )}
      </div>
    )
  );
}
