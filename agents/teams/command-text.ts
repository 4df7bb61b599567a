import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { REFERENCE } from '../../shared/teams/references.ts';
import { parseCommand } from '../harness/commands/parse.ts';
import { quoted } from '../harness/shell/runner.ts';
import { feedsCode, isRun } from './value-as-code.ts';

type Quoting = 'bare' | 'single' | 'double' | 'document' | 'code';

interface Place {
  reference: string;
  quoting: Quoting;
}

const PLAIN = /^[\p{L}\p{N}_@%+=:,./ -]{0,200}$/u;
// `${{ input }}` is how GitHub's workflows write a reference, and means nothing to a shell.
const WRITTEN = new RegExp(`((?<!\\\\)\\$)?${REFERENCE.source}`, 'gu');

const markOf = (index: number): string => `CADREVALUE${index}X`;

/** The nodes round a mark, outermost first. */
function nodesAround(node: SyntaxNode, mark: string): SyntaxNode[] | undefined {
  let inner: SyntaxNode[] | undefined;
  forEachChild(node, (child) => void (inner ??= nodesAround(child, mark)));
  if (inner) return [node, ...inner];
  const text = 'text' in node ? node.text : 'value' in node ? node.value : undefined;
  return typeof text === 'string' && text.includes(mark) ? [node] : undefined;
}

function quotingAt(marked: string, mark: string): Quoting {
  if (isRun(marked, mark)) return 'code';
  let quoting: Quoting = 'bare';
  for (const { type } of nodesAround(parse(marked), mark) ?? []) {
    if (/^(Arithmetic|ParameterExpansion|AnsiCQuoted)/.test(type)) return 'code';
    if (type === 'HereDoc' && (feedsCode(marked) || /<<-?\s*['"\\]/.test(marked))) return 'code';
    if (type === 'HereString' && parseCommand(marked).parts.some(({ wraps }) => wraps)) return 'code';
    if (type === 'SingleQuoted') quoting = 'single';
    if (type === 'DoubleQuoted' || type === 'LocaleString') quoting = 'double';
    if (type === 'HereDoc') quoting = 'document';
    if (type === 'CommandExpansion' || type === 'ProcessSubstitution') quoting = 'bare';
  }
  // A backslash would take the quote off the value.
  const isEscaped = new RegExp(`(?<!\\\\)(\\\\\\\\)*\\\\${mark}`).test(marked);
  return isEscaped && quoting !== 'single' ? 'code' : quoting;
}

function placesIn(command: string): Place[] {
  const references: string[] = [];
  const marked = command.replace(WRITTEN, (_, _dollar, reference: string) => markOf(references.push(reference) - 1));
  return references.map((reference, index) => ({ reference, quoting: quotingAt(marked, markOf(index)) }));
}

/** The references that stand where their value would be run rather than read. */
export const referencesAsCode = (command: string): string[] =>
  placesIn(command).flatMap(({ reference, quoting }) => (quoting === 'code' ? reference : []));

/**
 * A value stays one word in whatever quotes it stands. A plain one is written out, so that rules and the person who
 * approves see it. Any other goes into a variable, which the shell never reads as syntax.
 */
export function fillCommand(command: string, textOf: (reference: string) => string): string {
  const places = placesIn(command);
  const names: string[] = [];
  function use({ reference, quoting }: Place, dollar = ''): string {
    const value = textOf(reference);
    const isPlain = quoting !== 'document' && PLAIN.test(value);
    if (!isPlain && !names.includes(reference)) names.push(reference);
    const word = isPlain ? value : `\${cadre_value${names.indexOf(reference) + 1}}`;
    if (quoting === 'single') return isPlain ? dollar + word : `${dollar}'"${word}"'`;
    // The empty quotes end the name of a variable that stands just before it.
    if (quoting === 'double') return isPlain ? `""${word}` : word;
    return quoting === 'document' ? word : `"${word}"`;
  }
  const filled = command.replace(WRITTEN, (_, dollar?: string) => use(places.shift() as Place, dollar));
  return names.map((reference, index) => `cadre_value${index + 1}=${quoted(textOf(reference))}; `).join('') + filled;
}
