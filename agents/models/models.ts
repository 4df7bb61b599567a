import { entryFor, splitModel } from '../../shared/model-settings.ts';
import type { ModelFacts, ProviderTrial } from '../../shared/models.ts';
import { ProblemError } from '../../shared/problems.ts';
import { EMBEDDED, PRESETS, quirksOf } from '../../shared/providers.ts';
import type { Settings } from '../../shared/settings.ts';
import { BYTES_A_TOKEN, estimateTokens } from '../loop/compaction.ts';
import type { Services } from '../orchestrator/run.ts';
import { type Endpoint, type KeySources, placeOf, resolveEndpoint } from './endpoint.ts';
import { knownFacts, LoadedContexts, mergeFacts, tuningFor } from './facts.ts';
import { costOf } from './prices.ts';
import { type CallWatcher, Provider } from './provider.ts';
import { RateLimiters } from './rate-limiter.ts';
import { sendable } from './sendable.ts';
import { type ModelReply, type ModelRequest, type Setup, targetOf, type ToolSpec } from './wire.ts';

export type ModelServices = KeySources & Pick<Services, 'home' | 'secrets' | 'resources'>;

/** An endpoint that is ready to be called, with its key kept from commands and the record. */
export async function openEndpoint(
  services: ModelServices,
  settings: Settings,
  trial: ProviderTrial,
): Promise<Endpoint> {
  const endpoint = await resolveEndpoint(services, settings, trial);
  if (endpoint.preset === EMBEDDED)
    return { ...endpoint, runner: new (await import('./embedded/runner.ts')).Runner(services, settings) };
  services.secrets.add(endpoint.key);
  return { ...endpoint, proxy: await services.systemProxy?.(endpoint.baseUrl) };
}

/** The models of one turn, by their names in the settings, and what the turn has found out about them. */
export class Models {
  /** Those that have kept failing, whose work the fallback does. */
  readonly failing = new Set<string>();
  readonly refusingImages = new Set<string>();
  readonly #services: ModelServices;
  readonly #settings: Settings;
  readonly #keys: Record<string, string | undefined>;
  readonly #providers = new Map<string | undefined, Promise<Provider>>();
  readonly #facts = new Map<string, ModelFacts>();

  /** `keys` are those, by model, that are being tried and have not been saved. */
  constructor(services: ModelServices, settings: Settings, keys: Record<string, string | undefined> = {}) {
    this.#services = services;
    this.#settings = settings;
    this.#keys = keys;
  }

  /** Throws what stands in the way of calling the model, with no request. */
  async providerOf(name: string): Promise<Provider> {
    const { provider } = this.#split(name);
    const opened = this.#providers.get(provider) ?? this.#open({ provider, key: entryFor(this.#keys, name) });
    this.#providers.set(provider, opened);
    return opened;
  }

  async call(request: ModelRequest, watcher: CallWatcher): Promise<ModelReply> {
    const { model: name } = request;
    const { model } = this.#split(name);
    const { options, price } = tuningFor(this.#settings, name);
    const provider = await this.providerOf(name);
    const { baseUrl, preset } = provider.endpoint;
    if (quirksOf(preset).cutsSilently) await this.#requireRoom(request, watcher.signal);
    if (
      quirksOf(preset).dropsTools &&
      request.tools.length > 0 &&
      (await this.factsOf(name, watcher.signal)).tools === false
    )
      throw new ProblemError('templateLacksTools', { model, baseUrl });
    const reply = await provider.call({ ...request, model, options: { ...options, ...request.options } }, watcher);
    return { ...reply, cost: reply.cost ?? (reply.usage && (await costOf(reply.usage, model, baseUrl, price))) };
  }

  /** By the price list, then a local server, then the settings; though nothing can enlarge a server's context. */
  async factsOf(name: string, signal: AbortSignal): Promise<ModelFacts> {
    const known = this.#facts.get(name);
    if (known) return known;
    const { model } = this.#split(name);
    const { endpoint } = await this.providerOf(name);
    const isServer = this.isOnServer(name);
    const patience = (): AbortSignal =>
      AbortSignal.any([signal, AbortSignal.timeout(this.#settings.limits.thinkingSeconds * 1000)]);
    const live = isServer ? await (await import('./servers.ts')).liveFacts(endpoint, model, patience()) : undefined;
    const { images, contextTokens, price } = tuningFor(this.#settings, name);
    const facts = mergeFacts(await knownFacts(model, endpoint), live ?? {}, { images, contextTokens, price });
    if (live?.contextTokens) {
      facts.contextTokens = Math.min(live.contextTokens, contextTokens ?? Infinity);
      this.#services.resources.get(LoadedContexts).note(endpoint, model, live.contextTokens);
    }
    // A model that its server has yet to load has no context to tell of.
    if (!signal.aborted && (!live || live.contextTokens)) this.#facts.set(name, facts);
    return facts;
  }

  /** What `factsOf` has found out in this turn. */
  learntOf(name: string): ModelFacts | undefined {
    return this.#facts.get(name);
  }

  /** Whether it is embedded or on a server of the user's own, whose context is whatever it was loaded with. */
  isOnServer(name: string): boolean {
    try {
      const { preset } = placeOf(this.#services.env, this.#settings, { provider: this.#split(name).provider });
      return preset !== undefined && !PRESETS[preset].keyVariables;
    } catch {
      return false;
    }
  }

  /** One of which nothing is known is given the chance. */
  async takesImages(name: string, signal: AbortSignal): Promise<boolean> {
    return !this.refusingImages.has(name) && (await this.factsOf(name, signal)).images !== false;
  }

  /** Nothing for a model that cannot be called, which its first request will say. */
  setupFor(name: string, tools: ToolSpec[]): Setup | undefined {
    try {
      const { model, provider } = this.#split(name);
      const place = placeOf(this.#services.env, this.#settings, { provider });
      const { options } = tuningFor(this.#settings, name);
      return { api: place.api, ...targetOf(place, model), tools, model: provider && model, options };
    } catch {
      return undefined;
    }
  }

  #split(name: string): ReturnType<typeof splitModel> {
    const { providers } = this.#settings;
    const split = splitModel(name, providers);
    if (split.provider && !Object.hasOwn(providers, split.provider))
      throw new ProblemError('providerNotChosen', { model: name, provider: split.provider });
    return split;
  }

  async #open(trial: ProviderTrial): Promise<Provider> {
    const endpoint = await openEndpoint(this.#services, this.#settings, trial);
    return new Provider(endpoint, this.#settings.limits, this.#services.resources.get(RateLimiters).of(endpoint));
  }

  async #requireRoom(request: ModelRequest, signal: AbortSignal): Promise<void> {
    const { model, system, tools, messages } = sendable(request);
    const { contextTokens: tokens = Infinity } = await this.factsOf(model, signal);
    const fixed = Buffer.byteLength(system + JSON.stringify(tools)) / BYTES_A_TOKEN;
    if (fixed + estimateTokens(messages) > tokens) throw new ProblemError('serverContextFull', { model, tokens });
  }
}
