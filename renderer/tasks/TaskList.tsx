import { Inbox, Pause, Play, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { TaskBoard } from '../../shared/tasks/api.ts';
import { stateInWords, timeInWords } from '../../shared/tasks/words.ts';
import { useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { showTasks, type TaskPlace } from '../state/tasks.ts';
import { useTaskWords } from '../state/texts.ts';
import { folderName } from '../state/workspace.ts';
import { IconButton } from '../ui/Button.tsx';
import { Bar, BarTitle, GroupHeading } from '../ui/Page.tsx';
import { TaskIcon } from './TaskIcon.tsx';

export function TaskList({ board, place }: { board: TaskBoard; place: TaskPlace }): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  const language = useApp((app) => app.preferences.spoken);
  const byFolder = Map.groupBy(board.tasks, ({ spec }) => spec.workspace);
  return (
    <nav aria-label={say('screen.list')} className="flex w-64 shrink-0 flex-col border-r bg-side">
      <Bar>
        <BarTitle>{t('command.showTasks')}</BarTitle>
        <IconButton
          icon={board.paused ? Play : Pause}
          label={say(board.paused ? 'screen.resume' : 'tray.pause')}
          onClick={() => void call('pauseTasks', !board.paused)}
        />
        <IconButton icon={Plus} label={t('command.newTask')} onClick={() => showTasks({ kind: 'edit' })} />
      </Bar>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        {board.inbox.length > 0 && <GroupHeading>{say('screen.inbox')}</GroupHeading>}
        {board.inbox.map(({ runId, title, files, at }) => (
          <Row
            key={runId}
            icon={<Inbox className="text-accent" />}
            name={title}
            facts={`${say('held.files', { files })} · ${timeInWords(at, language)}`}
            isChosen={place.kind === 'result' && place.runId === runId}
            onClick={() => showTasks({ kind: 'result', runId })}
          />
        ))}
        {[...byFolder].map(([folder, tasks]) => (
          <section key={folder} title={folder}>
            <GroupHeading>{folderName(folder)}</GroupHeading>
            {tasks.map((task) => (
              <Row
                key={task.id}
                icon={<TaskIcon task={task} board={board} />}
                name={task.spec.name}
                facts={stateInWords(task, board, say, language)}
                isChosen={place.kind !== 'result' && place.taskId === task.id}
                onClick={() => showTasks({ kind: 'task', taskId: task.id })}
              />
            ))}
          </section>
        ))}
      </div>
    </nav>
  );
}

interface RowProps {
  icon: ReactNode;
  name: string;
  facts: string;
  isChosen: boolean;
  onClick: () => void;
}

function Row({ icon, name, facts, isChosen, onClick }: RowProps): ReactNode {
  return (
    <button
      type="button"
      title={`${name}\n${facts}`}
      aria-current={isChosen}
      onClick={onClick}
      className="flex w-full gap-2 rounded-md px-2 py-1.5 text-left hover:bg-hover aria-[current=true]:bg-chosen"
    >
      <span className="mt-0.75">{icon}</span>
      <span className="min-w-0 flex-1">
        <span className="block truncate">{name}</span>
        <span className="block truncate text-xs text-faint">{facts}</span>
      </span>
    </button>
  );
}
