export const SHORTEST_CUT = 6000;
const PIECE = 1000;
// Past this, any line's end will do, though it may cut a list or a table in two.
const LONGEST_PIECE = 30_000;
const FENCE = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}|~{3,})(.*)/;
const GOES_ON = /^(\s|$|[-*+] |\d+[.)] )/;
// Strict, since a line that only looks like one, such as "[error]: no such file", would show atop every piece.
const DEFINITION =
  /^\[[^\][^\s\\][^\][\\]*\]: *(<[^<>\\]*>|[^\s<()]([^\s()\\]|\([^\s()\\]*\))*)( +("[^"\\]*"|'[^'\\]*'))?\s*$/;

/**
 * Long Markdown as pieces that each parse alone, so that only those in view need to. Text added at the end leaves the
 * earlier pieces as they were, unless it defines a link.
 */
export function piecesOf(text: string): string[] {
  if (text.length < SHORTEST_CUT) return [text];
  const cuts = [0];
  const definitions: string[] = [];
  let [at, length, fence, isAfterBlank] = [0, 0, '', false];
  for (const line of text.split('\n')) {
    if (!fence && (length > LONGEST_PIECE || (length > PIECE && isAfterBlank && !GOES_ON.test(line)))) {
      cuts.push(at);
      length = 0;
    }
    const [, marks = '', rest = ''] = FENCE.exec(line) ?? [];
    if (fence) fence = marks.startsWith(fence) && !rest.trim() ? '' : fence;
    else if (marks && !(marks.startsWith('`') && rest.includes('`'))) fence = marks;
    else if (DEFINITION.test(line)) definitions.push(line);
    isAfterBlank = !line.trim();
    at += line.length + 1;
    length += line.length + 1;
  }
  const links = definitions.length > 0 ? `${definitions.join('\n')}\n\n` : '';
  return cuts.map((start, index) => links + text.slice(start, cuts[index + 1]));
}
