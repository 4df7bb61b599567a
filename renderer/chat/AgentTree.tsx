import { clsx } from 'clsx';
import { MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { useShallow } from 'zustand/shallow';
import { summarizeCall } from '../../shared/calls.ts';
import { describeBrowserCall } from '../../shared/page-words.ts';
import { labelOf, type AgentView } from '../../shared/run-view.ts';
import { useApp } from '../state/app.ts';
import { showAgent, useChat } from '../state/chat.ts';
import { useSay } from '../state/texts.ts';
import { Elapsed } from '../ui/Elapsed.tsx';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';
import { awaitedTeam, cameByEscalation, openCallOf, statusOf } from './run-facts.ts';
import { lookOfTool } from './transcript/tool-looks.ts';

interface Props {
  agentId: string;
  /** What it was asked. With this, its current action gets a line of its own. */
  assignment?: string;
  selected?: string;
  depth?: number;
}

/** An agent and those below it, each with its state and what it is doing now. */
export function AgentTree({ agentId, assignment, selected, depth = 0 }: Props): ReactNode {
  const { t } = useTranslation();
  // Not the whole agent, which changes with each word that it writes.
  const agent = useChat(
    useShallow(({ view }) => {
      const own = view.agents[agentId];
      return own && { status: own.status, startedAt: own.startedAt, endedAt: own.endedAt, childIds: own.childIds };
    }),
  );
  const status = useChat(({ view }) => statusOf(view, agentId));
  const label = useChat(({ view }) => labelOf(view, agentId));
  const tookOver = useChat(({ view }) => cameByEscalation(view, agentId));
  if (!agent) return null;
  const activity = <LiveActivity agentId={agentId} status={status} />;
  return (
    <>
      <button
        type="button"
        aria-current={selected === agentId}
        onClick={() => showAgent(agentId)}
        className={clsx(
          'flex w-full pr-2.5 pl-2 text-left hover:bg-hover aria-[current=true]:bg-chosen',
          selected && 'rounded-md',
        )}
      >
        {Array.from({ length: depth }, (_, level) => (
          <span key={level} className="mr-2.5 ml-1.5 shrink-0 border-l border-edge" />
        ))}
        <span className="min-w-0 flex-1 py-1.25">
          <span className="flex items-center gap-2">
            <StatusIcon status={status} />
            <span className="max-w-1/2 shrink-0 truncate font-medium">{label}</span>
            {tookOver && <MousePointerClick role="img" aria-label={t('escalation.title')} className="text-accent" />}
            <span className="min-w-0 flex-1 truncate text-soft">{assignment?.slice(0, 200) ?? activity}</span>
            {agent.status !== 'interrupted' && <Elapsed from={agent.startedAt} to={agent.endedAt} />}
          </span>
          {assignment && <span className="block truncate pb-0.5 pl-5.5 text-xs">{activity}</span>}
        </span>
      </button>
      {agent.childIds.map((childId) => (
        <AgentTree key={childId} agentId={childId} selected={selected} depth={depth + 1} />
      ))}
    </>
  );
}

function LiveActivity({ agentId, status }: { agentId: string; status: Status }): ReactNode {
  const agent = useChat(({ view }) => view.agents[agentId]);
  return agent && <Activity agent={agent} status={status} />;
}

/** The first line of prose, without the commonest marks of Markdown. A team's step may answer with JSON alone. */
const gistOf = (text: string): string =>
  text
    .replace(/^\s*(```[^]*?(```|$)|\{[^]*\}\s*$)/, '')
    .trim()
    .slice(0, 200)
    .replace(/\n[^]*/, '')
    .replace(/`|\*\*|^#+ /gm, '');

export function Activity({ agent, status }: { agent: AgentView; status: Status }): ReactNode {
  const { t } = useTranslation();
  const say = useSay();
  const workspace = useApp((app) => app.workspace ?? '');
  const isHeld = useChat(({ view }) => view.held.includes(agent.id));
  const team = useChat(({ view }) => (agent.parentId ? undefined : awaitedTeam(view, agent.id)));

  function describe(): string {
    const last = agent.items.at(-1);
    if (status === 'done' && last?.kind === 'reply' && last.text) return gistOf(last.text) || t('status.done');
    if (status !== 'working') return t(`status.${status}`);
    const { call, childId } = openCallOf(agent) ?? {};
    if (childId ?? team) return t('transcript.waitingFor', { agent: childId ?? team });
    if (call?.name === 'browser' && isHeld) return t('browser.waiting');
    const told = call && describeBrowserCall(call, undefined, say);
    if (told) return `${told.label} ${told.subject}`;
    if (call) return `${lookOfTool(call.name, t).label} ${summarizeCall(call, workspace)}`;
    return t(agent.draft.text ? 'transcript.writing' : 'transcript.thinking');
  }

  return <span className={clsx('text-xs', status === 'waiting' ? 'text-warn' : 'text-faint')}>{describe()}</span>;
}
