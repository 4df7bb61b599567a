import { expect, test } from 'vitest';
import { Coordinates } from '../../agents/desktop/coordinates.ts';
import { computerInput, levelOf } from '../../agents/desktop/input.ts';
import { chordOf, keyInPage } from '../../agents/desktop/keys.ts';

const region = { x: 10, y: 90, width: 2560, height: 1440 };
const image = { width: 1280, height: 720 };

test('maps pixels and the grid onto the screen, and never past its edge', () => {
  const [pixels, grid] = [false, true].map((isGrid) => new Coordinates(region, image, isGrid));
  expect(pixels.offsetOf({ x: 640, y: 180 })).toEqual({ x: 1280, y: 360 });
  expect(grid.offsetOf({ x: 500, y: 250 })).toEqual({ x: 1280, y: 360 });
  expect(grid.offsetOf({ x: 1000, y: 1000 })).toEqual({ x: 2559, y: 1439 });
  expect(() => pixels.offsetOf({ x: 1280, y: 0 })).toThrow('outside');
  expect(() => grid.offsetOf({ x: 0, y: -1 })).toThrow('outside');
});

test.each([
  ['ctrl+S', ['LeftControl', 'S']],
  ['Control+Shift+s', ['LeftControl', 'LeftShift', 'S']],
  ['Control++', ['LeftControl', 'LeftShift', 'Equal']],
  ['A', ['LeftShift', 'A']],
  ['alt + F4', ['LeftAlt', 'F4']],
  ['return', ['Return']],
  ['left', ['Left']],
])('reads the key %s', (name, chord) => {
  expect(chordOf(name)).toEqual(chord);
});

test.each(['', 'Hyper+a', 'a+b', 'hello', '世', 'constructor'])('does not know the key "%s"', (name) => {
  expect(() => chordOf(name)).toThrow('is unknown');
});

test('needs the level `type` for each key that writes', () => {
  const levels = ['esc', 'shift+left', 'a', 'Space', 'del'].map((key) => levelOf({ action: 'key', key }));
  expect(levels).toEqual(['click', 'click', 'type', 'type', 'type']);
  expect(keyInPage('shift+left')).toBe('Shift+ArrowLeft');
});

test.each([
  { action: 'drag', x: 1, y: 2 },
  { action: 'type', text: 'a\u001b' },
  { action: 'type', text: 'a'.repeat(5001) },
])('rejects wrong arguments for $action', (input) => {
  expect(computerInput.safeParse(input).success).toBe(false);
});
