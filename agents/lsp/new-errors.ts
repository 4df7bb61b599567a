import { basename, dirname, extname, join } from 'node:path';
import type { Diagnostic } from 'vscode-languageserver-protocol/node';
import { diffView } from '../files/diff-view.ts';
import { shortPath } from '../files/real-path.ts';
import { ripgrep } from '../files/ripgrep.ts';
import type { Caller } from '../harness/tool.ts';
import { textOnDisk } from './documents.ts';
import type { Session } from './server.ts';
import { bareName, linesOf, symbolsIn } from './symbols.ts';

const MOST_USERS = 10;
const MOST_RANKED = 200;
const MOST_NAMES = 30;
const MOST_SHOWN = 12;
const LONGEST_MESSAGE = 400;

const isError = ({ severity = 1 }: Diagnostic): boolean => severity === 1;
const messageOf = ({ message }: Diagnostic): string =>
  typeof message === 'string' ? message : (message as { value: string }).value;

export function diagnosticLine(short: string, diagnostic: Diagnostic): string {
  const words = messageOf(diagnostic).replace(/\s+/g, ' ').slice(0, LONGEST_MESSAGE).toWellFormed();
  return `${short}:${diagnostic.range.start.line + 1}: ${isError(diagnostic) ? '' : 'warning: '}${words}`;
}

/** The lines of `before` that were changed, or next to which something was put, counted from 0. */
function changedLines(before: string, after: string): number[] {
  return diffView('', before, after).hunks.flatMap(({ oldStart, lines }) => {
    let line = oldStart - 1;
    return lines.flatMap((text) => (text.startsWith(' ') ? (line++, []) : text.startsWith('-') ? line++ : line));
  });
}

/** The files most likely to use what an edit changed. Asking for references would be exact, but can take seconds. */
async function likelyUsers(session: Session, path: string, before: string, after: string): Promise<string[]> {
  const { root, kind } = session.site;
  const lines = changedLines(before, after);
  const symbols = await symbolsIn(session, path).catch(() => []);
  const touched = symbols.filter(
    ({ range, within }) =>
      within.length < 2 && lines.some((line) => range.start.line <= line && line <= range.end.line),
  );
  // A macro or a re-export is no symbol, but it is a word that has gone.
  const kept = new Set(after.match(/[\p{ID_Continue}$]+/gu));
  const gone = (before.match(/[\p{ID_Start}$_][\p{ID_Continue}$]{2,}/gu) ?? []).filter((word) => !kept.has(word));
  const names = [...new Set([...touched.map(({ name }) => bareName(name)), ...gone])].slice(0, MOST_NAMES);
  if (names.length === 0) return [];

  const types = Object.keys(kind.languageIds).map((extension) => `--type-add=own:*${extension}`);
  const search = [
    '--files-with-matches',
    '--word-regexp',
    '--fixed-strings',
    ...types,
    '--type=own',
    ...names.map((name) => `--regexp=${name}`),
  ];
  const { lines: found } = await ripgrep(search, { cwd: root, maxCharacters: 200_000 });
  const users = found
    .map((file) => join(root, file))
    .filter((file) => file !== path)
    .sort();
  if (users.length <= MOST_USERS) return users;

  const stem = basename(path, extname(path));
  const ownName = /^(index|mod|__init__)$/.test(stem) ? basename(dirname(path)) : stem;
  const ranked = users.slice(0, MOST_RANKED).map(async (file) => {
    const imports = (await textOnDisk(file))?.includes(ownName) ?? false;
    return { file, rank: 2 * Number(imports) + Number(dirname(file) === dirname(path)) };
  });
  return (await Promise.all(ranked))
    .toSorted((a, b) => b.rank - a.rank)
    .slice(0, MOST_USERS)
    .map(({ file }) => file);
}

/** Those of `now` that `earlier` did not have. Lines move, so errors are told apart by their words and their line's text. */
function added(now: Diagnostic[], earlier: Diagnostic[], text: { now: string; earlier: string }): Diagnostic[] {
  const [linesNow, linesThen] = [linesOf(text.now), linesOf(text.earlier)];
  const old = earlier.map((each) => ({ message: messageOf(each), line: linesThen[each.range.start.line]?.trim() }));
  const take = (isSame: (known: (typeof old)[number]) => boolean): boolean => {
    const at = old.findIndex(isSame);
    return at >= 0 && old.splice(at, 1).length > 0;
  };
  return now
    .filter(
      (each) =>
        !take(({ message, line }) => message === messageOf(each) && line === linesNow[each.range.start.line]?.trim()),
    )
    .filter((each) => !take(({ message }) => message === messageOf(each)));
}

/**
 * The errors that edits caused, in the edited files and those that use them. `edits` holds each file's earlier text.
 * Only if there are errors is the server given that text, to learn which of them were there before.
 */
export async function newErrors(
  session: Session,
  edits: Map<string, string>,
  caller: Caller,
): Promise<string | undefined> {
  const { documents } = session;
  const texts = new Map<string, string>();
  const users = new Set<string>();
  for (const [path, before] of edits) {
    const after = await textOnDisk(path);
    if (after === undefined || after === before) continue;
    texts.set(path, after);
    await documents.set(path, before);
    for (const user of await likelyUsers(session, path, before, after)) users.add(user);
  }
  const edited = [...texts];
  for (const [path, after] of edited) await documents.set(path, after);
  for (const path of [...users.difference(texts)].slice(0, 2 * MOST_USERS)) {
    const text = caller.isAllowed({ kind: 'read', path }) ? await documents.load(path) : undefined;
    if (text !== undefined) texts.set(path, text);
  }

  const errorsIn = async (paths: string[]): Promise<Map<string, Diagnostic[]>> =>
    new Map([...(await documents.diagnose(paths))].map(([path, all]) => [path, all.filter(isError)]));
  const faulty = [...(await errorsIn([...texts.keys()]))].filter(([, errors]) => errors.length > 0);
  if (faulty.length === 0) return undefined;
  for (const [path] of edited) await documents.set(path, edits.get(path) ?? '');
  const earlier = await errorsIn(faulty.map(([path]) => path));
  for (const [path, after] of edited) await documents.set(path, after);

  const lines = faulty.flatMap(([path, errors]) => {
    const now = texts.get(path) ?? '';
    return added(errors, earlier.get(path) ?? [], { now, earlier: edits.get(path) ?? now }).map((error) =>
      diagnosticLine(shortPath(caller.workspace, path), error),
    );
  });
  if (lines.length === 0) return undefined;
  const files = edited.map(([path]) => shortPath(caller.workspace, path)).join(', ');
  const more = lines.length > MOST_SHOWN ? [`… and ${lines.length - MOST_SHOWN} more.`] : [];
  return [`New errors after the change to ${files}:`, ...lines.slice(0, MOST_SHOWN), ...more].join('\n');
}
