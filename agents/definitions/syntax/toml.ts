import { parse, TomlError } from 'smol-toml';
import { brokenAt, type Parsed, type Path, type Position, positionAt } from './parsed.ts';

export function readToml(file: string, text: string): Parsed {
  // The parser keeps no positions, so each key is looked for after the one that holds it.
  function locate(path: Path): Position {
    let offset = 0;
    for (const step of path) {
      const key = new RegExp(`(?<=^[ \\t]*|[[.])["']?${RegExp.escape(String(step))}["']?[ \\t]*[=.\\]]`, 'gm');
      key.lastIndex = offset;
      offset = key.exec(text)?.index ?? offset;
    }
    return positionAt(text, offset);
  }
  try {
    return { data: parse(text.replace(/\r\n?/g, '\n'), { integersAsBigInt: 'asNeeded' }), locate };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw brokenAt(file, { line: error.line, column: error.column }, error.message.split('\n', 1).join(''));
  }
}
