import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChat } from '../state/chat.ts';
import { showTasks, useTasks } from '../state/tasks.ts';
import { useTaskWords } from '../state/texts.ts';
import { Button } from '../ui/Button.tsx';

export function HeldResultNote(): ReactNode {
  const say = useTaskWords();
  const runId = useChat((chat) => chat.runId);
  const isHeld = useTasks(({ board }) => board?.inbox.some((entry) => entry.runId === runId));
  if (!runId || !isHeld) return null;
  return (
    <div role="status" className="card flex items-center gap-2 py-1.5 pr-1.5 pl-3">
      <Inbox className="text-accent" />
      <span className="min-w-0 flex-1">{say('screen.heldHere')}</span>
      <Button onClick={() => showTasks({ kind: 'result', runId })}>{say('screen.review')}</Button>
    </div>
  );
}
