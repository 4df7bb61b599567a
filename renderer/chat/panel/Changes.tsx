import { Redo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { VList } from 'virtua';
import { labelOf } from '../../../shared/run-view.ts';
import type { ChangedFile, ChangeScope } from '../../../shared/undo.ts';
import { CommandButton } from '../../app/CommandButton.tsx';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { useReview } from '../../state/review.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Choice } from '../../ui/Choice.tsx';
import { Select } from '../../ui/Field.tsx';
import { Hint } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { DiffStat } from '../transcript/Diff.tsx';
import { TurnOptions } from '../undo/TurnOptions.tsx';
import { ChangeRow } from './ChangeRow.tsx';

/** With more files than this, the list is for finding one, and diffs start closed. */
const FEW_FILES = 8;

type Grouping = 'file' | 'agent';

interface Group {
  scope: ChangeScope;
  files: ChangedFile[];
}

async function loadGroups(runId: string, turn: number | undefined, grouping: Grouping): Promise<Group[]> {
  const load = async (scope: ChangeScope): Promise<Group> => ({
    scope,
    files: await call('listChanges', runId, scope),
  });
  const all = turn === undefined ? { scope: {}, files: useReview.getState().files } : await load({ turn });
  if (grouping === 'file') return [all];
  const agents = new Set(all.files.flatMap(({ agentIds }) => agentIds));
  const nobodys = { ...all, files: all.files.filter(({ agentIds }) => agentIds.length === 0) };
  return [...(await Promise.all([...agents].map((agentId) => load({ turn, agentId })))), nobodys];
}

/** What the chat or one turn did to the folder, by edit or by command. */
export function Changes(): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const hasAny = useReview(
    ({ files, turns, problem }) =>
      files.length > 0 || turns.some((turn) => turn.files > 0 || turn.problem) || Boolean(problem),
  );
  return runId && hasAny ? <ChangeList runId={runId} /> : <Hint>{t('panel.noChanges')}</Hint>;
}

function ChangeList({ runId }: { runId: string }): ReactNode {
  const { t } = useTranslation();
  const working = useChat(({ view }) => view.working);
  const review = useReview();
  const [grouping, setGrouping] = useState<Grouping>('file');
  // The chosen turn may have been undone since.
  const turn = review.turns.find((candidate) => candidate.turn === review.scope)?.turn;
  const { loaded, problem } = useLoaded(
    [runId, turn, grouping],
    () => loadGroups(runId, turn, grouping),
    review.revision,
  );
  const rows = (loaded?.value ?? []).flatMap((group): (Group & { file?: ChangedFile })[] =>
    group.files.length > 0 ? [group, ...group.files.map((file) => ({ ...group, file }))] : [],
  );
  const trouble = problem ?? review.problem ?? review.turns.findLast((record) => record.problem)?.problem;
  return (
    <>
      <div className="flex shrink-0 items-center gap-2 px-3 pt-3">
        <Select
          aria-label={t('changes.scope')}
          className="flex-1"
          value={turn ?? ''}
          onChange={({ target }) => useReview.setState({ scope: Number(target.value) || undefined })}
        >
          <option value="">{t('changes.all')}</option>
          <TurnOptions />
        </Select>
        <Choice
          label={t('changes.group')}
          value={grouping}
          options={{ file: t('changes.file'), agent: t('changes.agent') }}
          onChange={setGrouping}
        />
        {review.canRedo && <CommandButton command="redo" icon={Redo2} disabled={working} />}
      </div>
      {trouble && (
        <div className="px-3 pt-3">
          <ProblemNote problem={trouble} tone="warn" />
        </div>
      )}
      {loaded && rows.length === 0 && <Hint>{t('panel.files', { count: 0 })}</Hint>}
      <VList data={rows} className="min-h-0 flex-1">
        {({ scope, files, file }) =>
          file ? (
            <ChangeRow
              key={`${scope.agentId}/${file.path}`}
              runId={runId}
              scope={scope}
              file={file}
              openAtFirst={files.length <= FEW_FILES}
            />
          ) : (
            <GroupTitle key={scope.agentId ?? ''} scope={scope} files={files} />
          )
        }
      </VList>
    </>
  );
}

function GroupTitle({ scope: { agentId }, files }: Group): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => agentId && labelOf(view, agentId));
  const standing = files.filter(({ undone }) => !undone);
  const sum = (field: 'added' | 'removed'): number => standing.reduce((total, file) => total + file[field], 0);
  return (
    <h2 className="flex h-9.5 items-center gap-2 px-4">
      {agent && <span className="truncate font-semibold">{agent}</span>}
      <span className="shrink-0 grow text-soft">{t('panel.files', { count: standing.length })}</span>
      <DiffStat added={sum('added')} removed={sum('removed')} />
    </h2>
  );
}
