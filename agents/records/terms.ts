// What the search index holds for a text, and what it is asked. Neighbouring parts of a word are indexed as a pair,
// which finds `userName` in `get_user_name`, and a Chinese word of any length in a sentence, with no positions stored.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const SPACED = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;
const WORDS = new RegExp(String.raw`([${UNSPACED}]+)|${SPACED}+(?:[_.\/\\:\-]{1,3}${SPACED}+)*`, 'gv');
const PART_ENDS = /[_./\\:-]+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;
const LONGEST_TERM = 64;
const MOST_WORDS = 16;
const ENDINGS = ['', 's', 'es', 'd', 'ed', 'ing'];

interface Word {
  text: string;
  parts: string[];
  isSpaced: boolean;
}

function wordsIn(text: string): Word[] {
  const words = new Map<string, boolean>();
  for (const [word, unspaced] of text.normalize('NFKC').matchAll(WORDS)) words.set(word, !unspaced);
  return Array.from(words, ([word, isSpaced]) => ({
    text: word.toLowerCase(),
    parts: isSpaced ? word.split(PART_ENDS).map((part) => part.toLowerCase()) : Array.from(word),
    isSpaced,
  }));
}

const pairsOf = (parts: string[]): string[] => parts.slice(1).map((part, index) => parts[index] + part);
const clipped = (term: string): string => term.slice(0, LONGEST_TERM).toWellFormed();

const quoted = (term: string): string => `"${clipped(term)}"`;
// Sorts joined parts away from plain words, or the search for a word's beginning would read all its many pairs.
const joined = (term: string): string => `§${term}`;

/** Each once, with spaces between. */
export function termsOf(text: string): string {
  const terms = wordsIn(text).flatMap(({ text: word, parts, isSpaced }) => {
    if (!isSpaced) return [...parts, ...pairsOf(parts)];
    // For an identifier that is typed in another case.
    const wholes = parts.length > 2 ? [parts.join(''), ...word.replaceAll('_', '').split(/[./\\:-]+/)] : [];
    return [...parts, ...[...pairsOf(parts), ...wholes].map(joined)];
  });
  return [...new Set(terms.map(clipped))].join(' ');
}

export interface SoughtWord {
  /** In lower case. */
  text: string;
  /** An FTS5 query. Its terms hold only letters and digits, and are quoted, so what was typed is never syntax. */
  match: string;
}

export function soughtIn(typed: string): SoughtWord[] {
  const words = wordsIn(typed.slice(0, 1000)).slice(0, MOST_WORDS);
  return words.map((word, at) => ({ text: word.text, match: matchFor(word, at === words.length - 1) }));
}

function matchFor({ parts, isSpaced }: Word, isBeingTyped: boolean): string {
  if (!isSpaced) return (parts.length > 1 ? pairsOf(parts) : parts).map(quoted).join(' AND ');
  const whole = parts.join('');
  // Looking for a beginning is several times slower, and a single letter begins too many words.
  const isOpen = isBeingTyped && whole.length > 1;
  const asWord = isOpen ? `${quoted(whole)}*` : ENDINGS.map((ending) => quoted(whole + ending)).join(' OR ');
  const asJoined = quoted(joined(whole)) + (parts.length > 1 || (isOpen && whole.length > 3) ? '*' : '');
  const asPairs = parts.length > 2 ? [`(${pairsOf(parts).map(joined).map(quoted).join(' AND ')}*)`] : [];
  return [asWord, asJoined, ...asPairs].join(' OR ');
}
