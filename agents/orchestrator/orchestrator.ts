import { rm } from 'node:fs/promises';
import type { Draft, RunSummary, Turn, TurnOptions } from '../../shared/engine-api.ts';
import { type AnyEvent, type LiveBody, type Outcome, ROOT_AGENT } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { ProblemError } from '../../shared/problems.ts';
import type { Answer } from '../../shared/requests.ts';
import { EMPTY_RUN } from '../../shared/run-view.ts';
import { withoutUndone } from '../../shared/undo.ts';
import { forgetRun } from '../checkpoints/undo.ts';
import { workspaceFolder } from '../definitions/home.ts';
import type { KeySources } from '../models/endpoint.ts';
import { prepareDraft, type PreparedDraft, titleOf } from './drafts.ts';
import { Journal } from './journal.ts';
import { looseEnds } from './loose-ends.ts';
import { type Plan, planTurn } from './plan.ts';
import { rootDefinition } from './roster.ts';
import { Run, type Services } from './run.ts';
import { ActiveTurn } from './turn.ts';

/** The runs that this process has worked on, and the turns under way in them. */
export class Orchestrator {
  readonly #services: Services & KeySources;
  readonly #runs = new Map<string, Run>();
  readonly #turns = new Map<string, { turn: ActiveTurn; ended: Promise<Outcome> }>();
  readonly #chores = new Map<string, Promise<void>>();
  #closed = false;

  constructor(services: Services & KeySources) {
    this.#services = services;
  }

  async start(folder: string, draft: Draft, options: TurnOptions = {}): Promise<Turn> {
    const workspace = workspaceFolder(folder);
    const prepared = await prepareDraft(draft, workspace);
    const plan = await planTurn(this.#services, workspace, options);
    // Checked here too, so that a wrong name leaves no empty run behind.
    rootDefinition(plan, workspace);
    const { store, secrets } = this.#services;
    return this.#begin(store.createRun(workspace, titleOf(secrets.redact(draft.text))), plan, prepared);
  }

  /** With no `draft`, goes on from where the run was. */
  async send(runId: string, draft: Draft | undefined, options: TurnOptions = {}): Promise<Turn> {
    const workspace = workspaceFolder(this.#services.store.getRun(runId).workspace);
    const prepared = draft && (await prepareDraft(draft, workspace));
    let plan: Plan | undefined;
    // Each wait gives a turn the chance to start or end, so the state is looked at again after it.
    for (;;) {
      const active = this.#turns.get(runId);
      if (active?.turn.isListening) {
        if (prepared) active.turn.queue(ROOT_AGENT, prepared);
        return { runId, ended: active.ended };
      }
      if (active) await active.ended;
      else if (this.#chores.has(runId)) await this.#chores.get(runId);
      else if (plan) return this.#begin(runId, plan, prepared);
      else plan = await planTurn(this.#services, workspace, options);
    }
  }

  async steer(runId: string, agentId: string, draft: Draft): Promise<void> {
    const prepared = await prepareDraft(draft, this.#services.store.getRun(runId).workspace);
    const active = this.#turns.get(runId);
    if (!active) throw new ProblemError('agentIdle', { agent: agentId });
    active.turn.queue(agentId, prepared);
  }

  stop(runId: string, agentId?: string): void {
    this.#turns.get(runId)?.turn.stop(agentId);
  }

  stopProcess(runId: string, processId: number): void {
    this.#runs.get(runId)?.shells.stopProcess(processId);
  }

  answer(runId: string, requestId: string, answer: Answer): void {
    this.#runs.get(runId)?.requests.answer(requestId, answer);
  }

  read(runId: string): { summary: RunSummary; events: AnyEvent[] } {
    const { store } = this.#services;
    const summary = store.getRun(runId);
    const stored = withoutUndone(store.readEvents(runId));
    const last = stored.at(-1);
    // Only shown. The next turn records these same events under these same numbers.
    const closing =
      summary.status === 'interrupted' && last
        ? looseEnds(foldRun(EMPTY_RUN, stored)).map((body, index) => ({
            ...body,
            runId,
            seq: last.seq + index + 1,
            at: last.at,
          }))
        : [];
    const live: LiveBody[] = [
      ...(this.#turns.get(runId)?.turn.journal.liveEvents() ?? []),
      { type: 'processes.changed', processes: this.#runs.get(runId)?.shells.processes ?? [] },
    ];
    return { summary, events: [...stored, ...closing, ...live.map((body) => ({ ...body, runId }))] };
  }

  /** Works on a run that has no turn under way, and keeps one from starting meanwhile. What a crash left open is closed first. */
  async whileIdle<T>(runId: string, work: (run: Run, journal: Journal) => Promise<T>): Promise<T> {
    const { store } = this.#services;
    while (this.#chores.has(runId)) await this.#chores.get(runId);
    if (this.#turns.has(runId)) throw new ProblemError('runAtWork');
    store.claimRun(runId);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#chores.set(runId, promise);
    try {
      const journal = new Journal(runId, this.#services);
      for (const event of looseEnds(journal.view)) journal.record(event);
      return await work(this.run(runId), journal);
    } finally {
      this.#chores.delete(runId);
      resolve();
      store.releaseRun(runId);
    }
  }

  async delete(runId: string): Promise<void> {
    const run = this.run(runId);
    await this.#release(run);
    this.#services.store.claimRun(runId);
    this.#services.store.deleteRun(runId);
    await forgetRun(run);
    await rm(run.scratch, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([...this.#runs.values()].map((run) => this.#release(run)));
  }

  #begin(runId: string, plan: Plan, draft?: PreparedDraft): Turn {
    if (this.#closed) throw new Error('Cadre is closing.');
    const { store } = this.#services;
    const run = this.run(runId);
    store.claimRun(runId);
    const turn = new ActiveTurn(run, plan);
    const { promise: ended, resolve } = Promise.withResolvers<Outcome>();
    // Listed before its first event, which a listener may answer with a stop.
    this.#turns.set(runId, { turn, ended });
    void turn.play(draft).then((outcome) => {
      this.#turns.delete(runId);
      run.shells.rest();
      try {
        store.releaseRun(runId);
      } catch {
        // The claim lapses with this process.
      }
      resolve(outcome);
    });
    return { runId, ended };
  }

  run(runId: string): Run {
    const run = this.#runs.get(runId) ?? new Run(runId, this.#services.store.getRun(runId).workspace, this.#services);
    this.#runs.set(runId, run);
    return run;
  }

  async #release(run: Run): Promise<void> {
    this.stop(run.id);
    await this.#turns.get(run.id)?.ended;
    await this.#chores.get(run.id);
    this.#runs.delete(run.id);
    await run[Symbol.asyncDispose]();
  }
}
