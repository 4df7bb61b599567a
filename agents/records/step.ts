import type { RunEvent } from '../../shared/events.ts';
import type { ToolCall } from '../../shared/messages.ts';
import type { StepDetail } from '../../shared/records.ts';
import { userText } from '../models/wire.ts';
import type { Store } from '../store/store.ts';
import { type ModelEvent, sentFor } from './sent.ts';

/** What the timeline's step `id` opens to; nothing if there is no such step. */
export function detailOf(id: string, events: RunEvent[], store: Store): StepDetail | undefined {
  const [, seq, position] = /^(\d+)(?:\.(\d+))?$/.exec(id) ?? [];
  const event = events.find((each) => each.seq === Number(seq));
  if (!event) return undefined;
  const own = events.filter((each) => 'agentId' in each && 'agentId' in event && each.agentId === event.agentId);
  const later = own.filter((each) => each.seq > event.seq);
  if (position !== undefined) {
    const calls = event.type === 'call.made' ? [event.call] : event.type === 'model.replied' ? event.message.calls : [];
    const call = calls[Number(position)];
    return call && callDetail(call, later);
  }
  switch (event.type) {
    case 'message.added':
      return { message: { sender: event.sender, text: userText(event.message), images: event.message.images } };
    case 'check.ended':
      return { message: { text: `$ ${event.command}\n${event.output}` } };
    case 'agent.assigned': {
      const ending = later.find((each) => each.type === 'agent.ended');
      return ending ? { message: { text: ending.text }, problem: ending.problem, retries: retriesOf(ending, own) } : {};
    }
    case 'model.replied':
    case 'model.failed':
    case 'model.consulted':
    case 'history.compacted':
      return { sent: sentFor(event, events, store), retries: retriesOf(event, own), ...outcomeOf(event) };
    default:
      return undefined;
  }
}

function callDetail(call: ToolCall, later: RunEvent[]): StepDetail {
  const ended = later.filter((each) => each.type === 'tool.ended').find(({ callId }) => callId === call.id);
  const during = later.filter(({ seq }) => seq < (ended?.seq ?? Infinity));
  const asked = during.filter((each) => each.type === 'request.asked').findLast(({ callId }) => callId === call.id);
  const closed = during.filter((each) => each.type === 'request.closed');
  const decision = closed.find(({ requestId }) => requestId === asked?.requestId)?.answer?.kind;
  return { call, result: ended?.result, problem: ended?.result.problem, decision };
}

function outcomeOf(event: ModelEvent): StepDetail {
  if (event.type === 'model.failed') return { problem: event.problem };
  if (event.type === 'model.replied') {
    const { replay: _replay, ...answer } = event.message;
    return { answer };
  }
  // An older compaction has only the message that its summary went into.
  const text = event.answer ?? (event.type === 'history.compacted' ? event.message.text : undefined);
  return text === undefined ? {} : { answer: { role: 'assistant', text, calls: [] } };
}

/** The attempts that failed just before `event`. */
function retriesOf(event: RunEvent, own: RunEvent[]): StepDetail['retries'] {
  const before = own.filter(({ seq, type }) => seq < event.seq && !/^(message\.queued|request\.)/.test(type));
  return before
    .slice(before.findLastIndex(({ type }) => type !== 'model.retrying') + 1)
    .filter((each) => each.type === 'model.retrying')
    .map(({ attempt, waitMs, problem }) => ({ attempt, waitMs, problem }));
}
