import type { AgentDefinition } from '../../shared/agent.ts';
import type { RunSummary } from '../../shared/engine-api.ts';
import type { AgentCreated, AnyEvent, EventBody, LiveBody, Outcome, RunEvent } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { type AgentView, EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import { isUndoEvent, withoutUndone } from '../../shared/undo.ts';
import type { Secrets } from '../harness/secrets.ts';
import { History } from '../loop/history.ts';
import type { Store } from '../store/store.ts';
import { looseEnds } from './loose-ends.ts';

export interface JournalServices {
  store: Store;
  secrets: Secrets;
  emit: (event: AnyEvent) => void;
}

/** The only writer of a run's events. All that a turn knows of the run is folded from them here. */
export class Journal {
  /** Called when an event could not be stored. */
  onFailure?: () => void;
  readonly agents = new Map<string, AgentCreated>();
  readonly generated: AgentDefinition[] = [];
  readonly #runId: string;
  readonly #services: JournalServices;
  readonly #histories = new Map<string, History>();
  #view: RunView;
  #failure?: { error: unknown };
  #keptOpen = false;
  #held?: RunEvent[];

  constructor(runId: string, services: JournalServices) {
    this.#runId = runId;
    this.#services = services;
    const events = withoutUndone(services.store.readEvents(runId));
    for (const event of events) this.#learn(event);
    this.#view = foldRun(EMPTY_RUN, events);
  }

  get view(): RunView {
    return this.#view;
  }

  viewOf(agentId: string): AgentView {
    const agent = this.#view.agents[agentId];
    if (!agent) throw new Error(`There is no agent ${agentId}.`);
    return agent;
  }

  historyOf(agentId: string): History {
    const history = this.#histories.get(agentId) ?? new History();
    this.#histories.set(agentId, history);
    return history;
  }

  /** Nearest first. */
  ancestorsOf(agentId: string): string[] {
    const parentId = this.agents.get(agentId)?.parentId;
    return parentId ? [parentId, ...this.ancestorsOf(parentId)] : [];
  }

  /** For events in a transaction: nobody may hear of them until it is committed. */
  holdNews(): void {
    this.#held = [];
  }

  releaseNews(): void {
    for (const event of this.#held ?? []) this.#services.emit(event);
    this.#held = undefined;
  }

  /** From now on only work that got done is recorded, and none of the endings that stopping brings. */
  keepOpen(): void {
    this.#keptOpen = true;
  }

  /** Throws if an event could not be stored. From then on none is, so that the record has no hole in it. */
  requireSound(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Stores the event, then tells everyone. If storing fails this throws, and the event did not happen. */
  record(body: EventBody): void {
    const { store, secrets } = this.#services;
    this.requireSound();
    if (this.#keptOpen && !isUndoEvent(body) && !(body.type === 'tool.ended' && !body.result.failure)) return;
    const raw = JSON.stringify(body);
    const json = secrets.redact(raw);
    const clean: EventBody = json === raw ? body : JSON.parse(json);
    const event: RunEvent = { ...clean, runId: this.#runId, seq: this.#view.lastSeq + 1, at: Date.now() };
    const view = foldRun(this.#view, [event]);
    const status = statusOf(view);
    try {
      if (!status || status === statusOf(this.#view)) store.append(event, json);
      else store.appendWithStatus(event, json, status);
    } catch (error) {
      this.#failure = { error };
      this.onFailure?.();
      throw error;
    }
    this.#learn(event);
    this.#view = view;
    if (this.#held) this.#held.push(event);
    else this.#services.emit(event);
  }

  show(body: LiveBody): void {
    const event = { ...body, runId: this.#runId };
    this.#view = foldRun(this.#view, [event]);
    this.#services.emit(event);
  }

  /** Ends a turn whose own ending failed, most likely because the disk is full. Watchers are told even then. */
  endUnrecorded(outcome: Outcome): void {
    try {
      const open = looseEnds(this.#view).filter(({ type }) => type !== 'turn.ended');
      for (const event of [...open, { type: 'turn.ended' as const, ...outcome }]) this.record(event);
    } catch {
      this.show({ type: 'turn.lost', ...outcome });
    }
  }

  /** What is streaming at this moment, for someone who starts watching now. */
  liveEvents(): LiveBody[] {
    return Object.values(this.#view.agents).flatMap(({ id: agentId, draft, items }): LiveBody[] => [
      ...(['reasoning', 'text'] as const)
        .filter((part) => draft[part])
        .map((part) => ({ type: 'model.delta' as const, agentId, part, text: draft[part] })),
      ...items.flatMap((item) =>
        item.kind === 'tool' && item.progress
          ? [{ type: 'tool.progress' as const, agentId, callId: item.call.id, output: item.progress }]
          : [],
      ),
    ]);
  }

  #learn(event: EventBody): void {
    if ('agentId' in event && typeof event.agentId === 'string') this.historyOf(event.agentId).add(event);
    if (event.type === 'agent.generated') this.generated.push(event.definition);
    if (event.type === 'agent.created') this.agents.set(event.agentId, event);
    const unfitted = event.type === 'agent.fitted' && this.agents.get(event.agentId);
    if (unfitted) this.agents.set(event.agentId, { ...unfitted, ...event.fitted });
  }
}

function statusOf({ working, requests, outcome }: RunView): RunSummary['status'] | undefined {
  if (!working) return outcome?.status;
  return requests.length > 0 ? 'waiting' : 'working';
}
