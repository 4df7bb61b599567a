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

/** Keys that the browser leaves to the page. Tab is not one: it walks on into the address bar. */
const NAMED_KEYS = new Map<string, KeyName>([
  ['enter', 'Return'],
  ['escape', 'Escape'],
  ['space', 'Space'],
  ['backspace', 'Backspace'],
  ['delete', 'Delete'],
  ['home', 'Home'],
  ['end', 'End'],
  ['pageup', 'PageUp'],
  ['pagedown', 'PageDown'],
  ['arrowup', 'Up'],
  ['arrowdown', 'Down'],
  ['arrowleft', 'Left'],
  ['arrowright', 'Right'],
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

function allowedChord(name: string): Chord | undefined {
  if (name.length === 1) return chordWriting(name);
  const lower = name.toLowerCase();
  if (/^(control|ctrl|meta|cmd)\+[az]$/.test(lower)) {
    return [process.platform === 'darwin' ? 'LeftCmd' : 'LeftControl', lower.endsWith('a') ? 'A' : 'Z'];
  }
  const key = NAMED_KEYS.get(lower.replace(/^shift\+/, ''));
  if (!lower.startsWith('shift+')) return key && [key];
  // With Shift, Escape opens the browser's task manager and Delete overwrites the clipboard.
  return key && key !== 'Escape' && key !== 'Delete' ? ['LeftShift', key] : undefined;
}

/** The chord for a name such as `Enter` or `Control+a`. Only those that stay within the page are known. */
export function chordNamed(name: string): Chord {
  const chord = allowedChord(name);
  if (chord) return chord;
  throw new ToolError(
    `The key ${JSON.stringify(name)} is unknown, or could leave the page.`,
    'Use one character, Enter, Escape, Space, Backspace, Delete, Home, End, PageUp, PageDown, ArrowUp and the like, Control+a or Control+z. Click a field to move to it.',
    'refused',
  );
}
