import type { AnyEvent } from './events.ts';
import type { Usage } from './messages.ts';
import type { RunEditor } from './run-editor.ts';
import { type AgentView, NO_SPEND, type RunView } from './run-view.ts';
import { addSpend, spendOf } from './spend.ts';

type AgentEvent = Extract<AnyEvent, { type: `${'agent' | 'message' | 'model' | 'history'}.${string}` }>;

export const NO_DRAFT: AgentView['draft'] = { text: '', reasoning: '' };

/** An agent's life, and what it hears and says. */
export function foldAgent(run: RunView, edit: RunEditor, event: AgentEvent): void {
  const key = String(run.lastSeq);
  switch (event.type) {
    case 'agent.created':
      run.agents[event.agentId] = newAgent(event.agentId, event.definition.name, event.parentId);
      if (event.parentId) {
        const parent = edit.agent(event.parentId);
        parent.childIds = [...parent.childIds, event.agentId];
        if (event.callId) edit.updateCall(event.parentId, event.callId, { childId: event.agentId });
      }
      return;
    case 'agent.assigned': {
      const agent = edit.agent(event.agentId);
      Object.assign(agent, {
        status: 'queued',
        step: 0,
        maxSteps: event.maxSteps,
        assignedSeq: event.seq,
        endedAt: undefined,
        outcome: undefined,
      });
      if (agent.parentId && event.callId) edit.updateCall(agent.parentId, event.callId, { childId: agent.id });
      return;
    }
    case 'agent.started':
      Object.assign(edit.agent(event.agentId), { status: 'working', startedAt: event.at });
      return;
    case 'agent.ended': {
      const { status, text, problem, facts } = event;
      const agent = edit.agent(event.agentId);
      if (facts?.length) run.facts = [...run.facts.filter((fact) => !facts.includes(fact)), ...facts];
      Object.assign(agent, {
        status,
        outcome: { status, text, problem, facts },
        endedAt: event.at,
        draft: NO_DRAFT,
        retry: undefined,
      });
      if (agent.parentId && status !== 'done') edit.items(agent.id).push({ kind: 'ending', key, status, problem });
      return;
    }
    case 'message.queued': {
      const agent = edit.agent(event.agentId);
      agent.queued = [...agent.queued, { messageId: event.messageId, message: event.message }];
      return;
    }
    case 'message.added': {
      const agent = edit.agent(event.agentId);
      agent.queued = agent.queued.filter(({ messageId }) => messageId !== event.messageId);
      edit.items(agent.id).push({ kind: 'message', key, sender: event.sender, message: event.message });
      return;
    }
    case 'model.delta': {
      const agent = edit.agent(event.agentId);
      agent.draft = { ...agent.draft, [event.part]: agent.draft[event.part] + event.text };
      agent.retry = undefined;
      return;
    }
    case 'model.retrying': {
      const { attempt, waitMs, problem } = event;
      Object.assign(edit.agent(event.agentId), { draft: NO_DRAFT, retry: { attempt, waitMs, problem } });
      return;
    }
    case 'model.replied': {
      const { text, reasoning, calls } = event.message;
      const agent = edit.agent(event.agentId);
      Object.assign(agent, { step: agent.step + 1, draft: NO_DRAFT, retry: undefined });
      if (event.usage?.input) agent.contextTokens = event.usage.input + event.usage.output;
      charge(run, agent, event);
      const items = edit.items(agent.id);
      if (text || reasoning) items.push({ kind: 'reply', key, text, reasoning });
      calls.forEach((call, index) => items.push({ kind: 'tool', key: `${key}.${index}`, call }));
      return;
    }
    case 'model.switched': {
      const { agentId, from, to, problem } = event;
      Object.assign(edit.agent(agentId), { draft: NO_DRAFT, retry: undefined });
      edit.items(agentId).push({ kind: 'fallback', key, from, to, problem });
      return;
    }
    case 'model.consulted':
      if (event.describes)
        edit.items(event.agentId).push({ kind: 'description', key, model: event.model, text: event.answer ?? '' });
      return charge(run, edit.agent(event.agentId), event);
    case 'history.compacted':
      charge(run, edit.agent(event.agentId), event);
      edit.items(event.agentId).push({ kind: 'compaction', key, summary: event.message.text });
      return;
    case 'model.failed':
    case 'agent.fitted':
    case 'agent.generated':
      return;
    default:
      event satisfies never;
  }
}

function newAgent(id: string, name: string, parentId: string | undefined): AgentView {
  const lists = { childIds: [], items: [], queued: [], todos: [] };
  return {
    id,
    name,
    parentId,
    status: 'queued',
    step: 0,
    maxSteps: 0,
    assignedSeq: 0,
    draft: NO_DRAFT,
    spend: NO_SPEND,
    ...lists,
  };
}

function charge(run: RunView, agent: AgentView, event: { usage?: Usage; cost?: number }): void {
  for (const payer of [run, agent]) payer.spend = addSpend(payer.spend, spendOf(event));
}
