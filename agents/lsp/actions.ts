import type { Hover, Location, LocationLink, WorkspaceEdit } from 'vscode-languageserver-protocol/node';
import type { ToolResult } from '../../shared/results.ts';
import { isInside, realPath, shortPath } from '../files/real-path.ts';
import { readText } from '../files/workspace-file.ts';
import { type ToolContext, ToolError } from '../harness/tool.ts';
import type { LspInput } from '../tools/lsp.ts';
import { kindFor } from './catalog.ts';
import { pathOf, uriOf } from './connection.ts';
import { textOnDisk } from './documents.ts';
import { serversOf } from './edits.ts';
import { originalOf, type Site } from './launch.ts';
import { declarationOf, foundLine, nameIn, positionOf, searchSymbols } from './locate.ts';
import { diagnosticLine } from './new-errors.ts';
import { applyRename } from './rename.ts';
import type { Session } from './server.ts';
import { rootOf } from './survey.ts';
import { kindInWords, linesOf, symbolsIn } from './symbols.ts';

const MOST_LISTED = 100;
const LONGEST_LINE = 160;
// Methods, functions and constructors. What is declared inside them is of no use in an outline.
const HAS_LOCALS = [6, 9, 12];

function listing(lines: string[], none: string, count = lines.length): ToolResult {
  const more = count > MOST_LISTED ? [`… and ${count - MOST_LISTED} more.`] : [];
  return { text: [...lines.slice(0, MOST_LISTED), ...more].join('\n') || none, view: { kind: 'matches', count } };
}

type Places = Location | (Location | LocationLink)[] | null;

const placesIn = (found: Places): { path: string; line: number }[] =>
  [found ?? []]
    .flat()
    .map((each) => ('uri' in each ? each : { uri: each.targetUri, range: each.targetSelectionRange }))
    .map(({ uri, range }) => ({ path: pathOf(uri), line: range.start.line }));

/** A hover tells a constant's value. */
function refuseIfUnreadable(declared: Places, context: ToolContext): void {
  if (
    placesIn(declared).some(
      ({ path }) => isInside(context.workspace, path) && !context.isAllowed({ kind: 'read', path }),
    )
  )
    throw new ToolError('It is declared in a file that you may not read.', 'Go on without it.', 'refused');
}

/** Each with its line's text, if the agent may read that file. */
async function locations(found: Places, site: Site, context: ToolContext): Promise<ToolResult> {
  const places = placesIn(found).map(({ path, line }) => ({ path: originalOf(site, path), line }));
  const distinct = [...new Map(places.map((place) => [`${place.path}:${place.line}`, place])).values()];
  const shown = distinct.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line).slice(0, MOST_LISTED);
  const lines = [];
  for (const [path, own] of Map.groupBy(shown, (place) => place.path)) {
    const mayRead = context.isAllowed({ kind: 'read', path: realPath('/', path) });
    const text = linesOf((mayRead && (await textOnDisk(path))) || '');
    for (const { line } of own)
      lines.push(
        `${shortPath(context.workspace, path)}:${line + 1}: ${(text[line] ?? '').trim().slice(0, LONGEST_LINE).toWellFormed()}`.trim(),
      );
  }
  return listing(lines, 'None found.', distinct.length);
}

async function outline(session: Session, path: string): Promise<ToolResult> {
  const symbols = await symbolsIn(session, path);
  const hidden = new Set(
    symbols.filter(({ kind }) => HAS_LOCALS.includes(kind)).map(({ within, name }) => [...within, name].join('\0')),
  );
  const lines = symbols
    .filter(({ within }) => !within.some((_, at) => hidden.has(within.slice(0, at + 1).join('\0'))))
    .map(
      ({ name, kind, within, range }) =>
        `${'  '.repeat(within.length)}${kindInWords(kind)} ${name} ${range.start.line + 1}-${range.end.line + 1}`,
    );
  return listing(lines, 'No symbols.');
}

