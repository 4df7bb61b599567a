import { CircleOff, Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskBoard, TaskView } from '../../shared/tasks/api.ts';
import { stateOfTask, type TaskState } from '../../shared/tasks/words.ts';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';

const STATUSES: Record<Exclude<TaskState, 'idle' | 'off'>, Status> = {
  waiting: 'waiting',
  working: 'working',
  resting: 'queued',
  queued: 'queued',
  paused: 'interrupted',
  blocked: 'failed',
  backingOff: 'failed',
  failed: 'failed',
};

export function TaskIcon({ task, board }: { task: TaskView; board: TaskBoard }): ReactNode {
  const state = stateOfTask(task, board);
  if (state === 'off') return <CircleOff className="text-faint" />;
  if (state !== 'idle') return <StatusIcon status={STATUSES[state]} />;
  return task.last?.state === 'done' ? <StatusIcon status="done" /> : <Clock className="text-faint" />;
}
