import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { BackgroundProcess } from '../../../shared/events.ts';
import { useChat, withRun } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { StopButton } from '../../ui/Button.tsx';
import { Hint } from '../../ui/Page.tsx';
import { labelOf } from '../run-facts.ts';

export function Processes(): ReactNode {
  const { t } = useTranslation();
  const processes = useChat(({ view }) => view.processes);
  if (processes.length === 0) return <Hint>{t('panel.noProcesses')}</Hint>;
  return (
    <ul className="flex flex-col gap-2 overflow-y-auto p-3">
      {processes.map((running) => (
        <Process key={running.id} {...running} />
      ))}
    </ul>
  );
}

function Process({ id, agentId, command }: BackgroundProcess): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => labelOf(view, agentId));
  return (
    <li className="card flex shrink-0 items-start gap-2.5 py-2 pr-2 pl-3">
      <span className="mt-1.5 size-1.5 shrink-0 rounded-full bg-good" />
      <div className="min-w-0 flex-1">
        <p className="verbatim">{command}</p>
        <p className="text-xs text-faint">{t('panel.by', { agent })}</p>
      </div>
      <StopButton
        label={t('panel.stop', { name: command })}
        onClick={() => withRun((runId) => call('stopProcess', runId, id))}
      />
    </li>
  );
}
