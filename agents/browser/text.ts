/** `text` on one line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const line = text
    .replace(/[\u200B\u00AD]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}

/** For comparing words whatever their case, spacing and table cells, which markup changes freely. */
export const comparable = (text: string): string => text.replace(/[\s|\u200B\u00AD]+/g, '').toLowerCase();
