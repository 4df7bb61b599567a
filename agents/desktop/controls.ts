import type { ToolResult, ScreenView } from '../../shared/results.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import type { Display } from './display.ts';
import type { Input, Point, PointerInput, Region } from './driver-api.ts';
import { Coordinates } from './coordinates.ts';
import type { ComputerInput } from './input.ts';

/** The smallest side that is worth enlarging. */
const SMALLEST_ZOOM = 8;

/** Turns the model's coordinates into input on a part of a display, and that part into screenshots. */
export class Controls {
  readonly #display: Display;
  readonly #restMs: number | undefined;
  #shown: Coordinates | undefined;

  constructor(display: Display, restMs?: number) {
    this.#display = display;
    this.#restMs = restMs;
  }

  /** The part of the screen that the latest screenshot shows. */
  get region(): Region | undefined {
    return this.#shown?.region;
  }

  /** What the agent has seen no longer holds, so it has to look before it acts. */
  forget(): void {
    this.#shown = undefined;
  }

  /** The settled region or, for `zoom`, a part of it. */
  async capture(
    input: ComputerInput,
    region: Region,
    context: ToolContext,
  ): Promise<Required<Pick<ToolResult, 'text' | 'images'>>> {
    const isZoom = input.action === 'zoom';
    const part = isZoom ? this.#zoomed(input, region) : region;
    const image = await this.#display.driver.capture(part, { restMs: this.#restMs, enlarge: isZoom });
    const images = [context.saveImage({ mediaType: 'image/png', bytes: image.png })];
    if (isZoom) return { images, text: 'Enlarged. Coordinates are still those of the last screenshot.' };
    this.#shown = new Coordinates(region, image, context.settings.models.coordinates === 'grid');
    return { images, text: `Screenshot: ${this.#shown.description}.` };
  }

  /** Where an action's coordinates lie from the region's corner, in the pointer's units. */
  offsetsOf({ action, x, y, toX, toY, via }: ComputerInput, region: Region): Pick<ScreenView, 'at' | 'via' | 'to'> {
    const shown = this.#shown;
    if (!shown) throw new ToolError('You have not seen the screen as it is now.', 'Take a screenshot first.');
    if (shown.region.width !== region.width || shown.region.height !== region.height)
      throw new ToolError('The window has changed since the last screenshot.', 'Take a new screenshot.');
    if (action === 'type' || action === 'key') return {};
    const middle = { x: Math.floor(region.width / 2), y: Math.floor(region.height / 2) };
    const at = x === undefined || y === undefined ? middle : shown.offsetOf({ x, y });
    if (action !== 'drag' && action !== 'zoom') return { at };
    const to = shown.offsetOf({ x: toX ?? 0, y: toY ?? 0 }, action === 'zoom');
    return { at, via: via?.map((point) => shown.offsetOf(point)), to };
  }

  /** The input for an action of the mouse; nothing for any other. */
  pointerInput(input: ComputerInput, region: Region): PointerInput | undefined {
    const { action: kind, direction = 'down' } = input;
    const offsets = this.offsetsOf(input, region);
    const onScreen = ({ x, y }: Point = { x: 0, y: 0 }): Point => ({ x: region.x + x, y: region.y + y });
    const at = onScreen(offsets.at);
    if (kind === 'drag')
      return { kind, at, via: offsets.via?.map((point) => onScreen(point)) ?? [], to: onScreen(offsets.to) };
    if (kind === 'scroll') return { kind, at, direction };
    return kind === 'type' || kind === 'key' || kind === 'zoom' || kind === 'screenshot' ? undefined : { kind, at };
  }

  async send(input: Input, region: Region, signal: AbortSignal): Promise<void> {
    const { driver } = this.#display;
    const cancel = (): void => void driver.cancel().catch(() => {});
    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    const isWhole = await driver.send(input, region).finally(() => signal.removeEventListener('abort', cancel));
    if (isWhole) return;
    throw new ToolError(
      'The user moved the mouse, which cut the action short.',
      'Take a screenshot to see how far it got; that waits until they let go.',
    );
  }

  #zoomed(input: ComputerInput, region: Region): Region {
    const { at = region, to = region } = this.offsetsOf(input, region);
    const size = { width: Math.abs(to.x - at.x), height: Math.abs(to.y - at.y) };
    if (Math.min(size.width, size.height) < SMALLEST_ZOOM)
      throw new ToolError('That rectangle is too small to enlarge.', 'Give two opposite corners.', 'invalid');
    return { x: region.x + Math.min(at.x, to.x), y: region.y + Math.min(at.y, to.y), ...size };
  }
}

export const onlyLooks = ({ action }: ComputerInput): boolean => action === 'screenshot' || action === 'zoom';

/** What a result records of its action, apart from its place. */
export function viewOf({ action, text, key, direction }: ComputerInput, { images }: ToolResult): ScreenView {
  return {
    kind: 'screen',
    action,
    screenshot: images?.[0],
    ...(action === 'type' && { text }),
    ...(action === 'key' && { key }),
    ...(action === 'scroll' && { direction: direction ?? 'down' }),
  };
}
