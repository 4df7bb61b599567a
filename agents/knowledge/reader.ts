import { resolve } from 'node:path';
import type { AgentCreated } from '../../shared/events.ts';
import type { Message } from '../../shared/messages.ts';
import type { Access } from '../../shared/requests.ts';
import type { Item } from '../../shared/run-view.ts';
import { mentionedPaths } from '../files/mentions.ts';
import { isInside, shortPath } from '../files/real-path.ts';
import { entryAt } from '../harness/sandbox/mounts.ts';
import { ToolError } from '../harness/tool.ts';
import { userText } from '../models/wire.ts';
import { placesOf, type Stage } from '../orchestrator/stage.ts';
import { prompt } from '../prompts.ts';
import { contentOf, type Guide } from './guide.ts';
import { slashNameIn } from './invocation.ts';
import type { Knowledge } from './knowledge.ts';
import { alwaysFor, blocksOf, ownSkillsOf } from './opening.ts';

// The words of a command that may be paths.
const PATH_LIKE = /(?<![^\s"'=<>])[^\s"'=<>;&|()$`*]{0,200}[./][^\s"'=<>;&|()$`*]{1,200}/g;
const MOST_PATHS = 20;

/**
 * What one agent has been given of the guides. Its history is the only record of that, so a guide comes again once a
 * compaction has dropped it or its file has changed, and not because Cadre was restarted.
 */
export class Reader {
  readonly knowledge: Knowledge;
  readonly #stage: Stage;
  readonly #agent: AgentCreated;
  /** The texts known to be in its context, or on their way there, since the last compaction. */
  #given = { texts: new Set<string>(), dropped: 0 };

  constructor(stage: Stage, agent: AgentCreated) {
    this.knowledge = stage.plan.knowledge;
    this.#stage = stage;
    this.#agent = agent;
  }

  /** For the result of a call that touched these. */
  async remarkOn(accesses: Access[], cwd: string): Promise<string | undefined> {
    const paths = accesses.flatMap((access) => {
      if (access.kind === 'read' || access.kind === 'write') return access.path;
      if (access.kind !== 'command') return [];
      const words = access.command.slice(0, 2000).match(PATH_LIKE) ?? [];
      return [
        cwd,
        ...words
          .slice(0, MOST_PATHS)
          .map((word) => resolve(cwd, word))
          .filter(entryAt),
      ];
    });
    return this.#news(await this.#guidesFor(paths), 'prompts/rules-touched');
  }

  /** For an agent that has just been sent a message: what has changed since its prompt was made, and what the message's files need. */
  async catchUp(): Promise<string | undefined> {
    const { run, journal } = this.#stage;
    const { agentId, definition } = this.#agent;
    const message = journal.historyOf(agentId).messages.at(-1);
    if (message?.role !== 'user') return undefined;
    const { workspace, cwd } = placesOf(run, this.#agent);
    const ofPaths = await this.#guidesFor([cwd, ...mentionedPaths(message.text, workspace)]);
    return this.#news([...alwaysFor(this.knowledge, definition), ...ofPaths], 'prompts/rules-new');
  }

  /** Whether the user has called it by name in this chat. */
  wasInvoked(guide: Guide): boolean {
    return this.#items.some((item) => item.kind === 'message' && this.#loadedBy(item) === guide);
  }

  /** A skill is in force from its loading until the agent's next message, and one of the agent's own throughout. */
  requireUnbarred(tool: string): void {
    if (!this.knowledge.barsTools) return;
    const items = this.#items;
    const start = items.findLastIndex((item) => item.kind === 'message' && item.sender !== 'cadre');
    const loaded = items.slice(Math.max(start, 0)).map((item) => this.#loadedBy(item));
    const skill = [...ownSkillsOf(this.knowledge, this.#agent.definition), ...loaded].find((each) =>
      each?.barred?.includes(tool),
    );
    if (skill)
      throw new ToolError(
        `The skill ${skill.name} forbids ${tool}.`,
        'Do without it, and say what is left.',
        'refused',
      );
  }

  /** Whether the model can see this text now. */
  has(text: string): boolean {
    const { run, journal } = this.#stage;
    const { agentId, system } = this.#agent;
    const sought = run.services.secrets.redact(text);
    const holds = (message: Message): boolean =>
      message.role !== 'assistant' && (message.role === 'user' ? userText(message) : message.text).includes(sought);
    return system.includes(sought) || journal.historyOf(agentId).messages.some(holds);
  }

  get #items(): Item[] {
    return this.#stage.journal.viewOf(this.#agent.agentId).items;
  }

  #loadedBy(item: Item): Guide | undefined {
    const view = item.kind === 'tool' ? item.result?.view : undefined;
    if (view?.kind === 'skill') return this.knowledge.find(view.name);
    const name = item.kind === 'message' && item.sender === 'user' && slashNameIn(item.message.text);
    return name ? this.knowledge.find(name) : undefined;
  }

  async #guidesFor(paths: string[]): Promise<Guide[]> {
    const workspace = this.#agent.copy ?? this.#stage.run.workspace;
    const own = paths.filter((path) => path !== workspace && isInside(workspace, path));
    return (await Promise.all(own.map((path) => this.knowledge.forPath(shortPath(workspace, path))))).flat();
  }

  #news(guides: Guide[], lead: string): string | undefined {
    if (guides.length === 0) return undefined;
    const { length: dropped } = this.#stage.journal.historyOf(this.#agent.agentId).dropped;
    if (dropped !== this.#given.dropped) this.#given = { texts: new Set(), dropped };
    const { texts } = this.#given;
    const isGiven = (text: string): boolean => texts.size === texts.add(text).size || this.has(contentOf(text));
    const blocks = blocksOf(this.knowledge, guides, this.#agent.definition, isGiven);
    return blocks.length > 0 ? [prompt(lead), ...blocks].join('\n') : undefined;
  }
}
