import { Clock, GitCommitHorizontal, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { TaskBoard } from '../../shared/tasks/api.ts';
import { call } from '../state/main-process.ts';
import { showTasks, type TaskPlace, useTasks } from '../state/tasks.ts';
import { useTaskWords } from '../state/texts.ts';
import { Button, RowButton } from '../ui/Button.tsx';
import { Bar, BarTitle, Welcome } from '../ui/Page.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';
import { type Example, startFromExample } from './form/values.ts';
import { TaskForm } from './form/TaskForm.tsx';
import { HeldResult } from './HeldResult.tsx';
import { TaskDetail } from './TaskDetail.tsx';
import { TaskList } from './TaskList.tsx';

const EXAMPLES = { patrol: Clock, mend: GitCommitHorizontal, goal: Repeat };

/** With nothing chosen, or what was chosen gone, the first task. */
function resolved(place: TaskPlace, { tasks }: TaskBoard): TaskPlace {
  const isGone = place.kind !== 'result' && !tasks.some(({ id }) => id === place.taskId);
  return isGone && (place.kind === 'task' || place.taskId !== undefined)
    ? { kind: 'task', taskId: tasks[0]?.id }
    : place;
}

export default function TasksScreen(): ReactNode {
  const say = useTaskWords();
  const { board, problem, place: wanted } = useTasks();
  if (!board) return problem && <ProblemNote banner problem={problem} />;
  const place = resolved(wanted, board);
  const task = place.kind === 'result' ? undefined : board.tasks.find(({ id }) => id === place.taskId);
  return (
    <div className="flex min-h-0 flex-1">
      {board.tasks.length + board.inbox.length > 0 && <TaskList board={board} place={place} />}
      <div className="flex min-w-0 flex-1 flex-col">
        {place.kind === 'result' && <HeldResult key={place.runId} runId={place.runId} board={board} />}
        {place.kind === 'edit' && <TaskForm key={task?.id} task={task} board={board} />}
        {place.kind === 'task' && (task ? <TaskDetail key={task.id} task={task} board={board} /> : <FirstTask />)}
        {board.paused && (
          <div className="p-3">
            <Warning tone="warn" body={say('screen.paused')}>
              <Button onClick={() => void call('pauseTasks', false)}>{say('screen.resume')}</Button>
            </Warning>
          </div>
        )}
      </div>
    </div>
  );
}

function FirstTask(): ReactNode {
  const { t } = useTranslation();
  const say = useTaskWords();
  return (
    <>
      <Bar>
        <BarTitle>{t('command.showTasks')}</BarTitle>
      </Bar>
      <Welcome title={say('screen.first')} lead={say('screen.lead')}>
        <div className="-mx-2">
          {(Object.keys(EXAMPLES) as Example[]).map((example) => {
            const Icon = EXAMPLES[example];
            return (
              <RowButton
                key={example}
                onClick={() => {
                  startFromExample(example, say);
                  showTasks({ kind: 'edit' });
                }}
              >
                <Icon className="text-accent" />
                {say(`example.${example}`)}
              </RowButton>
            );
          })}
        </div>
        <Button look="primary" className="self-start" onClick={() => showTasks({ kind: 'edit' })}>
          {t('command.newTask')}
        </Button>
      </Welcome>
    </>
  );
}
