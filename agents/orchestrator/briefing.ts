import type { AgentDefinition } from '../../shared/agent.ts';
import { ROOT_AGENT } from '../../shared/events.ts';
import type { RunView } from '../../shared/run-view.ts';
import { cutMiddle } from '../loop/compaction.ts';
import { prompt } from '../prompts.ts';

const MOST_FACTS = 20;
const LONGEST_CHAT_MESSAGE = 4000;

export function factsBlock({ facts }: Pick<RunView, 'facts'>): string {
  return facts.length > 0
    ? prompt('prompts/facts', {
        facts: facts
          .slice(-MOST_FACTS)
          .map((fact) => `- ${fact}`)
          .join('\n'),
      })
    : '';
}

/** What a subagent gets beside its task: the verified facts and, if its file asks, the end of the chat. */
export function backgroundFor({ sessionWindowSize }: AgentDefinition, view: RunView): string | undefined {
  return (
    [sessionWindowSize ? recentChat(view, sessionWindowSize) : '', factsBlock(view)].filter(Boolean).join('\n\n') ||
    undefined
  );
}

function recentChat({ agents }: RunView, count: number): string {
  const said = (agents[ROOT_AGENT]?.items ?? []).flatMap((item) => {
    if (item.kind === 'message' && item.sender === 'user') return [`User: ${item.message.text}`];
    return item.kind === 'reply' && item.text ? [`Assistant: ${item.text}`] : [];
  });
  return prompt('prompts/recent-chat', {
    messages: said
      .slice(-count)
      .map((text) => cutMiddle(text, LONGEST_CHAT_MESSAGE))
      .join('\n'),
  });
}
