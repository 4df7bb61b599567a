// In the driver's process: the mouse and the keys.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Button, Key, keyboard, mouse, providerRegistry } from '@nut-tree-fork/nut-js';
import type { Chord, Input, Point } from './driver-api.ts';

/** About half a page. One step is a notch of the wheel on X11, a 120th of one on Windows, and a pixel on macOS. */
const SCROLL_STEPS = process.platform === 'linux' ? 3 : 360;
const SCROLLS = { up: 'scrollUp', down: 'scrollDown', left: 'scrollLeft', right: 'scrollRight' } as const;
// A program reads the pointer once a frame, and takes a single leap for no drag at all.
const DRAG_STEPS = 12;
const DRAG_STEP_MS = 17;
/** A mouse on a desk that is knocked moves by this much. */
const TREMOR = 3;
const WINDOWS_TYPIST =
  'Add-Type -AssemblyName System.Windows.Forms; [Windows.Forms.SendKeys]::SendWait($env:CADRE_KEYS)';
const CHARACTERS_AT_ONCE = process.platform === 'win32' ? 500 : 20;

mouse.config.autoDelayMs = 0;
keyboard.config.autoDelayMs = 0;
providerRegistry.getKeyboard().setKeyboardDelay(0);

/** Thrown between two steps of an input. */
export class CutShort extends Error {}

export class Hands {
  /** Where the pointer should be. Unknown until somebody asks whether it has moved. */
  #resting: Point | undefined;
  #wasMoved = false;
  #isCancelled = false;
  #isPerforming = false;

  cancel(): void {
    this.#isCancelled = true;
  }

  async pointerWasMoved(): Promise<boolean> {
    // An input looks for itself, between its own moves.
    if (!this.#isPerforming) await this.#watchPointer();
    const wasMoved = this.#wasMoved;
    if (!this.#isPerforming) this.#wasMoved = false;
    return wasMoved;
  }

  async perform(input: Input): Promise<void> {
    this.#isCancelled = false;
    this.#isPerforming = true;
    try {
      await this.#perform(input);
    } finally {
      this.#isPerforming = false;
    }
  }

  async #perform(input: Input): Promise<void> {
    if (input.kind === 'text') return this.#type(input.text);
    if (input.kind === 'keys') {
      for (const chord of input.chords) await this.#press(chord);
      return;
    }
    await this.#moveTo(input.at);
    if (input.kind === 'click') await mouse.click(Button.LEFT);
    else if (input.kind === 'right_click') await mouse.click(Button.RIGHT);
    else if (input.kind === 'double_click') await mouse.doubleClick(Button.LEFT);
    else if (input.kind === 'scroll') await mouse[SCROLLS[input.direction]](SCROLL_STEPS);
    else if (input.kind === 'drag') await this.#drag(input.at, [...input.via, input.to]);
  }

  async #watchPointer(): Promise<void> {
    const now = await mouse.getPosition();
    const { x, y } = (this.#resting ??= now);
    if (Math.hypot(now.x - x, now.y - y) <= TREMOR) return;
    this.#resting = now;
    this.#wasMoved = true;
  }

  async #mayGoOn(): Promise<void> {
    // Lets a `cancel` arrive.
    await sleep(0);
    if (this.#resting) await this.#watchPointer();
    if (this.#isCancelled || this.#wasMoved) throw new CutShort();
  }

  async #moveTo(point: Point): Promise<void> {
    await this.#mayGoOn();
    await mouse.setPosition(point);
    if (this.#resting) this.#resting = point;
  }

  async #drag(start: Point, path: Point[]): Promise<void> {
    const steps = Math.max(2, Math.ceil(DRAG_STEPS / path.length));
    await mouse.pressButton(Button.LEFT);
    try {
      for (const [index, to] of path.entries()) {
        const from = path[index - 1] ?? start;
        for (let step = 1; step <= steps; step++) {
          const along = (axis: 'x' | 'y'): number => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
          await sleep(DRAG_STEP_MS);
          await this.#moveTo({ x: along('x'), y: along('y') });
        }
      }
      // The drop target has to answer before the button comes up.
      await sleep(DRAG_STEP_MS * 4);
    } finally {
      await mouse.releaseButton(Button.LEFT);
    }
  }

  async #press(chord: Chord): Promise<void> {
    await this.#mayGoOn();
    const keys = chord.map((name) => Key[name]);
    if (process.platform === 'darwin') {
      // There a modifier is a flag on the key's own event.
      await keyboard.pressKey(...keys);
      await keyboard.releaseKey(...keys);
      return;
    }
    for (const key of keys) await keyboard.pressKey(key);
    for (const key of keys.toReversed()) await keyboard.releaseKey(key);
  }

  /** nut-js's own typing is right only on macOS. Elsewhere it drops Shift, and cuts each character to a byte. */
  async #type(text: string): Promise<void> {
    if (process.platform === 'linux') {
      const { typeText } = await import('./x11/typing.ts');
      return typeText(text, () => this.#mayGoOn());
    }
    for (const piece of text.match(new RegExp(`.{1,${CHARACTERS_AT_ONCE}}`, 'gsu')) ?? []) {
      await this.#mayGoOn();
      if (process.platform === 'darwin') await keyboard.type(piece);
      else await typeOnWindows(piece);
    }
  }
}

function typeOnWindows(text: string): Promise<unknown> {
  const keys = text.replace(/[+^%~(){}[\]]/g, '{$&}').replaceAll('\n', '{ENTER}');
  return promisify(execFile)('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_TYPIST], {
    env: { ...process.env, CADRE_KEYS: keys },
    windowsHide: true,
  });
}
