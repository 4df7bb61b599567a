import * as jsonc from 'jsonc-parser';
import { brokenAt, isRecord, type Parsed, type Path, type Position, positionAt, START } from './parsed.ts';

export interface JsoncFault extends Position {
  path: Path;
  detail: string;
}

/** Whatever could be read, with the mistakes in its syntax, and each key that an object has twice. */
export function scanJsonc(text: string): Parsed & { faults: JsoncFault[]; repeats: JsoncFault[] } {
  const errors: jsonc.ParseError[] = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const faultAt = (offset: number, detail: string): JsoncFault => ({
    ...positionAt(text, offset),
    path: jsonc.getLocation(text, offset).path.filter((step) => step !== ''),
    detail,
  });
  // What follows a mistake on its line is mostly its echo.
  const faults = errors
    .slice(0, 100)
    .map(({ offset, error }) =>
      faultAt(
        offset,
        jsonc
          .printParseErrorCode(error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase(),
      ),
    )
    .filter(({ line }, index, all) => line !== all[index - 1]?.line);
  const value: unknown = tree ? jsonc.getNodeValue(tree) : {};
  if (!isRecord(value) && faults.length === 0) faults.push(faultAt(0, 'expected an object'));

  function locate(path: Path): Position {
    if (!tree || path.length === 0) return START;
    const node = jsonc.findNodeAtLocation(tree, path);
    if (!node) return locate(path.slice(0, -1));
    return positionAt(text, (node.parent?.type === 'property' ? node.parent : node).offset);
  }
  const repeats = (tree ? repeatedKeys(tree) : [])
    .slice(0, 100)
    .map((key) => faultAt(key.offset, `${key.value}: it is given twice`));
  return { data: isRecord(value) ? value : {}, locate, faults, repeats };
}

function repeatedKeys({ type, children = [] }: jsonc.Node): jsonc.Node[] {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  return [...keys.filter(({ value }) => seen.size === seen.add(value).size), ...children.flatMap(repeatedKeys)];
}

export function readJsonc(file: string, text: string): Parsed {
  const {
    faults: [fault],
    ...parsed
  } = scanJsonc(text);
  if (fault) throw brokenAt(file, { line: fault.line, column: fault.column }, fault.detail);
  return parsed;
}
