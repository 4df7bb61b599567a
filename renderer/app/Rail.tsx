import { BookMarked, Bot, Clock, History, MessageSquare, Search, Settings, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { stateOfTask } from '../../shared/tasks/words.ts';
import { useApp } from '../state/app.ts';
import { useChat } from '../state/chat.ts';
import { useTasks } from '../state/tasks.ts';
import { CommandButton } from './CommandButton.tsx';

export function Rail(): ReactNode {
  const { t } = useTranslation();
  const screen = useApp((app) => (app.screen === 'profiles' ? 'settings' : app.screen));
  const hasBrokenAgent = useApp((app) => app.catalog.problems.length > 0);
  const needsUser = useChat((chat) => chat.runs.some(({ status }) => status === 'waiting'));
  const tasksNeedUser = useTasks(
    ({ board }) =>
      board &&
      (board.inbox.length > 0 || board.tasks.some((task) => ['waiting', 'blocked'].includes(stateOfTask(task, board)))),
  );
  const place = (name: typeof screen): { large: true; 'aria-current': 'page' | undefined } => ({
    large: true,
    'aria-current': screen === name ? 'page' : undefined,
  });
  return (
    <nav
      aria-label={t('common.screens')}
      className="flex w-12 shrink-0 flex-col items-center gap-1 border-r bg-rail py-1.5"
    >
      <CommandButton command="showChat" icon={MessageSquare} flagged={needsUser} {...place('chat')} />
      <CommandButton command="showAgents" icon={Bot} flagged={hasBrokenAgent} {...place('agents')} />
      <CommandButton command="showTeams" icon={Workflow} {...place('teams')} />
      <CommandButton command="showTasks" icon={Clock} flagged={tasksNeedUser} {...place('tasks')} />
      <CommandButton command="showRuns" icon={History} {...place('runs')} />
      <CommandButton command="showMemory" icon={BookMarked} {...place('memory')} />
      <div className="flex-1" />
      <CommandButton command="palette" icon={Search} large />
      <CommandButton command="showSettings" icon={Settings} {...place('settings')} />
    </nav>
  );
}
