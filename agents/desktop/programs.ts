import type { Needs } from '../harness/shell/job.ts';
import type { Caller } from '../harness/tool.ts';
import { type Display, openPrivateDisplay, X11_ONLY } from './display.ts';
import { PROGRAM_SCREEN } from './xvfb.ts';

/**
 * A private display for each agent that can both start programs and use `computer`.
 * Never the browser's: a confined program could work the browser from there, and the browser is not confined.
 */
export class ProgramDisplays implements AsyncDisposable {
  readonly #byAgent = new Map<string, Promise<Display | undefined>>();

  /** Nothing for any other agent, or where there is no Xvfb. */
  async of({ agentId, definition: { tools }, env }: Caller): Promise<Display | undefined> {
    if (!tools.includes('computer') || !tools.includes('bash')) return undefined;
    const known = this.#byAgent.get(agentId);
    if (known) return known;
    const opening = openPrivateDisplay(env, PROGRAM_SCREEN);
    this.#byAgent.set(agentId, opening);
    const display = await opening;
    void display?.xvfb?.ended.then(() => {
      this.#byAgent.delete(agentId);
      return display.stopDriver();
    });
    return display;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#byAgent.values()].map(async (display) => (await display)?.[Symbol.asyncDispose]()));
  }
}

/** What the agent's commands need for their windows to open on its private display. */
export async function wayToDisplay(caller: Caller): Promise<Needs['display']> {
  const { env } = (await caller.resources.run.get(ProgramDisplays).of(caller))?.xvfb ?? {};
  return (
    env && {
      variables: { ...env, ...X11_ONLY, WAYLAND_DISPLAY: '' },
      files: [`/tmp/.X11-unix/X${env.DISPLAY.slice(1)}`, env.XAUTHORITY],
    }
  );
}
