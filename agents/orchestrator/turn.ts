import { randomUUID } from 'node:crypto';
import { type AgentCreated, type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import type { UserMessage } from '../../shared/messages.ts';
import { ProblemError, problemOf } from '../../shared/problems.ts';
import type { Autonomy } from '../../shared/settings.ts';
import { recapCycles } from '../background/recap.ts';
import { LivePages } from '../browser/live-pages.ts';
import { TurnCheckpoints } from '../checkpoints/turn-checkpoints.ts';
import { invoked } from '../knowledge/invocation.ts';
import { ableAlone } from '../profiles/single-agent.ts';
import { prompt } from '../prompts.ts';
import type { ReadyTeam } from '../teams/load.ts';
import { beginTeam, jobIn, takeUpTeam, teamOfTurn, type TeamTarget } from '../teams/run/opening.ts';
import { Budget } from './budget.ts';
import { Crew } from './crew.ts';
import { mentionedIn } from './delegates.ts';
import type { PreparedDraft } from './drafts.ts';
import { evidenceOf } from './evidence.ts';
import { applyResult, holdResult, withOwnCopy } from './held.ts';
import { Journal } from './journal.ts';
import { lineFor } from './listing.ts';
import { closeCalls, looseEnds } from './loose-ends.ts';
import { deliverMail, receive, tell } from './mail.ts';
import { workAndName } from './naming.ts';
import { Owners } from './owners.ts';
import type { Plan } from './plan.ts';
import { applyProposal, type ProposalRef } from './proposals.ts';
import { createAgent, fittedRoot, listedFor, rootDefinition } from './roster.ts';
import type { Run } from './run.ts';
import type { Stage } from './stage.ts';

/** What a turn is for. With none of these, the agents go on from where they were. */
export interface Purpose {
  draft?: PreparedDraft;
  proposal?: ProposalRef;
  /** The team that answers `draft`. */
  newTeam?: ReadyTeam;
  /** A team of an earlier turn, to go on with. */
  oldTeam?: TeamTarget;
  /** To merge what the run holds in its copy into the workspace. */
  applyHeld?: true;
}

/** A message and all the work that answers it. The run must be claimed for this process while it lasts. */
export class ActiveTurn {
  readonly journal: Journal;
  readonly #stage: Stage;
  readonly #crew: Crew;
  readonly #controller = new AbortController();
  #suspended = false;

  constructor(run: Run, plan: Plan) {
    const journal = new Journal(run.id, run.services);
    const budget = new Budget({ run, journal, plan }, this.#controller.signal);
    const base = { run, plan, journal, budget, owners: new Owners(journal), stop: () => this.stop() };
    this.journal = journal;
    this.#stage = { ...base, checkpoints: new TurnCheckpoints(base) };
    this.#crew = new Crew(this.#stage);
    // Nothing more may happen once it cannot be put on record.
    journal.onFailure = () => this.#controller.abort();
  }

  /** Whether a message queued now will still be read in this turn. */
  get isListening(): boolean {
    return this.#crew.isAtWork(ROOT_AGENT) && !this.#controller.signal.aborted;
  }

  /** Records the start of the turn with its message, all or nothing. If this throws, the turn has not begun. */
  open({ draft, proposal, newTeam, oldTeam, applyHeld }: Purpose): void {
    const { run, journal, plan } = this.#stage;
    const { working, outcome } = journal.view;
    const resuming =
      !draft &&
      !proposal &&
      !applyHeld &&
      oldTeam?.from === undefined &&
      (working || outcome?.status === 'interrupted');
    for (const event of looseEnds(journal.view, resuming)) journal.record(event);
    if (!journal.agents.has(ROOT_AGENT)) createAgent(this.#stage, ableAlone(plan, rootDefinition(plan, run.workspace)));
    journal.record({ type: 'turn.started', autonomy: plan.settings.autonomy, options: plan.options });
    if (oldTeam) {
      // The call that first started it is no longer waited on.
      for (const event of closeCalls(journal.viewOf(ROOT_AGENT))) journal.record(event);
      return takeUpTeam(journal, oldTeam);
    }
    if (proposal || applyHeld || resuming) return;

    if (draft && plan.options.task?.cycle?.since) recapCycles(journal);
    if (draft) receive(journal, ROOT_AGENT, 'user', this.#messageFor(ROOT_AGENT, draft));
    else if (!this.#openTeam() && !deliverMail(journal, ROOT_AGENT) && !this.#awaitsReply())
      tell(journal, ROOT_AGENT, prompt('prompts/resume'));
    // A task's team waits for its check.
    if (draft && newTeam && !plan.options.task)
      beginTeam(journal, newTeam, jobIn(this.#withCommand(draft), plan.options), { agentId: ROOT_AGENT });
  }

  /** Never rejects. */
  async play(purpose: Purpose): Promise<Outcome> {
    const { journal, checkpoints } = this.#stage;
    try {
      checkpoints.begin();
      const outcome = await this.#perform(purpose);
      await this.#recordPages();
      const held = this.#suspended ? 0 : await holdResult(this.#stage);
      const changed = await checkpoints.end();
      if (this.#suspended) return { status: 'interrupted', text: '' };
      journal.requireSound();
      journal.record({
        type: 'turn.ended',
        ...outcome,
        checked: changed.length + held > 0 ? evidenceOf(journal.view) : undefined,
      });
      await this.#remember(journal.view.outcome ?? outcome, changed);
      return journal.view.outcome ?? outcome;
    } catch (error) {
      this.#controller.abort();
      await checkpoints.end();
      const outcome: Outcome = { status: 'failed', text: '', problem: problemOf(error) };
      journal.endUnrecorded(outcome);
      return outcome;
    }
  }

  queue(agentId: string, draft: PreparedDraft): void {
    if (!this.#crew.isAtWork(agentId)) throw new ProblemError('agentIdle', { agent: agentId });
    this.journal.record({
      type: 'message.queued',
      agentId,
      messageId: randomUUID(),
      message: this.#messageFor(agentId, draft),
    });
  }

  setAutonomy(autonomy: Autonomy): void {
    this.journal.record({ type: 'autonomy.changed', autonomy });
    this.#stage.run.requests.reconsider();
  }

  async pauseTeam(teamId: string, paused: boolean): Promise<void> {
    (await this.#crew.conductor()).pause(teamId, paused);
  }

  stop(agentId = ROOT_AGENT): void {
    if (agentId === ROOT_AGENT) this.#controller.abort();
    else this.#crew.stop(agentId);
  }

  /** Ends the work but leaves it open on record, with its requests, so that it can be resumed. */
  suspend(): void {
    if (this.#controller.signal.aborted) return;
    this.#suspended = true;
    this.journal.keepOpen();
    this.#controller.abort();
  }

  #perform({ proposal, applyHeld }: Purpose): Promise<Outcome> {
    if (applyHeld) return applyResult(this.#stage);
    return proposal ? applyProposal(this.#stage, proposal, this.#controller.signal) : this.#work();
  }

  #work(): Promise<Outcome> {
    const { settings, options } = this.#stage.plan;
    const agent = this.#root();
    const maxSteps = options.maxSteps ?? agent.definition.maxTurns ?? settings.limits.steps;
    const { task } = options;
    return this.#crew.employ({
      agent,
      maxSteps,
      fit: (signal) => fittedRoot(this.#stage, agent, signal),
      perform: async (worker) => {
        if (task) return (await import('../background/duty.ts')).carryOut(task, this.#stage, this.#crew, worker);
        await withOwnCopy(this.#stage, (copy) => copy.open(worker.signal));
        const teamId = this.#openTeam();
        if (teamId === undefined) return workAndName(this.#stage, worker);
        return (await import('../teams/run/lead.ts')).leadTeam(await this.#crew.conductor(), teamId, worker);
      },
      check: options.check,
      above: this.#controller.signal,
      needsSeat: false,
    });
  }

  /** The id of the team that has yet to answer this turn. */
  #openTeam(): string | undefined {
    const team = teamOfTurn(this.journal.view);
    return team && (team.status !== 'passed' || team.seq > (this.journal.view.turn?.seq ?? 0)) ? team.id : undefined;
  }

  /** With the text of the skill or command that it begins with. */
  #withCommand(draft: PreparedDraft): PreparedDraft {
    const command = invoked(this.#stage.plan.knowledge, draft.text);
    return command ? { ...draft, attached: [command, draft.attached].filter(Boolean).join('\n') } : draft;
  }

  /** What the user typed, with what it means for delegating. */
  #messageFor(agentId: string, typed: PreparedDraft): UserMessage {
    const draft = this.#withCommand(typed);
    const { run, plan, journal } = this.#stage;
    const agent = journal.agents.get(agentId);
    const named = agent ? mentionedIn(draft.text, listedFor(this.#stage, agent)) : [];
    const note =
      plan.options.subagents === false
        ? prompt('prompts/no-subagents')
        : named.length > 0 && prompt('prompts/mentioned', { agents: named.map((each) => lineFor(each)).join('\n') });
    return run.toMessage(
      note && agent?.tools.includes('task')
        ? { ...draft, attached: [draft.attached, note].filter(Boolean).join('\n') }
        : draft,
    );
  }

  async #remember(outcome: Outcome, changed: string[]): Promise<void> {
    const { plan, run } = this.#stage;
    try {
      if (!plan.settings.memory.enabled || run.services.store.getRun(run.id).kind === 'trial') return;
      (await import('../memory/episode.ts')).recordEpisode(this.#stage, outcome, changed);
    } catch {
      // The turn has ended and is on record, which a note that could not be kept must not undo.
    }
  }

  async #recordPages(): Promise<void> {
    const { run, journal } = this.#stage;
    const pages = this.#suspended ? undefined : run.resources.peek(LivePages);
    const stills = await pages?.takeStills((picture) => run.services.store.saveImage(run.id, picture));
    for (const event of stills ?? []) journal.record(event);
  }

  #awaitsReply(): boolean {
    const last = this.journal
      .viewOf(ROOT_AGENT)
      .items.findLast(({ kind }) => !['ending', 'changed', 'description', 'fallback'].includes(kind));
    return last?.kind === 'message' && last.sender === 'user';
  }

  #root(): AgentCreated {
    const agent = this.journal.agents.get(ROOT_AGENT);
    if (!agent) throw new Error('The turn has not been opened.');
    return agent;
  }
}
