import type { DocumentSymbol, Position, Range, SymbolInformation } from 'vscode-languageserver-protocol/node';
import { uriOf } from './connection.ts';
import type { Session } from './server.ts';

// The protocol's SymbolKind, from 1.
const KINDS =
  'file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator type'.split(
    ' ',
  );

export const kindInWords = (kind: number): string => KINDS[kind - 1] ?? 'symbol';

export interface FileSymbol {
  name: string;
  /** The symbols around it, outermost first. */
  within: string[];
  kind: number;
  range: Range;
  at: Position;
}

/** Some servers name a method with its type or its parameters, as in `(*Cart).Total` or `total(int)`. */
export const bareName = (name: string): string =>
  /([\p{ID_Continue}$#]+)\s*(?:[(<].*[)>])?$/u.exec(name.replace(/^\(.*?\)\./, ''))?.[1] ?? name;

/** Of a file that is open, in the order of the text. */
export async function symbolsIn({ request }: Session, path: string): Promise<FileSymbol[]> {
  const found = await request<(DocumentSymbol | SymbolInformation)[]>('textDocument/documentSymbol', {
    textDocument: { uri: uriOf(path) },
  });
  const flat = (symbol: DocumentSymbol | SymbolInformation, within: string[]): FileSymbol[] => {
    const { name, kind } = symbol;
    if ('location' in symbol)
      return [
        {
          name,
          kind,
          within: symbol.containerName ? [symbol.containerName] : [],
          range: symbol.location.range,
          at: symbol.location.range.start,
        },
      ];
    const inner = (symbol.children ?? []).flatMap((child) => flat(child, [...within, name]));
    return [{ name, kind, within, range: symbol.range, at: symbol.selectionRange.start }, ...inner];
  };
  return (found ?? []).flatMap((symbol) => flat(symbol, [])).toSorted((a, b) => a.at.line - b.at.line);
}

/** Lines end as the protocol has it, which is not at U+2028. */
export const linesOf = (text: string): string[] => text.split(/\r\n|\r|\n/);
