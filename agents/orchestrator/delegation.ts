import type { AgentCreated } from '../../shared/events.ts';
import type { ToolItem } from '../../shared/run-view.ts';
import { builtinAgent, findAgent } from '../definitions/agents.ts';
import { type Assignment, type Report, ToolError } from '../harness/tool.ts';
import { backgroundFor } from './briefing.ts';
import type { Crew } from './crew.ts';
import { agentsIn, delegatesAmong, type Listed } from './delegates.ts';
import { handOver, wholeReport } from './handover.ts';
import { lineFor, search } from './listing.ts';
import { openCalls } from './loose-ends.ts';
import { receive } from './mail.ts';
import { createAgent, listedFor, requireUsable } from './roster.ts';
import { learnContext } from './small-context.ts';
import type { Stage } from './stage.ts';
import type { Worker } from './worker.ts';

const SEARCH = '?';

/** One turn's hand-overs from an agent to a subagent: who gets the job, and what comes back. */
export class Delegation {
  readonly #stage: Stage;
  readonly #crew: Crew;
  /** The parents whose last report was empty. Their next job is the one retry. */
  readonly #gotNothing = new Set<string>();
  #started = 0;

  constructor(stage: Stage, crew: Crew) {
    this.#stage = stage;
    this.#crew = crew;
  }

  async run(parent: Worker, callId: string, assignment: Assignment, above: AbortSignal): Promise<Report> {
    const { journal, owners } = this.#stage;
    const { escalation, generate, continueId, agent: name = '' } = assignment;
    const parentId = parent.agent.agentId;
    const isRetry = this.#gotNothing.has(parentId);
    const call = openCalls(journal.viewOf(parentId)).findLast((item) => item.call.id === callId);
    const begun = escalation ? undefined : this.#begunBy(call);
    if (!begun && !escalation) {
      const delegates = delegatesAmong(agentsIn(this.#stage), parent.agent.definition.delegates);
      await learnContext(this.#stage.plan, findAgent(delegates, name) ?? parent.agent.definition, above);
      this.#requireRoom();
      if (name === SEARCH) return wholeReport(this.#matches(parent.agent, assignment.prompt));
      if (generate || (continueId === undefined && !findAgent(delegates, name))) {
        const { commission } = await import('./commission.ts');
        const order = {
          stage: this.#stage,
          crew: this.#crew,
          parent,
          callId,
          since: Number.parseInt(call?.key ?? '0'),
          signal: above,
        };
        const report = await commission(order, assignment);
        if (report !== undefined) return report;
      }
    }
    const agent =
      begun ?? (escalation ? await this.#builtin(parent, assignment) : this.#subagent(parent, callId, assignment));
    const { agentId, definition } = agent;
    owners.requireNoWait(agent);

    const earlier = begun && journal.viewOf(agentId).outcome;
    const attached = escalation ? undefined : backgroundFor(definition, journal.view);
    const message = { role: 'user' as const, text: assignment.prompt, images: assignment.images, attached };
    // Before it is assigned, so that one that is on record as assigned has always had its message.
    if (!begun || journal.historyOf(agentId).messages.length === 0) receive(journal, agentId, 'parent', message);
    const { outcome, ...work } = await handOver(
      this.#stage,
      this.#crew,
      { agent, above, callId, maxSteps: definition.maxTurns ?? parent.maxSteps, needsSeat: !escalation },
      { since: Number.parseInt(call?.key ?? '0'), earlier: earlier?.status === 'interrupted' ? undefined : earlier },
    );
    if (!escalation) this.#noteReport(parentId, work.empty, isRetry);
    return { ...outcome, ...work, agentId, facts: journal.viewOf(agentId).outcome?.facts ?? [] };
  }

  /** After a crash the call is made again, and goes on with the subagent that it had started. */
  #begunBy(call: ToolItem | undefined): AgentCreated | undefined {
    return call?.childId === undefined ? undefined : this.#stage.journal.agents.get(call.childId);
  }

  #noteReport(parentId: string, empty: boolean, isRetry: boolean): void {
    if (empty && isRetry) this.#stage.budget.halt({ code: 'emptyReports' });
    else if (empty) this.#gotNothing.add(parentId);
    else if (isRetry) this.#gotNothing.delete(parentId);
  }

  /** Never a workspace's file of the same name, which could give it more than its caller has. */
  async #builtin({ agent: parent }: Worker, { agent: name = '' }: Assignment): Promise<AgentCreated> {
    const definition = await builtinAgent(name);
    return createAgent(this.#stage, { ...definition, browser: parent.definition.browser }, { parent });
  }

  #requireRoom(): void {
    const { options, settings } = this.#stage.plan;
    const { subagentsPerTurn } = settings.limits;
    if (options.subagents === false)
      throw new ToolError('The user has turned subagents off.', 'Do the work yourself.', 'refused');
    if (this.#started >= subagentsPerTurn) {
      throw new ToolError(
        `This turn has used its ${subagentsPerTurn} subagents.`,
        'Do the rest yourself, or report what is left.',
        'refused',
      );
    }
  }

  #matches(asker: AgentCreated, query: string): string {
    const lineOf = (agent: Listed): string =>
      lineFor(agent) + (agent.notFor ? ` Not for: ${agent.notFor.slice(0, 200)}` : '');
    return search(listedFor(this.#stage, asker), query).map(lineOf).join('\n') || 'No agent matches. Try other words.';
  }

  #subagent({ agent: parent }: Worker, callId: string, { agent: name = '', continueId }: Assignment): AgentCreated {
    let agent = continueId === undefined ? undefined : this.#finished(parent, continueId);
    if (!agent) {
      const definition = findAgent(delegatesAmong(agentsIn(this.#stage), parent.definition.delegates), name);
      if (!definition) {
        const listed = listedFor(this.#stage, parent).filter(({ hidden }) => !hidden);
        const names = new Set([...search(listed, name), ...listed.slice(0, 20)].map((each) => each.name));
        throw new ToolError(
          `There is no agent named "${name}" that you may use.`,
          `Set agent to one of: ${[...names].join(', ')}.`,
          'invalid',
        );
      }
      requireUsable(definition, this.#stage.run.workspace);
      agent = createAgent(this.#stage, definition, { parent, callId });
    }
    this.#started++;
    return agent;
  }

  #finished(parent: AgentCreated, agentId: string): AgentCreated {
    const agent = this.#stage.journal.agents.get(agentId);
    if (agent?.parentId !== parent.agentId) {
      throw new ToolError(
        `You have no subagent with the id ${agentId}.`,
        'Leave id out to start a new one.',
        'invalid',
      );
    }
    if (this.#crew.isAtWork(agentId))
      throw new ToolError(`${agentId} is still at work.`, 'Wait for its report.', 'invalid');
    return agent;
  }
}
