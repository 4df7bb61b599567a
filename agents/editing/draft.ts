import { z } from 'zod';
import type { AgentDraft, DraftRequest } from '../../shared/agent-editor.ts';
import { isYes, listOf, readAgentFields, setAgentField } from '../../shared/agent-fields.ts';
import { TOOL_NAMES } from '../../shared/agent.ts';
import type { Message } from '../../shared/messages.ts';
import { messageOf, ProblemError } from '../../shared/problems.ts';
import { BROWSER_LEVELS } from '../../shared/requests.ts';
import { nameKey } from '../definitions/agents.ts';
import { prompt } from '../prompts.ts';

const EMPTY_FILE = '---\n---\n';
const MOST_NAMES_SHOWN = 40;

const words = z.string().trim().min(1);
const list = z.array(words);
const tools = z.array(z.enum(TOOL_NAMES));

// In the order of a new file. `env` and `login` are left to a person.
const fieldsSchema = z.strictObject({
  name: words.max(100),
  description: words,
  notFor: words,
  model: words.nullish(),
  tools,
  disallowedTools: tools.nullish(),
  readOnly: z.boolean().nullish(),
  permissions: z.strictObject({ allow: list, ask: list, deny: list }).partial().nullish(),
  workingDir: words.nullish(),
  writes: list.nullish(),
  browser: z.enum(BROWSER_LEVELS).nullish(),
  allowedHosts: list.nullish(),
  delegates: list.nullish(),
  maxTurns: z.int().positive().nullish(),
  instructions: words,
  note: z.string().default(''),
});

export interface Drafter {
  /** One request with no tools. To cancel the drafting, make it reject. */
  callModel(request: { system: string; messages: Message[] }): Promise<string>;
  /** Of the agents that exist. A draft takes none of them. */
  names: string[];
}

/** Writes an agent file from a request in words, or refines one. The model gives only fields, so the rest survives. */
export async function draftAgent(request: DraftRequest, drafter: Drafter): Promise<AgentDraft> {
  const { current, earlier = [] } = request;
  if (current !== undefined && !readAgentFields(current)) throw new ProblemError('frontMatterUnread');
  const system = prompt('prompts/draft-agent', { names: drafter.names.slice(0, MOST_NAMES_SHOWN).join(', ') });
  const asked =
    current === undefined
      ? prompt('prompts/draft-new', { request: request.words })
      : prompt('prompts/draft-refine', { file: current, earlier: JSON.stringify(earlier), request: request.words });
  const messages: Message[] = [{ role: 'user', text: asked }];

  const reply = await drafter.callModel({ system, messages });
  const first = applyReply(reply, current, drafter.names);
  if (!('mistake' in first)) return first;
  const repair: Message[] = [
    { role: 'assistant', text: reply, calls: [] },
    { role: 'user', text: prompt('prompts/draft-repair', first) },
  ];
  const second = applyReply(
    await drafter.callModel({ system, messages: [...messages, ...repair] }),
    current,
    drafter.names,
  );
  if ('mistake' in second) throw new ProblemError('draftUnusable', { detail: second.mistake });
  return second;
}

function applyReply(reply: string, current: string | undefined, names: string[]): AgentDraft | { mistake: string } {
  let data: unknown;
  try {
    // Models like to put a code fence or a sentence around it.
    data = JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
  } catch (error) {
    return { mistake: `not one JSON object: ${messageOf(error)}` };
  }
  const parsed = (current === undefined ? fieldsSchema : fieldsSchema.partial()).safeParse(data);
  if (!parsed.success) {
    return { mistake: parsed.error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ') };
  }
  const { note = '', ...fields } = parsed.data;
  const before = current ?? EMPTY_FILE;
  const ownName = nameKey(listOf(readAgentFields(before)?.['name']).join(', '));
  const name = nameKey(fields.name ?? ownName);
  if (name !== ownName && names.some((taken) => nameKey(taken) === name)) {
    return { mistake: `name: there is already an agent called ${name}` };
  }
  const text = Object.entries(fields).reduce(
    (changed, [field, value]) => setAgentField(changed, field, value === false ? undefined : (value ?? undefined)),
    before,
  );
  const result = readAgentFields(text) ?? {};
  if (isYes(result['readonly']) && fields.tools?.some((tool) => tool === 'write' || tool === 'edit')) {
    return { mistake: 'readOnly: it is true, which takes away write and edit; drop those tools, or set it to false' };
  }
  return { text, note };
}
