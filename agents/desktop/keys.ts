import { ToolError } from '../harness/tool.ts';
import type { Chord } from './driver-api.ts';

type KeyName = Chord[number];

const LETTERS = [
  'A',
  'B',
  'C',
  'D',
  'E',
  'F',
  'G',
  'H',
  'I',
  'J',
  'K',
  'L',
  'M',
  'N',
  'O',
  'P',
  'Q',
  'R',
  'S',
  'T',
  'U',
  'V',
  'W',
  'X',
  'Y',
  'Z',
] as const;

/** What each key of a US keyboard writes, alone and with Shift. */
const WRITING_KEYS: [KeyName, string][] = [
  ...LETTERS.map((letter): [KeyName, string] => [letter, letter.toLowerCase() + letter]),
  ['Num1', '1!'],
  ['Num2', '2@'],
  ['Num3', '3#'],
  ['Num4', '4$'],
  ['Num5', '5%'],
  ['Num6', '6^'],
  ['Num7', '7&'],
  ['Num8', '8*'],
  ['Num9', '9('],
  ['Num0', '0)'],
  ['Grave', '`~'],
  ['Minus', '-_'],
  ['Equal', '=+'],
  ['LeftBracket', '[{'],
  ['RightBracket', ']}'],
  ['Backslash', '\\|'],
  ['Semicolon', ';:'],
  ['Quote', `'"`],
  ['Comma', ',<'],
  ['Period', '.>'],
  ['Slash', '/?'],
  ['Space', ' '],
  ['Return', '\n'],
];

const FUNCTION_KEYS = ['F1', 'F2', 'F3', 'F4', 'F5', 'F6', 'F7', 'F8', 'F9', 'F10', 'F11', 'F12'] as const;
const SAME_NAMES = ['Escape', 'Space', 'Backspace', 'Delete', 'Home', 'End', 'PageUp', 'PageDown'] as const;

/** By their names in the DOM. These the browser leaves to the page. */
const PAGE_KEYS: [string, KeyName][] = [
  ['Enter', 'Return'],
  ...SAME_NAMES.map((name): [string, KeyName] => [name, name]),
  ...(['Up', 'Down', 'Left', 'Right'] as const).map((name): [string, KeyName] => [`Arrow${name}`, name]),
];
const MODIFIERS = new Map<string, KeyName>([
  ['Control', 'LeftControl'],
  ['Alt', 'LeftAlt'],
  ['Shift', 'LeftShift'],
  ['Meta', process.platform === 'darwin' ? 'LeftCmd' : 'LeftSuper'],
]);
const NAMED_KEYS = new Map<string, KeyName>([
  ...PAGE_KEYS,
  ...MODIFIERS,
  ...([...FUNCTION_KEYS, 'Tab', 'Insert'] as const).map((name): [string, KeyName] => [name, name]),
]);
const SPELLINGS = new Map([
  ...[...NAMED_KEYS.keys()].map((name) => [name.toLowerCase(), name] as const),
  ...['Up', 'Down', 'Left', 'Right'].map((way) => [way.toLowerCase(), `Arrow${way}`] as const),
  ...['cmd', 'command', 'super', 'win'].map((name) => [name, 'Meta'] as const),
  ...Object.entries({ ctrl: 'Control', option: 'Alt', return: 'Enter', esc: 'Escape', del: 'Delete' }),
]);

function chordWriting(character: string): Chord | undefined {
  const [key, written] = WRITING_KEYS.find(([, characters]) => characters.includes(character)) ?? [];
  return key && (written?.startsWith(character) ? [key] : ['LeftShift', key]);
}

/** The keystrokes that write `text` on a US keyboard, if it has a key for every character. */
export function chordsWriting(text: string): Chord[] | undefined {
  const chords = text.split('').map(chordWriting);
  return chords.every((chord) => chord !== undefined) ? chords : undefined;
}

/** `ctrl+S` gives `Control` and `s`: with a modifier, a capital is only how people write the key. */
function partsOf(name: string): string[] {
  const parts = name.split(/\+(?!$)/);
  const letter = (part: string): string => (parts.length > 1 ? part.toLowerCase() : part);
  return parts.map((part) => (part.length === 1 ? letter(part) : (SPELLINGS.get(part.trim().toLowerCase()) ?? '')));
}

/** The chord for a name such as `Enter` or `Control+Shift+s`. */
export function chordOf(name: string): Chord {
  const parts = partsOf(name);
  const last = parts.pop() ?? '';
  const keys = [
    ...parts.map((part) => MODIFIERS.get(part)),
    ...((last.length === 1 && chordWriting(last)) || [NAMED_KEYS.get(last)]),
  ];
  if (keys.every((key) => key !== undefined)) return [...new Set(keys)];
  throw new ToolError(
    `The key ${JSON.stringify(name)} is unknown.`,
    'Name one such as Enter, Tab, ArrowUp, F2 or Control+Shift+s. For text, use `type`.',
    'invalid',
  );
}

/** The DOM's name for a key that stays within a page. Tab does not: it walks on into the address bar. */
export function keyInPage(name: string): string {
  const key = partsOf(name).join('+');
  if (key.length === 1 && chordWriting(key)) return key;
  if (/^(Control|Meta)\+[az]$/.test(key)) return `${process.platform === 'darwin' ? 'Meta' : 'Control'}+${key.at(-1)}`;
  // With Shift, Escape opens the browser's task manager and Delete overwrites the clipboard.
  const plain = key.replace(/^Shift\+(?!Escape|Delete)/, '');
  if (PAGE_KEYS.some(([known]) => known === plain)) return key;
  throw new ToolError(
    `The key ${JSON.stringify(name)} is unknown, or could leave the page.`,
    'Use one character, Enter, Escape, Space, Backspace, Delete, Home, End, PageUp, PageDown, ArrowUp and the like, Control+a or Control+z. Click a field to move to it.',
    'refused',
  );
}

/** The chord for a key that stays within a page. */
export const chordNamed = (name: string): Chord => chordOf(keyInPage(name));
