import { clsx } from 'clsx';
import { type ReactNode, useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ServerStatus } from '../../shared/mcp.ts';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { reveal } from '../../shared/reveal.ts';
import { call } from '../state/main-process.ts';
import { useRights } from '../state/rights.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { Button } from '../ui/Button.tsx';
import { Section, Tag } from '../ui/Page.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

// Agents start servers, and the user edits the files, while this is open.
const REFRESH_MS = 1500;
const EXAMPLE = '{ "mcpServers": { "docs": { "type": "http", "url": "https://example.com/mcp" } } }';
const TONES: Partial<Record<ServerStatus['state'], string>> = {
  running: 'text-good',
  failed: 'text-bad',
  signIn: 'text-warn',
  untrusted: 'text-warn',
};

export function McpSettings({ workspace }: { workspace: string }): ReactNode {
  const { t } = useTranslation();
  const [looks, setLooks] = useState(0);
  const trusted = useRights(({ trust }) => trust?.trusted);
  const list = useLoaded(workspace, () => call('listServers', workspace), 2 * looks + Number(trusted ?? 0)).loaded
    ?.value;
  useEffect(() => {
    const timer = setInterval(() => setLooks((count) => count + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  if (!list) return null;
  const { servers, problems, homeFile } = list;
  return (
    <Section title={t('mcp.title')}>
      <div className="flex flex-col gap-2 px-4 py-3">
        <p className="text-xs wrap-anywhere text-faint">
          {t(servers.length > 0 ? 'mcp.lead' : 'mcp.none', { file: homeFile })}
        </p>
        {servers.length === 0 && <code className="verbatim rounded-md border bg-canvas px-2.5 py-1.5">{EXAMPLE}</code>}
        {problems.map((problem) => (
          <ProblemNote key={problem.params?.['file']} problem={problem} />
        ))}
      </div>
      {servers.length > 0 && (
        <ul aria-label={t('mcp.title')} className="divide-y">
          {servers.map((server) => (
            <ServerRow
              key={`${server.file}/${server.name}`}
              workspace={workspace}
              server={server}
              isOwn={server.file === homeFile}
              reload={() => setLooks((count) => count + 1)}
            />
          ))}
        </ul>
      )}
    </Section>
  );
}

type Action = 'startServer' | 'stopServer' | 'signInToServer' | 'signOutOfServer';

interface RowProps {
  workspace: string;
  server: ServerStatus;
  isOwn: boolean;
  reload: () => void;
}

function ServerRow({ workspace, server, isOwn, reload }: RowProps): ReactNode {
  const { t } = useTranslation();
  const [doing, setDoing] = useState<{ action?: Action; problem?: Problem }>({});
  const { name, target, tools, isSignedIn } = server;
  const state = doing.action === 'startServer' ? 'starting' : server.state;
  const isUp = state === 'running' || state === 'starting';
  const isSigningIn = doing.action === 'signInToServer';
  // The button beside it is the remedy for a missing sign-in.
  const problem = [doing.problem, server.problem].find((each) => each && each.code !== 'mcpSignIn');

  async function act(action: Action): Promise<void> {
    setDoing({ action });
    try {
      await call(action, workspace, name);
      setDoing({});
    } catch (error) {
      // Why it did not start comes with its state.
      setDoing(action === 'startServer' ? {} : { problem: problemOf(error) });
    }
    reload();
  }
  const main: Action = state === 'signIn' ? 'signInToServer' : isUp ? 'stopServer' : 'startServer';

  return (
    <li aria-label={name} className="flex flex-col gap-1.5 px-4 py-2.5">
      <div className="flex min-h-7 items-center gap-2">
        <span className="truncate font-medium">{reveal(name)}</span>
        <Tag>{t(isOwn ? 'mcp.ofHome' : 'mcp.ofWorkspace')}</Tag>
        {server.isConfined && <Tag>{t('mcp.confined')}</Tag>}
        <span role="status" className={clsx('flex-1 text-xs', TONES[state] ?? 'text-faint')}>
          {t(isSigningIn ? 'mcp.inBrowser' : `mcp.state.${state}`)}
        </span>
        {isSignedIn && <Button onClick={() => void act('signOutOfServer')}>{t('mcp.signOutOfServer')}</Button>}
        {target && state !== 'off' && state !== 'untrusted' && (
          <Button onClick={() => void (isSigningIn ? call('cancelServerSignIn') : act(main))}>
            {t(isSigningIn ? 'mcp.cancel' : `mcp.${main}`)}
          </Button>
        )}
      </div>
      <p className="verbatim text-soft empty:hidden">{reveal(target)}</p>
      {tools && state === 'running' && (
        <details className="text-xs text-faint">
          <summary>{t('mcp.tools', { count: tools.length })}</summary>
          <p className="verbatim mt-1">{reveal(tools.join(', '))}</p>
        </details>
      )}
      {problem && !isUp && <ProblemNote problem={problem} />}
    </li>
  );
}
