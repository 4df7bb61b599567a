import { expect, test } from 'vitest';
import { addressToOpen, hostOf } from '../../agents/browser/address.ts';
import { describeChange, describeView } from '../../agents/browser/describe.ts';
import { chordNamed, chordsWriting } from '../../agents/desktop/keys.ts';
import { markedRegion, toScreenshot } from '../../agents/desktop/pixels.ts';

const folders = { cwd: '/shop', workspace: '/shop' };

test.each([
  ['localhost:5173', 'http://localhost:5173/'],
  ['localhost/a.html', 'http://localhost/a.html'],
  ['127.0.0.1:3000/a?b=1', 'http://127.0.0.1:3000/a?b=1'],
  ['[::1]:8080', 'http://[::1]:8080/'],
  ['0.0.0.0:8000', 'http://127.0.0.1:8000/'],
  [' http://0.0.0.0:8000 ', 'http://127.0.0.1:8000/'],
  ['example.com/docs/a.html', 'https://example.com/docs/a.html'],
  ['index.html', 'file:///shop/index.html'],
  ['web/a b.html', 'file:///shop/web/a%20b.html'],
])('reads the address %s', (written, href) => {
  expect(addressToOpen(written, folders).href).toBe(href);
});

test.each(['', 'javascript:alert(1)', 'data:text/html,x', 'chrome://settings', 'view-source:http://localhost', 'a b'])(
  'does not open "%s"',
  (written) => {
    expect(() => addressToOpen(written, folders)).toThrow('not an address');
  },
);

test('applies policy to the host that a page really has', () => {
  expect(hostOf(new URL('http://localhost@example.com/'))).toBe('example.com');
  expect(hostOf(new URL('blob:https://example.com/1'))).toBe('example.com');
});

const pageOf = (texts) => ({
  screens: { above: 0, below: 0 },
  lines: texts.map((text) => ({ text, place: 'within' })),
});
const numbered = (word, length) => Array.from({ length }, (_, n) => `${word} ${n}`);

test('bounds a crowded view and a large change', () => {
  const crowded = pageOf(numbered('Cell', 5000));
  expect(describeView(crowded).join('\n').length).toBeLessThan(6100);
  expect(describeView(crowded).at(-1)).toMatch(/\d+ more lines/);
  expect(describeChange(pageOf(['Cell 0']), crowded)).toEqual(describeView(crowded));
  expect(describeChange(pageOf(numbered('Row', 50)), pageOf(['Row 0'])).at(-1)).toBe('- (49 lines)');
});

test('uses real keys only for what a US keyboard has', () => {
  expect(chordsWriting('a?')).toEqual([['A'], ['LeftShift', 'Slash']]);
  for (const text of ['é', '世', '😀', 'a\tb']) expect(chordsWriting(text)).toBeUndefined();
});

test.each([
  'Control+l',
  'Control+w',
  'Control+v',
  'Alt+ArrowLeft',
  'F6',
  'F12',
  'Tab',
  'Shift+Escape',
  'constructor',
  '',
])('refuses the key "%s"', (key) => {
  expect(() => chordNamed(key)).toThrow('could leave the page');
});

function screenWith(width, height, ...patches) {
  const data = new Uint8Array(width * height * 4);
  for (const { x, y, size, colour } of patches) {
    for (let row = y; row < y + size; row++) {
      for (let column = x; column < x + size; column++) data.set(colour, (row * width + column) * 4);
    }
  }
  return { data, width, height, byteWidth: width * 4 };
}

test('finds the marked page among icons, but not under another window', () => {
  const page = { x: 50, y: 60, size: 200, colour: [247, 51, 234] };
  const icon = { x: 300, y: 5, size: 32, colour: [255, 0, 255] };
  const window = { x: 100, y: 100, size: 60, colour: [9, 9, 9] };
  expect(markedRegion(screenWith(400, 300, page, icon), 0.999)).toEqual({ x: 50, y: 60, width: 200, height: 200 });
  expect(markedRegion(screenWith(400, 300, page, window), 0.999)).toBeUndefined();
  expect(markedRegion(screenWith(400, 300, icon), 0.6)).toBeUndefined();
});

test('shrinks a large screenshot and keeps its shape', async () => {
  expect(await toScreenshot(screenWith(2560, 1440))).toMatchObject({ width: 1365, height: 768 });
  expect(await toScreenshot(screenWith(640, 480))).toMatchObject({ width: 640, height: 480 });
});
