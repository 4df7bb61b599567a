import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { Guest, GuestOptions, GuestResult } from '../../shared/engine-api.ts';
import { type EventBody, ROOT_AGENT } from '../../shared/events.ts';
import { builtinAgent } from '../definitions/agents.ts';
import type { Picture } from '../files/images.ts';
import { Harness, type Supervisor } from '../harness/harness.ts';
import { Resources } from '../harness/resources.ts';
import type { Tool } from '../harness/tool.ts';
import { specOf, TOOLS } from '../tools/registry.ts';
import { loadTerms } from './plan.ts';
import { Run, type Services } from './run.ts';
import { standingOf } from './standing.ts';

const LENT_TOOLS = [TOOLS.browser, TOOLS.computer];

const nobodyToAsk = (): Promise<undefined> => Promise.resolve(undefined);

/** Lends the browser to an agent outside Cadre. That agent keeps its own history, so nothing is stored. */
export async function admitGuest(
  services: Services,
  workspace: string,
  { allowDesktop, ...options }: GuestOptions,
  { tools = LENT_TOOLS, login }: { tools?: Tool[]; login?: string } = {},
): Promise<Guest> {
  const terms = await loadTerms(services, workspace, options);
  const definition = { ...(await builtinAgent('browser')), login };
  const recorded: EventBody[] = [];
  const run = new Run(`guest-${randomUUID()}`, workspace, services);
  const job = new Resources();
  let stopping = new AbortController();
  let hasConsent = allowDesktop;
  let latest: Promise<unknown> = Promise.resolve();

  /** Cadre cannot stop the guest's own loop, so the stop key takes the consent back for good. */
  function stop(): void {
    hasConsent = false;
    stopping.abort();
    stopping = new AbortController();
    latest = latest.then(() => job[Symbol.asyncDispose]()).catch(() => {});
  }

  async function call(name: string, input: unknown, signal: AbortSignal): Promise<GuestResult> {
    const pictures = new Map<string, Picture>();
    const standing = standingOf(
      run,
      terms,
      { agentId: ROOT_AGENT, definition },
      {
        isGuest: true,
        job,
        allowDesktop: hasConsent,
        stopTurn: stop,
        autonomy: () => terms.settings.autonomy,
        ownerOf: () => undefined,
        saveImage(picture) {
          const id = randomUUID();
          pictures.set(id, picture);
          return { id, mediaType: picture.mediaType };
        },
        record(event) {
          // Only what a check is made from.
          if (event.type === 'tool.ended') recorded.push({ ...event, result: { ...event.result, text: '' } });
        },
        recorded: () => recorded,
        consultMemory: () => Promise.reject(new Error('A guest has no memory here.')),
        show: () => {},
      },
    );
    const supervisor: Supervisor = {
      ...standing,
      tools,
      signal,
      ask: nobodyToAsk,
      approve: nobodyToAsk,
      changing: (_paths, work) => work(),
      delegate: () => Promise.reject(new Error('A guest does not delegate.')),
      ownFiles: () => Promise.resolve([]),
      userMessages: () => [],
    };
    const toolCall = { id: randomUUID(), name, arguments: JSON.stringify(input ?? {}) };
    const { text, images = [], failure, problem } = await new Harness(supervisor).callTool(toolCall);
    return {
      text: services.secrets.redact(text),
      images: images.flatMap(({ id }) => pictures.get(id) ?? []),
      failure,
      problem,
    };
  }

  return {
    tools: LENT_TOOLS.map(specOf),
    call(name, input, cancelled) {
      const signal = AbortSignal.any([cancelled, stopping.signal]);
      // They all work on one page, so their order matters.
      const result = latest.then(() => call(name, input, signal));
      latest = result.catch(() => {});
      return result;
    },
    async [Symbol.asyncDispose]() {
      stop();
      await latest;
      await run[Symbol.asyncDispose]();
      await rm(run.scratch, { recursive: true, force: true });
    },
  };
}
