import { comparable } from './text.ts';

/** Markup can join two words with no space, and then only a capital shows where the second begins. */
const WITHIN_WORD = /^(\d\d|[a-zA-Z][a-z]|[A-Z][A-Z])$/;

/**
 * Whether `words` hold `wanted`, whatever its case and spacing. It may not begin inside a word or end inside a number:
 * "Unsaved" does not say "saved", nor "Count: 10" "Count: 1".
 */
export function says(words: string, wanted: string): boolean {
  const sought = comparable(wanted);
  const bare = comparable(words);
  if (!sought || !bare.includes(sought)) return !sought;
  // Where in `words` each character of `bare` stands.
  const places: number[] = [];
  for (const { 0: character, index } of words.matchAll(/[^\s|\u200B\u00AD]/g))
    for (let left = character.toLowerCase().length; left > 0; left--) places.push(index);
  for (let at = bare.indexOf(sought); at >= 0; at = bare.indexOf(sought, at + 1)) {
    const [first = 0, last = 0] = [places[at], places[at + sought.length - 1]];
    const endsInNumber = /^\d\d/.test(words.slice(last, last + 2));
    if (!endsInNumber && !WITHIN_WORD.test(words.charAt(first - 1) + words.charAt(first))) return true;
  }
  return false;
}
