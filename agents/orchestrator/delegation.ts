import type { AgentCreated, Outcome } from '../../shared/events.ts';
import type { ToolItem } from '../../shared/run-view.ts';
import { mergeCopy, openCopy } from '../checkpoints/copies.ts';
import { builtinAgent, findAgent } from '../definitions/agents.ts';
import { type Assignment, type Report, ToolError } from '../harness/tool.ts';
import { backgroundFor } from './briefing.ts';
import type { Crew } from './crew.ts';
import { openCalls } from './loose-ends.ts';
import { receive } from './mail.ts';
import { createAgent, delegatesIn, requireUsable } from './roster.ts';
import type { Stage } from './stage.ts';
import type { Worker } from './worker.ts';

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
    const parentId = parent.agent.agentId;
    const isRetry = this.#gotNothing.has(parentId);
    const call = openCalls(journal.viewOf(parentId)).findLast((item) => item.call.id === callId);
    const begun = assignment.escalation ? undefined : this.#begunBy(call);
    const agent =
      begun ??
      (assignment.escalation ? await this.#builtin(parent, assignment) : this.#subagent(parent, callId, assignment));
    const { agentId, definition } = agent;
    const copy =
      definition.isolation && agent.copy ? { agentId, from: parent.caller.workspace, path: agent.copy } : undefined;
    owners.requireNoWait(agent);

    const earlier = begun && journal.viewOf(agentId).outcome;
    const attached = assignment.escalation ? undefined : backgroundFor(definition, journal.view);
    const message = { role: 'user' as const, text: assignment.prompt, images: assignment.images, attached };
    // Before it is assigned, so that one that is on record as assigned has always had its message.
    if (!begun || journal.historyOf(agentId).messages.length === 0) receive(journal, agentId, 'parent', message);
    const outcome =
      earlier && earlier.status !== 'interrupted'
        ? earlier
        : await this.#crew.employ({
            agent,
            above,
            callId,
            maxSteps: definition.maxTurns ?? parent.maxSteps,
            needsSeat: !assignment.escalation,

            prepare: copy && ((signal) => openCopy(this.#stage, copy, signal)),
          });

    const wordless =
      outcome.problem?.code === 'replyEmpty' || (outcome.status === 'done' && !/[\p{L}\p{N}]/u.test(outcome.text));
    const merge = copy && (outcome.status === 'done' || wordless) ? await mergeCopy(this.#stage, copy) : undefined;
    // What is still in a copy has changed nothing that the parent can see.
    const changedFiles = copy
      ? (merge?.changed ?? [])
      : await this.#changedUnder(agentId, Number.parseInt(call?.key ?? '0'));
    const conflicts = merge?.conflicts ?? [];
    const empty = wordless && changedFiles.length === 0 && conflicts.length === 0;
    if (!assignment.escalation) this.#noteReport(parentId, empty, isRetry);
    const ending: Outcome = wordless && !empty ? { status: 'done', text: '' } : outcome;
    return { ...ending, agentId, changedFiles, conflicts, empty, facts: journal.viewOf(agentId).outcome?.facts ?? [] };
  }

  /** After a crash the call is made again, and goes on with the subagent that it had started. */
  #begunBy(call: ToolItem | undefined): AgentCreated | undefined {
    return call?.childId === undefined ? undefined : this.#stage.journal.agents.get(call.childId);
  }

  #changedUnder(agentId: string, seq: number): Promise<string[]> {
    const { journal, checkpoints } = this.#stage;
    const family = [...journal.agents.keys()].filter(
      (id) => id === agentId || journal.ancestorsOf(id).includes(agentId),
    );
    return checkpoints.changedBy(family, seq);
  }

  #noteReport(parentId: string, empty: boolean, isRetry: boolean): void {
    if (empty && isRetry) this.#stage.budget.halt({ code: 'emptyReports' });
    else if (empty) this.#gotNothing.add(parentId);
    else if (isRetry) this.#gotNothing.delete(parentId);
  }

  /** Never a workspace's file of the same name, which could give it more than its caller has. */
  async #builtin({ agent: parent }: Worker, { agent: name = '' }: Assignment): Promise<AgentCreated> {
    const definition = await builtinAgent(name);
    return createAgent(this.#stage, { ...definition, browser: parent.definition.browser }, parent);
  }

  #subagent({ agent: parent }: Worker, callId: string, { agent: name = '', continueId }: Assignment): AgentCreated {
    const { plan, run } = this.#stage;
    const { subagentsPerTurn } = plan.settings.limits;
    if (plan.options.subagents === false)
      throw new ToolError('The user has turned subagents off.', 'Do the work yourself.', 'refused');
    if (this.#started >= subagentsPerTurn) {
      throw new ToolError(
        `This turn has used its ${subagentsPerTurn} subagents.`,
        'Do the rest yourself, or report what is left.',
        'refused',
      );
    }
    let agent = continueId === undefined ? undefined : this.#finished(parent, continueId);
    if (!agent) {
      const delegates = delegatesIn(plan);
      const definition = findAgent(delegates, name);
      if (!definition) {
        const advice = `Set agent to one of: ${delegates.map((delegate) => delegate.name).join(', ')}.`;
        throw new ToolError(`There is no agent named "${name}".`, advice, 'invalid');
      }
      requireUsable(definition, run.workspace);
      agent = createAgent(this.#stage, definition, parent, callId);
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
