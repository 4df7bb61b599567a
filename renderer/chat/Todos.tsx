import { clsx } from 'clsx';
import { Circle, CircleCheck, CircleDot, ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { ROOT_AGENT } from '../../shared/events.ts';
import type { TodoItem } from '../../shared/results.ts';
import { useChat } from '../state/chat.ts';
import { Fold } from './transcript/Fold.tsx';

const LOOKS = {
  pending: { Icon: Circle, icon: 'text-faint', text: 'text-soft' },
  doing: { Icon: CircleDot, icon: 'text-accent', text: 'font-medium' },
  done: { Icon: CircleCheck, icon: 'text-good', text: 'text-faint' },
};

export function TodoList({ items }: { items: TodoItem[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <ul className="max-h-48 overflow-y-auto px-3 py-1.5">
      {items.map(({ text, status }, index) => {
        const look = LOOKS[status];
        return (
          <li key={index} className={clsx('flex gap-2 py-0.5 wrap-anywhere', look.text)}>
            <look.Icon role="img" aria-label={t(`todo.${status}`)} className={clsx('mt-0.75', look.icon)} />
            {text}
          </li>
        );
      })}
    </ul>
  );
}

export function TodoProgress({ items }: { items: TodoItem[] }): ReactNode {
  const { t } = useTranslation();
  return t('result.todos', { done: items.filter(({ status }) => status === 'done').length, total: items.length });
}

/** The chat agent's plan, above the composer while some of it is left and no request needs the room. */
export function PinnedTodos(): ReactNode {
  const { t } = useTranslation();
  const items = useChat(({ view }) => (view.requests.length > 0 ? undefined : view.agents[ROOT_AGENT]?.todos));
  const next = items?.find(({ status }) => status === 'doing') ?? items?.find(({ status }) => status === 'pending');
  if (!items || !next) return null;
  return (
    <Fold
      id="todos"
      icon={<ListChecks />}
      label={t('tool.todo')}
      subject={next.text}
      facts={<TodoProgress items={items} />}
      boxed
      prose
    >
      <TodoList items={items} />
    </Fold>
  );
}
