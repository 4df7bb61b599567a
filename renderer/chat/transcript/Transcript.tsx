import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { Virtualizer } from 'virtua';
import { ROOT_AGENT } from '../../../shared/events.ts';
import type { Item } from '../../../shared/run-view.ts';
import { useChat } from '../../state/chat.ts';
import { Button } from '../../ui/Button.tsx';
import { Row } from './Row.tsx';
import { rowsOf, usualHeight } from './rows.ts';
import { Tail } from './Tail.tsx';
import { useStickToBottom } from './use-stick-to-bottom.ts';

const NO_ITEMS: Item[] = [];
const TOP_MARGIN = 12;

/** One agent's history. Only the rows in view are mounted, and a delta redraws only the tail. */
export function Transcript({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation();
  const items = useChat(({ view }) => view.agents[agentId]?.items ?? NO_ITEMS);
  const rows = useMemo(() => items.flatMap(rowsOf), [items]);
  const queuedCount = useChat(({ view }) => view.agents[agentId]?.queued.length ?? 0);
  const { scroller, following, follow } = useStickToBottom();

  // Whoever has just written wants to see the answer. Delivery of a queued message leaves the sum as it was.
  const written = queuedCount + items.filter((item) => item.kind === 'message' && item.sender === 'user').length;
  useEffect(follow, [follow, written]);

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="region"
        aria-label={agentId === ROOT_AGENT ? t('transcript.label') : t('transcript.of', { agent: agentId })}
        tabIndex={0}
        className="h-full overflow-x-hidden overflow-y-auto [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]"
      >
        <div className="column pb-4" style={{ paddingTop: TOP_MARGIN }}>
          {/* It takes its guess at a row's height only once, so not before the chat has loaded. */}
          {rows.length > 0 && (
            <Virtualizer
              scrollRef={scroller}
              data={rows}
              itemSize={usualHeight(rows)}
              startMargin={TOP_MARGIN}
              bufferSize={600}
            >
              {(item, index) => <Row key={item.key} agentId={agentId} item={item} last={index === rows.length - 1} />}
            </Virtualizer>
          )}
          <Tail agentId={agentId} />
        </div>
      </div>
      {!following && (
        <Button onClick={follow} className="absolute bottom-3 left-1/2 -translate-x-1/2 text-xs shadow-float">
          <ArrowDown />
          {t('transcript.latest')}
        </Button>
      )}
    </div>
  );
}
