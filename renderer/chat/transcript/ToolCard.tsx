import { MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { argumentsOf, summarizeCall } from '../../../shared/calls.ts';
import { describeBrowserCall, describeExpected } from '../../../shared/page-words.ts';
import { diffsOf, type ToolResult, totalOf } from '../../../shared/results.ts';
import type { ToolItem } from '../../../shared/run-view.ts';
import { useApp } from '../../state/app.ts';
import { useChat } from '../../state/chat.ts';
import { useSay } from '../../state/texts.ts';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { ProposalCard } from '../Proposals.tsx';
import { TodoList, TodoProgress } from '../Todos.tsx';
import { DiffStat } from './Diff.tsx';
import { Diffs } from './Diffs.tsx';
import { Fold } from './Fold.tsx';
import { Images } from './Images.tsx';
import { ExitCode, Output } from './Output.tsx';
import { SubagentCard } from './SubagentCard.tsx';
import { lookOfTool } from './tool-looks.ts';

/** They tell a model what not to trust, and a person nothing. */
const PAGE_MARKERS = /^<\/?page( untrusted)?>\n?/gm;
/** The errors that an edit caused. */
const BEYOND_THE_DIFF = /^New errors after .*(\n(.+:\d+: |… and ).*)*/gm;

interface Props {
  id: string;
  agentId: string;
  item: ToolItem;
}

export function ToolCard(props: Props): ReactNode {
  const { call, childId, escalation, result } = props.item;
  if (childId && call.name === 'task') return <SubagentCard item={props.item} childId={childId} />;
  if (result?.view?.kind === 'proposal') return <ProposalCard {...props} />;
  return (
    <>
      <CallLine {...props} />
      {escalation && <Escalation failures={escalation} />}
      {childId && <SubagentCard item={props.item} childId={childId} />}
      {result?.problem && (
        <div className="py-1">
          <ProblemNote problem={result.problem} />
        </div>
      )}
    </>
  );
}

function CallLine({ id, agentId, item }: Props): ReactNode {
  const { t } = useTranslation();
  const workspace = useApp((app) => app.workspace ?? '');
  const { call, result, progress, startedAt, endedAt } = item;
  const waiting = useChat(
    ({ view }) =>
      view.requests.some((open) => open.agentId === agentId && open.callId === call.id) ||
      (call.name === 'browser' && view.held.includes(agentId)),
  );
  const { Icon, label } = lookOfTool(call.name, t);
  const told = describeBrowserCall(call, result?.view, useSay());
  // A call that a crash left open stays so until the run goes on.
  const cutOff = useChat(({ view }) => !view.working) && !result;
  const running = cutOff ? 'interrupted' : startedAt === undefined ? 'queued' : 'working';
  const failedCommand = result?.view?.kind === 'command' && Boolean(result.view.exitCode);
  const worthSeeing = result?.view?.kind === 'diff' || Boolean(result?.images?.length) || failedCommand;
  return (
    <Fold
      id={id}
      icon={result ? <Icon /> : <StatusIcon status={waiting ? 'waiting' : running} />}
      label={told?.label ?? label}
      subject={told?.subject ?? summarizeCall(call, workspace)}
      prose={call.name === 'ask' || call.name === 'task' || told !== undefined}
      openAtFirst={worthSeeing || Boolean(progress)}
      facts={
        <>
          {item.answer?.kind === 'reply' && <span className="max-w-40 truncate text-soft">{item.answer.text}</span>}
          {result && <Facts result={result} />}
          {!cutOff && <Elapsed from={startedAt} to={endedAt} />}
        </>
      }
    >
      <Details item={item} />
    </Fold>
  );
}

function Facts({ result: { view, failure } }: { result: ToolResult }): ReactNode {
  const { t } = useTranslation();
  const say = useSay();
  if (view?.kind === 'command' && view.exitCode !== null) return <ExitCode code={view.exitCode} />;
  if (failure) return <span className={failure === 'stopped' ? undefined : 'text-bad'}>{t(`failure.${failure}`)}</span>;
  switch (view?.kind) {
    case 'diff':
      return <DiffStat {...totalOf(diffsOf(view))} />;
    case 'file':
      return view.from > 1 || view.to < view.total ? t('result.lines', { ...view }) : null;
    case 'matches':
      return t('result.matches', { count: view.count });
    case 'command':
      return t('result.background');
    case 'todo':
      return <TodoProgress items={view.items} />;
    case 'page': {
      const count = view.consoleErrors.length;
      if (count > 0) return <span className="text-bad">{say('proof.errors', { count })}</span>;
      return (
        view.expected && <span className="max-w-44 truncate text-good">{describeExpected(view.expected, say)}</span>
      );
    }
    case 'proposal':
    case 'report':
    case 'screen':
    case 'skill':
    case undefined:
      return null;
  }
}

function Details({ item: { call, result, progress } }: { item: ToolItem }): ReactNode {
  if (result?.view?.kind === 'diff') {
    const told = result.text.match(BEYOND_THE_DIFF)?.join('\n');
    return (
      <>
        <Diffs diffs={diffsOf(result.view)} />
        {told && <Output text={told} />}
      </>
    );
  }
  if (result?.view?.kind === 'todo') return <TodoList items={result.view.items} />;
  const { command } = argumentsOf(call);
  const isCommand = typeof command === 'string';
  const text = result?.text ?? progress ?? '';
  const isScreenshot =
    result?.view?.kind === 'page' &&
    result.images &&
    result.view.consoleErrors.length === 0 &&
    call.name === 'browser' &&
    !result.failure;
  return (
    <>
      {/* The line above has room for a short command only. */}
      {isCommand && (command.length > 60 || command.includes('\n')) && <Output text={`$ ${command}`} />}
      {!isCommand && (!result || result.failure === 'invalid') && <Output text={call.arguments} />}
      {!isScreenshot && (
        <Output text={result?.view?.kind === 'page' ? text.replace(PAGE_MARKERS, '') : text} fromEnd={isCommand} />
      )}
      {Boolean(result?.images?.length) && (
        <div className="p-2">
          <Images images={result?.images} />
        </div>
      )}
    </>
  );
}

function Escalation({ failures }: { failures: string[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="py-1">
      <div className="flex gap-2 rounded-lg border border-accent/30 bg-accent-wash px-2 py-2">
        <MousePointerClick className="mt-0.75 text-accent" />
        <div className="min-w-0">
          <p className="font-medium text-accent">{t('escalation.title')}</p>
          <p className="text-xs text-soft">{t('escalation.lead')}</p>
          <ol className="mt-1 list-decimal pl-4 text-xs wrap-anywhere text-faint">
            {failures.map((failure, index) => (
              <li key={index}>{failure}</li>
            ))}
          </ol>
        </div>
      </div>
    </div>
  );
}
