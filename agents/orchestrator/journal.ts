import type { RunSummary } from '../../shared/engine-api.ts';
import type { AgentCreated, AnyEvent, EventBody, LiveBody, Outcome, RunEvent } from '../../shared/events.ts';
import { foldRun } from '../../shared/fold-run.ts';
import { EMPTY_RUN, type RunView } from '../../shared/run-view.ts';
import { withoutUndone } from '../../shared/undo.ts';
import type { Secrets } from '../harness/secrets.ts';
import { Histories } from '../loop/history.ts';
import type { Store } from '../store/store.ts';
import { looseEnds } from './loose-ends.ts';

export interface JournalServices {
  store: Store;
  secrets: Secrets;
  emit: (event: AnyEvent) => void;
}

/** The only writer of a run's events. All that a turn knows of the run is folded from them here. */
export class Journal {
  readonly histories = new Histories();
  readonly agents = new Map<string, AgentCreated>();
  readonly #runId: string;
  readonly #services: JournalServices;
  #view: RunView;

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

  /** Stores the event, then tells everyone. If storing fails this throws, and the event did not happen. */
  record(body: EventBody): void {
    const { store, secrets } = this.#services;
    const raw = JSON.stringify(body);
    const json = secrets.redact(raw);
    const clean: EventBody = json === raw ? body : JSON.parse(json);
    const event: RunEvent = { ...clean, runId: this.#runId, seq: this.#view.lastSeq + 1, at: Date.now() };
    store.append(event, json);

    const before = statusOf(this.#view);
    this.#learn(event);
    this.#view = foldRun(this.#view, [event]);
    const status = statusOf(this.#view);
    if (status && status !== before) store.setStatus(this.#runId, status, event.at);
    this.#services.emit(event);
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
    this.histories.add(event);
    if (event.type === 'agent.created') this.agents.set(event.agentId, event);
  }
}

function statusOf({ working, requests, outcome }: RunView): RunSummary['status'] | undefined {
  if (!working) return outcome?.status;
  return requests.length > 0 ? 'waiting' : 'working';
}
