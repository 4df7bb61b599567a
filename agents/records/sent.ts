// Rebuilds a request from the record, with the code that made it.
import type { AgentCreated, RunEvent } from '../../shared/events.ts';
import type { SentRequest } from '../../shared/records.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { summaryRequest } from '../loop/compaction.ts';
import { History } from '../loop/history.ts';
import { chatRequest } from '../models/chat-completions.ts';
import { messagesRequest } from '../models/messages-request.ts';
import { responsesRequest } from '../models/responses.ts';
import { sendable } from '../models/sendable.ts';
import { type ModelRequest, type Setup, userText } from '../models/wire.ts';
import { cacheKeyOf, needsImages } from '../orchestrator/agent-request.ts';
import type { Store } from '../store/store.ts';
import { specOf, TOOLS } from '../tools/registry.ts';

export type ModelEvent = Extract<
  RunEvent,
  { type: 'model.replied' | 'model.failed' | 'model.consulted' | 'history.compacted' }
>;

const ENCODERS: Record<Setup['api'], (request: ModelRequest, target: Setup) => string> = {
  chat: (...args) => Buffer.concat(chatRequest(...args)).toString(),
  responses: (...args) => Buffer.concat(responsesRequest(...args)).toString(),
  messages: (...args) => JSON.stringify(messagesRequest(...args).params),
};

/** Nothing for a summary or a draft from before their requests were recorded. */
export function sentFor(event: ModelEvent, all: RunEvent[], store: Store): SentRequest | undefined {
  // An undo that came later had not happened yet.
  const events = withoutUndone(all.filter(({ seq }) => seq < event.seq));
  const agents = events.filter((each) => each.type === 'agent.created');
  const created = agents.find(({ agentId }) => agentId === event.agentId);
  if (!created) return undefined;
  const own = events.filter((each) => 'agentId' in each && each.agentId === event.agentId);
  const agent = { ...created, ...own.find((each) => each.type === 'agent.fitted')?.fitted };
  const setupId = event.setup ?? own.findLast((each) => each.type === 'agent.started')?.setup;
  const stored = setupId === undefined ? undefined : store.readSetup(setupId);
  const setup = stored ?? guessSetup(agent, event);
  const cacheKey = cacheKeyOf(event.runId, agents.indexOf(created));
  const history = new History();
  for (const each of own) history.add(each);
  const asked = askedBy(event, history, { system: agent.system, tools: setup.tools, cacheKey });
  if (!asked) return undefined;

  const model = event.model ?? '';
  const isStep = event.type === 'model.replied' || event.type === 'model.failed';
  const isBlind = isStep && (event.blind || (refusesImages(model, events) && !needsImages(agent.definition)));
  const request = sendable({
    ...asked,
    model: setup.model ?? model,
    options: { ...setup.options, ...(!event.setup && agent.definition.modelOptions) },
    descriptions: isBlind ? history.descriptions : undefined,
    imageUrl: ({ id }) => `cadre:image/${id}`,
  });
  const messages = request.messages.map((message) =>
    message.role === 'user'
      ? { ...message, text: userText(message), attached: undefined }
      : { ...message, replay: undefined },
  );
  const body = ENCODERS[setup.api](request, setup);
  return { model, system: request.system, tools: request.tools, messages, body, exact: stored !== undefined };
}

type Asked = Pick<ModelRequest, 'system' | 'tools' | 'messages' | 'wordsOnly' | 'cacheKey'>;

function askedBy(event: ModelEvent, { messages }: History, usual: Omit<Asked, 'messages'>): Asked | undefined {
  if (event.type === 'model.consulted') return event.request && { ...event.request, tools: [] };
  if (event.type !== 'history.compacted') return { ...usual, messages, wordsOnly: event.wordsOnly };
  const older = messages.slice(0, messages.length - event.keep);
  return event.asked && { ...summaryRequest(older, event.asked), tools: [] };
}

/** For steps recorded without `blind`. A refusal holds for the rest of its turn. */
function refusesImages(model: string, events: RunEvent[]): boolean {
  return events
    .slice(events.findLastIndex(({ type }) => type === 'turn.started'))
    .some(
      (each) =>
        each.type === 'model.retrying' &&
        each.problem.code === 'imagesRefused' &&
        each.problem.params?.['model'] === model,
    );
}

function guessSetup(agent: AgentCreated, event: ModelEvent): Setup {
  const origin = (event.type === 'model.replied' && event.message.replay?.origin) || '';
  const tools = agent.tools.filter((name) => name in TOOLS).map((name) => specOf(TOOLS[name]));
  return { api: origin.startsWith('responses ') ? 'responses' : 'chat', origin, tools };
}
