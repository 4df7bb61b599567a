import type { AgentCreated, ModelStamp } from '../../shared/events.ts';
import type { ImageRef } from '../../shared/messages.ts';
import { entryFor } from '../../shared/model-settings.ts';
import { type Problem, ProblemError, problemOf } from '../../shared/problems.ts';
import { PASSING } from '../models/passing.ts';
import type { CallWatcher } from '../models/provider.ts';
import { modelFor } from '../models/roles.ts';
import { hasImages } from '../models/sendable.ts';
import type { ModelReply, ModelRequest, StreamWatcher } from '../models/wire.ts';
import { needsImages } from './agent-request.ts';
import type { Stage } from './stage.ts';

export type Asked = Omit<ModelRequest, 'model' | 'imageUrl'>;
export type Question = Pick<ModelRequest, 'system' | 'messages'>;
export type Answer = ModelReply & { stamp: ModelStamp };

/** Which model speaks for an agent: its own or the fallback, with images or with words for them. */
export class Voice {
  /** Of its latest step, whether or not that was answered. */
  stamp?: ModelStamp;
  readonly #stage: Stage;
  readonly #agent: AgentCreated;
  readonly #signal: AbortSignal;
  readonly #triedToDescribe = new Set<string>();
  readonly #isIncidental: boolean;

  /** An incidental request is tried once, and its failure is neither shown nor held against the model. */
  constructor(stage: Stage, agent: AgentCreated, signal: AbortSignal, { isIncidental = false } = {}) {
    this.#isIncidental = isIncidental;
    this.#stage = stage;
    this.#agent = agent;
    this.#signal = signal;
  }

  get ownModel(): string {
    return modelFor(this.#stage.plan.settings, this.#agent.definition.model);
  }

  async contextTokens(): Promise<number | undefined> {
    const { models, settings } = this.#stage.plan;
    const model = this.#standInFor(this.ownModel, needsImages(this.#agent.definition));
    return settings.limits.contextTokens ?? (await models.factsOf(model, this.#signal)).contextTokens;
  }

  /** The agent's next step. */
  async step(asked: Asked, delta: StreamWatcher['delta']): Promise<Answer> {
    const { journal, plan } = this.#stage;
    const { agentId, definition } = this.#agent;
    const showsImages = asked.messages.some(hasImages);
    for (;;) {
      const model = this.#standInFor(this.ownModel, needsImages(definition));
      this.stamp = this.#stampFor(model, asked);
      const isBlind = showsImages && !(await plan.models.takesImages(model, this.#signal));
      if (isBlind && needsImages(definition)) throw new ProblemError('modelTakesNoImages', { model });
      if (isBlind) {
        this.stamp.blind = true;
        await (
          await import('./describing.ts')
        ).describeImages(this.#stage, this, agentId, this.#triedToDescribe, this.#signal);
      }
      const descriptions = isBlind ? journal.historyOf(agentId).descriptions : undefined;
      const fallback = this.#fallbackFor(model, needsImages(definition));
      try {
        return {
          ...(await this.#call({ ...asked, descriptions }, model, { delta, hasFallback: Boolean(fallback) })),
          stamp: this.stamp,
        };
      } catch (error) {
        this.#signal.throwIfAborted();
        const problem = problemOf(error);
        if (problem.code === 'requestRejected' && showsImages && !isBlind) this.#noteRefusal(model, problem);
        else if (!this.#fallBack(model, fallback, problem)) throw error;
      }
    }
  }

  /** A request outside its history, to the model of `role` if the settings give that role one. */
  async ask(question: Question, role?: string): Promise<Answer> {
    const { settings } = this.#stage.plan;
    const wanted =
      role === undefined || (role === 'fast' && !settings.models.fast) ? this.ownModel : modelFor(settings, role);
    const asked = { ...question, tools: [] };
    const mustSee = question.messages.some(hasImages);
    for (;;) {
      const model = this.#standInFor(wanted, mustSee);
      const fallback = this.#fallbackFor(model, mustSee);
      try {
        return {
          ...(await this.#call(asked, model, { delta: () => {}, hasFallback: Boolean(fallback) })),
          stamp: this.#stampFor(model, asked),
        };
      } catch (error) {
        this.#signal.throwIfAborted();
        if (!this.#fallBack(model, fallback, problemOf(error))) throw error;
      }
    }
  }

  /** As `ask`, on record and at the agent's cost. `describes` is the id of the image that the answer stands for. */
  async consult(request: Question, role?: string, describes?: string): Promise<string> {
    const { message, usage, cost, stamp } = await this.ask(request, role);
    const { agentId } = this.#agent;
    const answer = message.text;
    this.#stage.journal.record({ type: 'model.consulted', agentId, ...stamp, usage, cost, request, answer, describes });
    return answer;
  }

  #standInFor(model: string, mustSee: boolean): string {
    return (this.#stage.plan.models.failing.has(model) && this.#fallbackFor(model, mustSee)) || model;
  }

  /** Work that cannot do without images goes only to a fallback that is known to take them. */
  #fallbackFor(model: string, mustSee: boolean): string | undefined {
    const { fallback, images } = this.#stage.plan.settings.models;
    if (!fallback || fallback === model || this.#isIncidental) return undefined;
    return !mustSee || entryFor(images, fallback) ? fallback : undefined;
  }

  /** For the rest of the turn, and for every agent. Money and keys are for the user to mend. */
  #fallBack(from: string, to: string | undefined, problem: Problem): boolean {
    const { plan, journal } = this.#stage;
    if (!to || !PASSING.includes(problem.code)) return false;
    plan.models.failing.add(from);
    journal.record({ type: 'model.switched', agentId: this.#agent.agentId, from, to, problem });
    return true;
  }

  /** An image stays in the history, so otherwise one would fail every later request of the chat. */
  #noteRefusal(model: string, { params }: Problem): void {
    const { agentId, definition } = this.#agent;
    if (needsImages(definition)) throw new ProblemError('noVisionModel', { ...params, model });
    this.#stage.plan.models.refusingImages.add(model);
    const problem: Problem = { code: 'imagesRefused', params: { model } };
    this.#stage.journal.record({ type: 'model.retrying', agentId, attempt: 1, waitMs: 0, problem });
  }

  #stampFor(model: string, { tools }: Asked): ModelStamp {
    const { plan, run } = this.#stage;
    const setup = model === this.ownModel ? undefined : plan.models.setupFor(model, tools);
    return { model, setup: setup && run.services.store.saveSetup(setup) };
  }

  async #call(asked: Asked, model: string, watcher: Pick<CallWatcher, 'delta' | 'hasFallback'>): Promise<ModelReply> {
    const { run, journal, plan, budget } = this.#stage;
    const { agentId, definition } = this.#agent;
    const imageUrl = ({ id, mediaType }: ImageRef): string =>
      `data:${mediaType};base64,${Buffer.from(run.services.store.readImage(id)?.bytes ?? []).toString('base64')}`;
    await budget.require(this.#signal);
    return plan.models.call(
      // Options that suit one model make another refuse the request.
      { ...asked, imageUrl, model, options: model === this.ownModel ? definition.modelOptions : undefined },
      {
        ...watcher,
        signal: this.#signal,
        retrying: (attempt, waitMs, problem) => {
          if (this.#isIncidental) throw new ProblemError(problem.code, problem.params);
          journal.record({ type: 'model.retrying', agentId, attempt, waitMs, problem });
        },
      },
    );
  }
}
