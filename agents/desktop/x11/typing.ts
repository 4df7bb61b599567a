import { keymap, pointer, X, xtest } from './connection.ts';
import { waitForProgram } from './windows.ts';

const CAPS_LOCK = { symbol: 0xffe5, mask: 2 };
const CONTROL_SYMBOLS: Record<string, number> = { '\n': 0xff0d, '\t': 0xff09 };
const UNICODE_SYMBOLS = 0x100_0000;

function symbolOf(character: string): number {
  const point = character.codePointAt(0) ?? 0;
  return CONTROL_SYMBOLS[character] ?? (point < 0x100 ? point : UNICODE_SYMBOLS + point);
}

/**
 * Gives each character to a key that the layout does not use, and presses that.
 * So it suits any layout and any script, and has no need of the clipboard.
 */
export async function typeText(text: string, mayGoOn: () => Promise<void>): Promise<void> {
  const [keys, fake, { keyMask }] = await Promise.all([keymap(), xtest(), pointer()]);
  // GTK takes the lowest code for no key at all.
  const spare = keys.slice(1).flatMap(({ code, symbols }) => (symbols.some(Boolean) ? [] : [code]));
  if (spare.length === 0) throw new Error('The keyboard layout has no key to spare for typing.');
  const keyOf = (symbol: number): number | undefined => keys.find(({ symbols }) => symbols[0] === symbol)?.code;
  const capsLock = keyMask & CAPS_LOCK.mask ? keyOf(CAPS_LOCK.symbol) : undefined;
  const lent = new Map<string, number>();

  function tap(code: number): void {
    for (const type of [fake.KeyPress, fake.KeyRelease]) fake.FakeInput(type, code, 0, 0, 0, 0);
  }

  if (capsLock) tap(capsLock);
  try {
    for (const characters of batchesOf(text, spare.length)) {
      lent.clear();
      for (const [index, character] of [...new Set(characters)].entries()) {
        const symbol = symbolOf(character);
        // Programs know Enter and Tab by their keys.
        const own = character in CONTROL_SYMBOLS ? keyOf(symbol) : undefined;
        const code = own ?? spare[index] ?? 0;
        lent.set(character, code);
        if (own === undefined) X.ChangeKeyboardMapping(code, 2, [symbol, symbol]);
      }
      try {
        for (const character of characters) {
          await mayGoOn();
          tap(lent.get(character) ?? 0);
        }
      } finally {
        // A program looks a key up when it gets round to it, not when it was pressed.
        await waitForProgram();
      }
    }
  } finally {
    for (const code of spare) X.ChangeKeyboardMapping(code, 2, [0, 0]);
    if (capsLock) tap(capsLock);
    await pointer();
  }
}

/** Runs of the text, each with at most `distinct` different characters. */
function* batchesOf(text: string, distinct: number): Generator<string[]> {
  let batch: string[] = [];
  const seen = new Set<string>();
  for (const character of text) {
    if (seen.add(character).size > distinct) {
      yield batch;
      batch = [];
      seen.clear();
      seen.add(character);
    }
    batch.push(character);
  }
  yield batch;
}