function hoverText(hover: Hover | null): string {
  const parts = [hover?.contents ?? []].flat().map((part) => (typeof part === 'string' ? part : part.value));
  return parts.join('\n').trim() || 'Nothing is known of it.';
}

function withFile<T>(
  context: ToolContext,
  path: string,
  work: (session: Session, text: string) => Promise<T>,
): Promise<T> {
  const kind = kindFor(context.settings.lsp, path);
  if (!kind) throw new ToolError('No language server handles that kind of file.', 'Use grep.');
  if (!isInside(context.workspace, path)) throw new ToolError('That file is outside the workspace.', 'Use read.');
  return serversOf(context).use(context, kind, rootOf(kind, path, context.workspace).root, async (session) => {
    const { text } = await readText(path);
    await session.documents.set(path, text);
    return work(session, text);
  });
}

const required = <T>(value: T | undefined, name: string, { action }: LspInput): T => {
  if (value === undefined || value === '') throw new ToolError(`${action} needs ${name}.`, 'Give it.', 'invalid');
  return value;
};

export async function runLsp(input: LspInput, context: ToolContext): Promise<ToolResult> {
  const { action } = input;
  const { workspace, definition } = context;
  const given =
    input.path && realPath(context.cwd, input.path) !== context.cwd ? realPath(context.cwd, input.path) : undefined;
  if (action === 'symbols' && given) return withFile(context, given, (session) => outline(session, given));
  if (action === 'diagnostics') {
    const path = required(given, 'a path', input);
    const found = await withFile(
      context,
      path,
      async (session) => (await session.indexed(), session.documents.diagnose([path])),
    );
    const serious = found.get(path)?.filter(({ severity = 1 }) => severity <= 2) ?? [];
    return listing(
      serious.map((each) => diagnosticLine(shortPath(workspace, path), each)),
      `No errors or warnings. ${kindFor(context.settings.lsp, path)?.caveat ?? ''}`.trim(),
    );
  }

  const symbol = required(input.symbol, 'a symbol', input);
  if (action === 'symbols')
    return listing(
      (await searchSymbols(context, symbol)).map((each) => foundLine(each, workspace)),
      'None found.',
    );
  if (action === 'rename' && !definition.tools.includes('edit'))
    throw new ToolError('You may not edit files.', 'Describe the change in your answer.', 'refused');
  const newName = action === 'rename' ? required(input.to, 'the new name in `to`', input) : undefined;
  // Pyright, for one, would write it into every file.
  if (newName !== undefined && /[\s.,;:()[\]{}]|^\d/.test(newName))
    throw new ToolError(`${newName} is not a name.`, 'Give the new name alone in `to`.', 'invalid');
  const declared = given ? undefined : await declarationOf(context, symbol);
  const path = given ?? declared?.path ?? '';

  const askedAt = Date.now();
  const { result, isWhole, site } = await withFile(context, path, async (session, text) => {
    const position = await positionOf(session, path, text, symbol, declared ? declared.line + 1 : input.line);
    const indexed = action === 'hover' || (await session.indexed());
    if (!indexed && action === 'rename')
      throw new ToolError('The server is still indexing, and would miss some uses.', 'Make the call again later.');
    const params = { textDocument: { uri: uriOf(path) }, position, newName, context: { includeDeclaration: true } };
    if (action === 'hover')
      refuseIfUnreadable(await session.request<Places>('textDocument/definition', params).catch(() => null), context);
    return {
      result: await session.request<unknown>(`textDocument/${action}`, params),
      isWhole: indexed,
      site: session.site,
    };
  });
  if (action === 'hover') return { text: hoverText(result as Hover | null) };
  if (action === 'rename') return applyRename(context, (result as WorkspaceEdit | null) ?? {}, nameIn(symbol), askedAt);
  const found = await locations(result as Places, site, context);
  return isWhole ? found : { ...found, text: `${found.text}\n[The server is still indexing, so there may be more.]` };
}
