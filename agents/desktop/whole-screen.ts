import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError } from '../../shared/problems.ts';
import type { ToolResult } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import { Controls, onlyLooks, viewOf } from './controls.ts';
import { Display, ownDisplay } from './display.ts';
import type { Input, Region } from './driver-api.ts';
import { type Hold, takeHold } from './hold.ts';
import type { ComputerInput } from './input.ts';
import { chordOf, chordsWriting } from './keys.ts';
import { ProgramDisplays } from './programs.ts';

/** Longer than a page's, since a program does not say when it is busy, and GTK shows a button as pressed for 250 ms. */
const REST_MS = 300;
const NO_WINDOW = 'No window is open. This display is yours alone: start a program with `bash`, in the background.';

interface Seat {
  display: Display;
  hold: Hold;
  controls: Controls;
}

/** Ordinary programs and their dialogs: on the agent's private display or, with none, on the user's own desktop. */
export class WholeScreen implements AsyncDisposable {
  #seat: Seat | undefined;

  async run(input: ComputerInput, context: ToolContext): Promise<ToolResult> {
    const { display, hold, controls } = await this.#take(context);
    const { driver, isPrivate } = display;
    return hold.use(context, async (wasPaused) => {
      if (wasPaused) controls.forget();
      if (wasPaused && input.action !== 'screenshot')
        throw new ToolError('The user has been at the desktop, so nothing was done.', 'Take a new screenshot.');
      if (isPrivate && !(await driver.focusWindow())) throw new ToolError(NO_WINDOW, 'Then take a screenshot.');
      const region = await driver.wholeScreen();
      const place = input.action === 'screenshot' ? {} : controls.offsetsOf(input, region);
      for (const [index, step] of stepsOf(input).entries()) {
        if (index > 0) await sleep(REST_MS);
        await controls.send(inputFor(step, region, controls, isPrivate), region, context.signal);
        if (process.platform === 'linux') await driver.waitForProgram();
        // A dialog that has just opened.
        if (isPrivate) await driver.focusWindow();
      }
      const shot = await controls.capture(input, region, context);
      return { ...shot, view: { ...viewOf(input, shot), ...place } };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const seat = this.#seat;
    this.#seat = undefined;
    await seat?.hold[Symbol.asyncDispose]();
    await seat?.display.stopDriver();
  }

  async #take(context: ToolContext): Promise<Seat> {
    const own = await context.resources.run.get(ProgramDisplays).of(context);
    if (this.#seat && (own === undefined || own === this.#seat.display)) return this.#seat;
    await this[Symbol.asyncDispose]();
    const display = own ?? ownDisplay(context.env);
    if (!(display instanceof Display))
      throw new ProblemError(display.code === 'desktopWayland' ? 'ownDesktopWayland' : 'ownDesktopMissing');
    if (!display.isPrivate) await context.authorize({ kind: 'desktop', whole: true });
    this.#seat = { display, hold: await takeHold(display, context), controls: new Controls(display, REST_MS) };
    return this.#seat;
  }
}

/** A dialog takes a moment to check what was typed, and ignores an Enter that comes sooner. */
function stepsOf(input: ComputerInput): ComputerInput[] {
  const { action, text = '' } = input;
  if (onlyLooks(input)) return [];
  if (action !== 'type' || !/.\n$/.test(text)) return [input];
  return [
    { action, text: text.slice(0, -1) },
    { action: 'key', key: 'Enter' },
  ];
}

function inputFor(input: ComputerInput, region: Region, controls: Controls, isPrivate: boolean): Input {
  const { action, key = '', text = '' } = input;
  if (action === 'key') return { kind: 'keys', chords: [chordOf(key)] };
  // Only the private display is sure to have a US layout.
  const chords = isPrivate ? chordsWriting(text) : undefined;
  return controls.pointerInput(input, region) ?? (chords ? { kind: 'keys', chords } : { kind: 'text', text });
}
