import { Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Job, TaskBoard, TaskView } from '../../shared/tasks/api.ts';
import { scheduleInWords } from '../../shared/tasks/schedule-words.ts';
import { isCheckAlone, labelOfCheck } from '../../shared/tasks/spec.ts';
import { endingInWords, stateInWords, stateOfTask, timeInWords, triggerInWords } from '../../shared/tasks/words.ts';
import { describeProblem } from '../../shared/translate.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { showTasks } from '../state/tasks.ts';
import { useTaskWords } from '../state/texts.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { openRun } from '../state/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Tick } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Bar, BarTitle, Column, Hint, Section } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { TaskIcon } from './TaskIcon.tsx';

interface Props {
  task: TaskView;
  board: TaskBoard;
}

export function TaskDetail({ task, board }: Props): ReactNode {
  const say = useTaskWords();
  const [deleting, setDeleting] = useState(false);
  const { id, spec, active, queued, blockedBy } = task;
  const edit = (): void => showTasks({ kind: 'edit', taskId: id });
  return (
    <>
      <Bar>
        <BarTitle>{spec.name}</BarTitle>
        <IconButton icon={Trash2} label={say('screen.delete')} onClick={() => setDeleting(true)} />
        <Button onClick={edit}>
          <Pencil />
          {say('screen.edit')}
        </Button>
        {(active ?? queued) && <Button onClick={() => void call('stopTask', id)}>{say('tray.stop')}</Button>}
        {!active && (
          // The second half of a double click on the form's Save lands here.
          <Button look="primary" onClick={({ detail }) => detail < 2 && void call('startTask', id)}>
            <Play />
            {say('screen.run')}
          </Button>
        )}
      </Bar>
      <Column>
        {blockedBy && (
          <ProblemNote title={say('state.blocked')} problem={blockedBy}>
            <Button onClick={edit}>{say('screen.edit')}</Button>
          </ProblemNote>
        )}
        <Standing task={task} board={board} />
        <Description task={task} />
        <History task={task} />
      </Column>
      {deleting && (
        <FormDialog
          title={say('screen.deleteAsk', { name: spec.name })}
          action={say('screen.delete')}
          ready
          act={() => call('deleteTask', id)}
          onClose={() => setDeleting(false)}
        >
          <p className="text-soft">{say('screen.deleteLead')}</p>
        </FormDialog>
      )}
    </>
  );
}

function Standing({ task, board }: Props): ReactNode {
  const say = useTaskWords();
  const language = useApp((app) => app.preferences.spoken);
  const { id, spec, active, enabled, blockedBy } = task;
  const runId = active?.runId;
  const isWaiting = stateOfTask(task, board) === 'waiting';
  return (
    <div className="card divide-y">
      <div role="status" className="flex min-h-11 items-center gap-2 py-2 pr-2 pl-4">
        <TaskIcon task={task} board={board} />
        <span className="min-w-0 flex-1 font-medium">{stateInWords(task, board, say, language)}</span>
        {runId && (
          <Button look={isWaiting ? 'primary' : 'plain'} onClick={() => void openRun(spec.workspace, runId)}>
            {say(isWaiting ? 'screen.answer' : 'screen.watch')}
          </Button>
        )}
      </div>
      <div className="flex items-center gap-3 px-4 py-2.5">
        <span className="min-w-0 flex-1 wrap-anywhere text-soft">
          {triggerInWords(spec, board, say, (schedule) => scheduleInWords(schedule, language))}
        </span>
        {spec.trigger.kind !== 'manual' && spec.trigger.kind !== 'continuous' && (
          <Tick
            label={say('screen.enabled')}
            checked={enabled && !blockedBy}
            onChange={(on) => void call('switchTask', id, on)}
          />
        )}
      </div>
    </div>
  );
}

function Description({ task: { spec } }: Pick<Props, 'task'>): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const works = !isCheckAlone(spec);
  const rows = [
    [say('form.folder'), spec.workspace],
    [say(spec.trigger.kind === 'continuous' ? 'form.goal' : 'form.check'), spec.check && labelOfCheck(spec.check)],
    [say('form.prompt'), spec.prompt],
    [say('form.who'), works && (spec.team?.name ?? spec.agent ?? 'default')],
    [
      say('form.autonomy'),
      works &&
        [
          spec.autonomy ? t(`autonomy.${spec.autonomy}`) : say('form.asSettings'),
          say(spec.inPlace ? 'screen.inPlace' : 'screen.inCopy'),
        ].join(' · '),
    ],
    [say('form.unsandboxed'), spec.allowUnsandboxed && say('screen.allowed')],
    [say('form.dollars'), spec.dollars],
    [say('form.minutes'), spec.minutes],
    [say('form.hosts'), spec.allowedHosts.join(', ')],
    [say('form.commands'), spec.allowedCommands.join('\n')],
  ] as const;
  return (
    <Section title={say('screen.does')}>
      <dl className="grid grid-cols-[fit-content(35%)_1fr] gap-x-5 gap-y-1.5 px-4 py-3">
        {rows
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="contents">
              <dt className="text-faint">{label}</dt>
              <dd className="line-clamp-8 min-w-0 wrap-anywhere whitespace-pre-wrap">{value}</dd>
            </div>
          ))}
      </dl>
    </Section>
  );
}

function History({ task: { id, spec, last, active } }: Pick<Props, 'task'>): ReactNode {
  const say = useTaskWords();
  const jobs = useLoaded(id, () => call('listJobs', id), last?.id).loaded?.value;
  return (
    jobs &&
    (last !== undefined || !active) && (
      <Section title={say('screen.history')}>
        {jobs.length === 0 && <Hint>{say('screen.noHistory')}</Hint>}
        {jobs.map((job) => (
          <JobRow key={job.id} job={job} workspace={spec.workspace} />
        ))}
      </Section>
    )
  );
}

function JobRow({ job, workspace }: { job: Job; workspace: string }): ReactNode {
  const { i18n } = useTranslation();
  const say = useTaskWords();
  const language = useApp((app) => app.preferences.spoken);
  const { state, runId, problem, endedAt = 0, cycles, dollars, cause } = job;
  const facts = [
    cycles > 1 && say('screen.cycles', { cycles }),
    Boolean(dollars) && `$${dollars?.toFixed(2)}`,
    timeInWords(endedAt, language),
  ];
  return (
    <button
      type="button"
      disabled={!runId}
      title={say(`kind.${cause}`)}
      onClick={() => runId && void openRun(workspace, runId)}
      className="flex w-full gap-2 px-4 py-2 text-left enabled:hover:bg-hover"
    >
      <span className="mt-0.75">
        <StatusIcon status={state === 'done' || state === 'limit' || state === 'stopped' ? state : 'failed'} />
      </span>
      <span className="min-w-0 flex-1">
        {endingInWords(job, say)}
        {problem && <span className="block text-xs wrap-anywhere text-faint">{describeProblem(i18n, problem)}</span>}
      </span>
      <span className="text-xs leading-5 text-faint tabular-nums">{facts.filter(Boolean).join(' · ')}</span>
    </button>
  );
}
