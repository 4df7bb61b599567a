import { ToolError } from '../harness/tool.ts';
import type { Point, Region, Size } from './driver-api.ts';

const GRID = 1000;

/** A screenshot and the part of the screen that it shows: what the model's coordinates mean. */
export class Coordinates {
  readonly region: Region;
  readonly #image: Size;
  readonly #isGrid: boolean;

  constructor(region: Region, { width, height }: Size, isGrid: boolean) {
    this.region = region;
    this.#image = { width, height };
    this.#isGrid = isGrid;
  }

  /** For the model. */
  get description(): string {
    const { width, height } = this.#image;
    return this.#isGrid ? `x and y each run from 0 to ${GRID}` : `${width}x${height}`;
  }

  /** From the region's corner, in the pointer's units. `isEdge` admits the far edges, as the end of a rectangle. */
  offsetOf({ x, y }: Point, isEdge = false): Point {
    const { width, height } = this.#isGrid ? { width: GRID, height: GRID } : this.#image;
    const reachesEdge = isEdge || this.#isGrid;
    if (x < 0 || y < 0 || (reachesEdge ? x > width || y > height : x >= width || y >= height)) {
      throw new ToolError(`${x}, ${y} lies outside the screenshot.`, `Keep within it: ${this.description}.`, 'invalid');
    }
    const along = (value: number, whole: number, length: number): number =>
      Math.min(Math.round((value * length) / whole), length - 1);
    return { x: along(x, width, this.region.width), y: along(y, height, this.region.height) };
  }
}
