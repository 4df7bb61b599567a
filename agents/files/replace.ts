/** Where `wanted` stands in `text`, as offsets into `text`. Models write LF, so CRLF counts as the same. */
export function findPassages(text: string, wanted: string): { start: number; end: number }[] {
  const plainText = text.replaceAll('\r\n', '\n');
  const plainWanted = wanted.replaceAll('\r\n', '\n');
  const toOriginal = offsetMapper(text);
  const passages = [];
  for (let at = plainText.indexOf(plainWanted); at >= 0; at = plainText.indexOf(plainWanted, at + plainWanted.length)) {
    passages.push({ start: toOriginal(at), end: toOriginal(at + plainWanted.length) });
  }
  return passages;
}

/** Maps offsets in the text without its CRs back to the text with them. They must come in rising order. */
function offsetMapper(text: string): (offset: number) => number {
  let skipped = 0;
  let next = text.indexOf('\r\n');
  return (offset) => {
    while (next >= 0 && next < offset + skipped) {
      skipped++;
      next = text.indexOf('\r\n', next + 2);
    }
    return offset + skipped;
  };
}

/**
 * `addition`, to take the place of a passage of `text`. Lines that the passage has keep their ends, which may be mixed.
 * New ones end like the line at `start`, or as given when `text` has none to go by.
 */
export function withLineEnds(addition: string, text: string, { start, end } = { start: 0, end: text.length }): string {
  const following = text.indexOf('\n', start);
  const lineEnd = following >= 0 ? following : text.lastIndexOf('\n');
  if (lineEnd < 0) return addition;
  const usual = text[lineEnd - 1] === '\r' ? '\r\n' : '\n';
  const passage = text.slice(start, end);
  if (!passage.includes('\r\n') || !/(?<!\r)\n/.test(passage)) return addition.replace(/\r?\n/g, usual);

  const bare = (line: string): string => line.replace(/\r?\n$/, '');
  const lines = (whole: string): string[] => whole.split(/(?<=\n)/);
  const known = Map.groupBy(
    lines(passage).filter((line) => line.endsWith('\n')),
    bare,
  );
  return lines(addition)
    .map((line) => (line.endsWith('\n') ? (known.get(bare(line))?.shift() ?? bare(line) + usual) : line))
    .join('');
}

export function replacePassages(text: string, passages: { start: number; end: number }[], replacement: string): string {
  let result = '';
  let copied = 0;
  for (const { start, end } of passages) {
    result += text.slice(copied, start) + withLineEnds(replacement, text, { start, end });
    copied = end;
  }
  return result + text.slice(copied);
}
