import { type Layer, LAYERS } from '../../shared/knowledge.ts';
import type { Message } from '../../shared/messages.ts';
import type { ToolSpec } from '../models/wire.ts';
import { userText } from '../models/wire.ts';
import { prompt } from '../prompts.ts';

const BLOCK = /^<(instructions|rule|skill) file=".*">$[^]*?^<\/\1>$|<(memory)>[^]*?<\/memory>/gm;
const LAYER_OF_TAG: Record<string, Layer> = {
  instructions: 'instructions',
  rule: 'rules',
  skill: 'skills',
  memory: 'memory',
};

export interface Context {
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
}

/** A request's text, sorted into `LAYERS`. */
export function textsByLayer({ system, tools, messages }: Context): string[] {
  const texts: [Layer, string][] = tools.map((tool) => ['tools', JSON.stringify(tool)]);
  const withoutBlocks = (text: string): string =>
    text.replace(BLOCK, (block, guide?: string, memory?: string) => {
      texts.push([LAYER_OF_TAG[guide ?? memory ?? ''] ?? 'conversation', block]);
      return '';
    });

  const headings: [Layer, string][] = [
    ['skills', prompt('prompts/skills', { skills: '' })],
    ['agents', prompt('prompts/delegates', { agents: '' })],
    ['instructions', prompt('prompts/instructions')],
  ];
  for (const section of withoutBlocks(system).split(/\n{2,}/))
    texts.push([headings.find(([, heading]) => section.startsWith(heading))?.[0] ?? 'system', section]);

  for (const message of messages) {
    const said =
      message.role === 'assistant'
        ? [message.text, ...message.calls.map((call) => call.name + call.arguments)].join('\n')
        : withoutBlocks(message.role === 'user' ? userText(message) : message.text);
    texts.push(['conversation', said]);
  }
  return LAYERS.map((layer) => texts.flatMap(([own, text]) => (own === layer ? text : [])).join('\n\n'));
}
