// Finds the position that an agent means by a symbol's name, so that it never has to count columns.
import type { Position, SymbolInformation } from 'vscode-languageserver-protocol/node';
import { isInside, shortPath } from '../files/real-path.ts';
import { type Caller, ToolError } from '../harness/tool.ts';
import { pathOf } from './connection.ts';
import { serversOf } from './edits.ts';
import type { Session } from './server.ts';
import { findProgram, rootOf, survey } from './survey.ts';
import { bareName, kindInWords, linesOf, symbolsIn } from './symbols.ts';

const MOST_CHOICES = 15;

export interface Found {
  name: string;
  container: string;
  kind: number;
  path: string;
  line: number;
}

const partsOf = (symbol: string): string[] =>
  symbol
    .trim()
    .replace(/\(\)$/, '')
    .split(/\.|::|->/);
export const nameIn = (symbol: string): string => partsOf(symbol).at(-1) ?? '';
const isQualifiedBy = (words: string, parts: string[]): boolean =>
  parts.slice(0, -1).every((part) => words.includes(part));

export const foundLine = ({ path, line, kind, container, name }: Found, workspace: string): string =>
  `${shortPath(workspace, path)}:${line + 1}: ${kindInWords(kind)} ${container ? `${container}.` : ''}${name}`;

/** In every language of the workspace that has a server. */
export async function searchSymbols(caller: Caller, query: string): Promise<Found[]> {
  const { workspace, settings, env } = caller;
  const projects = survey(workspace, settings.lsp)
    .map(({ kind, file }) => ({ kind, root: rootOf(kind, file, workspace).root }))
    .filter(({ kind, root }) => findProgram(kind, root, env));
  const results = await Promise.allSettled(
    projects.map(({ kind, root }) =>
      serversOf(caller).use(caller, kind, root, async ({ request, indexed }) => {
        await indexed();
        return (await request<SymbolInformation[]>('workspace/symbol', { query })) ?? [];
      }),
    ),
  );
  const [first] = results;
  if (first?.status === 'rejected' && results.every(({ status }) => status === 'rejected')) throw first.reason;
  return results
    .flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
    .map(({ name, containerName = '', kind, location }) => {
      // For Go it is the package's path.
      const container = containerName.includes('/') ? '' : containerName;
      return { name, container, kind, path: pathOf(location.uri), line: location.range?.start.line ?? 0 };
    })
    .filter(({ path }) => isInside(workspace, path) && caller.isAllowed({ kind: 'read', path }));
}

/** Where the one symbol of that name is declared. */
export async function declarationOf(caller: Caller, symbol: string): Promise<Found> {
  const parts = partsOf(symbol);
  const name = nameIn(symbol);
  const found = (await searchSymbols(caller, name)).filter(
    (each) => bareName(each.name) === name && isQualifiedBy(`${each.container} ${each.name}`, parts),
  );
  const [only] = found;
  if (!only)
    throw new ToolError(`No symbol named ${symbol} was found.`, 'Give the path of a file that has it, or use grep.');
  if (found.length === 1) return only;
  const choices = found.slice(0, MOST_CHOICES).map((each) => foundLine(each, caller.workspace));
  throw new ToolError(
    `Several symbols are named ${symbol}:\n${choices.join('\n')}`,
    'Give the path and line of one.',
    'invalid',
  );
}

/** On `line` or the nearest to it that has the name; with no line, at its declaration, or else its first use. */
export async function positionOf(
  session: Session,
  path: string,
  text: string,
  symbol: string,
  line?: number,
): Promise<Position> {
  const parts = partsOf(symbol);
  const name = nameIn(symbol);
  const word = new RegExp(`(?<![\\p{ID_Continue}$])${RegExp.escape(name)}(?![\\p{ID_Continue}$])`, 'gu');
  const places = linesOf(text).flatMap((words, at) =>
    [...words.matchAll(word)].map(({ index }) => ({ line: at, character: index })),
  );
  if (!name || places.length === 0)
    throw new ToolError(`${symbol} is not in that file.`, 'Check its spelling with grep.');
  if (line !== undefined)
    return places.reduce((best, place) =>
      Math.abs(place.line + 1 - line) < Math.abs(best.line + 1 - line) ? place : best,
    );

  const declared = (await symbolsIn(session, path)).filter(
    (each) => bareName(each.name) === name && isQualifiedBy([...each.within, each.name].join(' '), parts),
  );
  const outermost = declared.filter(
    ({ within }) => within.length === Math.min(...declared.map((each) => each.within.length)),
  );
  if (new Set(outermost.map(({ within, name: full }) => [...within, full].join('.'))).size > 1) {
    const choices = outermost.map(
      ({ within, name: full, at }) => `line ${at.line + 1}: ${[...within, full].join('.')}`,
    );
    throw new ToolError(
      `Several symbols in that file are named ${symbol}:\n${choices.join('\n')}`,
      'Give the line of one.',
      'invalid',
    );
  }
  const { at } = outermost[0] ?? {};
  const isFrom = (place: Position): boolean =>
    at !== undefined && (place.line > at.line || (place.line === at.line && place.character >= at.character));
  const isInCode = (place: Position): boolean => !/^\s*(\/\/|\/?\*|#\s)/.test(linesOf(text)[place.line] ?? '');
  return places.find(isFrom) ?? places.find(isInCode) ?? (places[0] as Position);
}
