import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { reveal } from '../../shared/reveal.ts';
import type { AppliedResult, HeldFile, InboxEntry, TaskBoard } from '../../shared/tasks/api.ts';
import { Markdown } from '../chat/markdown/Markdown.tsx';
import { CHANGE_ICONS } from '../chat/panel/ChangeRow.tsx';
import { Fold } from '../chat/transcript/Fold.tsx';
import { LoadedDiff } from '../chat/undo/LoadedDiff.tsx';
import { Verdict } from '../chat/undo/TurnResult.tsx';
import { showPanel } from '../state/chat.ts';
import { call } from '../state/main-process.ts';
import { showTasks } from '../state/tasks.ts';
import { useTaskWords } from '../state/texts.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { openRun } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Bar, BarTitle, Column, Hint } from '../ui/Page.tsx';
import { Path } from '../ui/Path.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';

const OPEN_AT_FIRST = 5;

/** One result of the inbox: the task's report and changes, to apply or drop. */
export function HeldResult({ runId, board }: { runId: string; board: TaskBoard }): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const [applied, setApplied] = useState<{ entry: InboxEntry; result?: AppliedResult }>();
  const [dropping, setDropping] = useState(false);
  const entry = board.inbox.find((each) => each.runId === runId) ?? applied?.entry;
  const { loaded, problem } = useLoaded(runId, () => call('listHeld', runId), entry?.at);
  if (!entry) return <Hint>{t('resultGone', { ns: 'problems' })}</Hint>;
  const { files = [], outcome } = loaded?.value ?? {};
  const isBusy = applied !== undefined || board.busy.some(({ id }) => id === runId);

  async function apply(held: InboxEntry): Promise<void> {
    setApplied({ entry: held });
    let result: AppliedResult | undefined;
    try {
      result = await call('applyHeld', runId);
    } finally {
      setApplied(result && { entry: held, result });
    }
  }

  return (
    <>
      <Bar>
        <BarTitle>{entry.title}</BarTitle>
        {!applied?.result && (
          <>
            <Button disabled={isBusy} onClick={() => setDropping(true)}>
              {say('screen.drop')}
            </Button>
            <Button look="primary" disabled={isBusy || !loaded} onClick={() => void apply(entry)}>
              {say(files.some(({ conflict }) => conflict) ? 'screen.applyRest' : 'screen.apply')}
            </Button>
          </>
        )}
      </Bar>
      <Column>
        {problem && <ProblemNote problem={problem} />}
        {applied?.result && <Applied result={applied.result} />}
        <div className="card divide-y">
          <div className="flex items-center gap-2 py-1.5 pr-1.5 pl-4">
            {outcome?.checked && <Verdict checked={outcome.checked} />}
            <span className="min-w-0 flex-1 truncate text-xs text-faint">{entry.workspace}</span>
            <Button onClick={() => void openRun(entry.workspace, runId).then(() => showPanel('proof'))}>
              {say('screen.open')}
            </Button>
          </div>
          {outcome?.problem && <ProblemNote banner tone="warn" problem={outcome.problem} />}
          {outcome?.text && (
            <div className="px-4 py-3">
              <Markdown text={outcome.text} />
            </div>
          )}
        </div>
        {!applied?.result && (
          <div className="flex flex-col gap-2">
            {files.map((file, at) => (
              <FileRow key={file.path} entry={entry} file={file} openAtFirst={at < OPEN_AT_FIRST} />
            ))}
          </div>
        )}
      </Column>
      {dropping && (
        <FormDialog
          title={say('screen.dropAsk')}
          action={say('screen.drop')}
          ready
          act={() => call('dropHeld', runId).then(() => showTasks({ kind: 'task' }))}
          onClose={() => setDropping(false)}
        >
          <p className="text-soft">{say('screen.dropLead')}</p>
        </FormDialog>
      )}
    </>
  );
}

function Applied({ result: { changed, conflicts } }: { result: AppliedResult }): ReactNode {
  const say = useTaskWords();
  return (
    <>
      <p role="status" className="rounded-lg border border-good/30 bg-good-wash px-4 py-2">
        {say('held.applied', { files: changed.length })} · {say('screen.undoHint')}
      </p>
      {conflicts.map(({ path, theirs = '' }) => (
        <Warning key={path} tone="warn" body={say(theirs ? 'held.left' : 'held.leftDeleted', { path, theirs })} />
      ))}
    </>
  );
}

function FileRow({
  entry: { runId, at },
  file,
  openAtFirst,
}: {
  entry: InboxEntry;
  file: HeldFile;
  openAtFirst: boolean;
}): ReactNode {
  const say = useTaskWords();
  const { path, kind, conflict, tooLarge } = file;
  const Icon = CHANGE_ICONS[kind];
  return (
    <Fold
      id={`held/${runId}/${path}`}
      icon={<Icon role="img" aria-label={say(`held.${kind}`)} />}
      subject={<Path path={reveal(path)} />}
      facts={conflict && <span className="text-warn">{say(tooLarge ? 'held.tooLarge' : 'held.conflict')}</span>}
      openAtFirst={openAtFirst && !tooLarge}
      boxed
    >
      <LoadedDiff subject={[runId, path]} load={() => call('readHeld', runId, path)} revision={at} />
    </Fold>
  );
}
