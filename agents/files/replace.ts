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

/** `addition` with the line ends that `text` has at `offset`; unchanged when `text` has none to go by. */
export function withLineEnds(addition: string, text: string, offset = 0): string {
  const following = text.indexOf('\n', offset);
  const lineEnd = following >= 0 ? following : text.lastIndexOf('\n');
  return lineEnd < 0 ? addition : addition.replace(/\r?\n/g, text[lineEnd - 1] === '\r' ? '\r\n' : '\n');
}

export function replacePassages(text: string, passages: { start: number; end: number }[], replacement: string): string {
  let result = '';
  let copied = 0;
  for (const { start, end } of passages) {
    result += text.slice(copied, start) + withLineEnds(replacement, text, start);
    copied = end;
  }
  return result + text.slice(copied);
}
