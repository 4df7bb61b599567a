import { ExternalLink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { labelOf } from '../../../shared/run-view.ts';
import type { BackgroundProcess } from '../../../shared/sandbox.ts';
import { useChat, withRun } from '../../state/chat.ts';
import { openLink } from '../../state/links.ts';
import { call } from '../../state/main-process.ts';
import { Button, StopButton } from '../../ui/Button.tsx';
import { Hint } from '../../ui/Page.tsx';
import { reveal } from '../../../shared/reveal.ts';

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

function Process({ id, agentId, command, confined, ports }: BackgroundProcess): ReactNode {
  const { t } = useTranslation();
  const agent = useChat(({ view }) => labelOf(view, agentId));
  return (
    <li className="card flex shrink-0 items-start gap-2.5 py-2 pr-2 pl-3">
      <span className="mt-1.5 size-1.5 shrink-0 rounded-full bg-good" />
      <div className="min-w-0 flex-1">
        <p className="verbatim">{reveal(command)}</p>
        <p className="text-xs text-faint">
          {t('panel.by', { agent })}
          {!confined && <span className="text-warn"> · {t('rights.unconfined')}</span>}
        </p>
        {ports.map((port) => (
          <Port key={port} port={port} />
        ))}
      </div>
      <StopButton
        label={t('panel.stop', { name: command })}
        onClick={() => withRun((runId) => call('stopProcess', runId, id))}
      />
    </li>
  );
}

function Port({ port }: { port: number }): ReactNode {
  const { t } = useTranslation();
  const [address, setAddress] = useState<string>();
  return (
    <div className="mt-2 mb-1 flex flex-wrap items-center gap-2">
      <Button onClick={() => void openLink(`http://localhost:${port}/`).then(({ host }) => setAddress(host))}>
        <ExternalLink />
        {t('panel.openPort', { port })}
      </Button>
      <span role="status" className="text-xs text-faint">
        {address && t('panel.forwarded', { address })}
      </span>
    </div>
  );
}
