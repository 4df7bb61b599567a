import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { REFERENCE } from '../../shared/teams/references.ts';
import { parseCommand, type Part } from '../harness/commands/parse.ts';
import { innerCommands } from '../harness/commands/wrappers.ts';
import { quoted } from '../harness/shell/runner.ts';

type Quoting = 'bare' | 'single' | 'double' | 'code';

const INTERPRETER = /^(node|deno|bun|python[\d.]*|perl|ruby|php|pwsh|powershell|osascript|lua)$/;
const TAKES_CODE = /^(-[a-z]*[cepr]|--eval|--print|-command|eval)$/i;
// These hand their words to another shell, or work them out as arithmetic, which runs what stands in a subscript.
const EVALUATES = /^(ssh|su|let|declare|typeset)$/;

const markOf = (index: number): string => `CADREVALUE${index}X`;

function takesAsCode({ program, args }: Part, mark: string): boolean {
  const at = args.findIndex(({ text }) => text.includes(mark));
  if (program.includes(mark)) return true;
  if (at < 0) return false;
  if (EVALUATES.test(program)) return true;
  if (INTERPRETER.test(program) && TAKES_CODE.test(args[at - 1]?.text ?? '')) return true;
  return innerCommands(program, args).sources.some(({ text }) => text.includes(mark));
}

/** The nodes round a mark, outermost first. */
function nodesAround(node: SyntaxNode, mark: string): SyntaxNode[] | undefined {
  let inner: SyntaxNode[] | undefined;
  forEachChild(node, (child) => void (inner ??= nodesAround(child, mark)));
  if (inner) return [node, ...inner];
  const text = 'text' in node ? node.text : 'value' in node ? node.value : undefined;
  return typeof text === 'string' && text.includes(mark) ? [node] : undefined;
}

function quotingAt(marked: string, mark: string): Quoting {
  const { parts } = parseCommand(marked);
  if (parts.some((part) => takesAsCode(part, mark))) return 'code';
  let quoting: Quoting = 'bare';
  for (const node of nodesAround(parse(marked), mark) ?? []) {
    if (/^(Arithmetic|ParameterExpansion|AnsiCQuoted)/.test(node.type)) return 'code';
    if (node.type === 'TestCommand' && / -(eq|ne|lt|le|gt|ge|v) /.test(marked.slice(node.pos, node.end))) return 'code';
    if (node.type === 'HereDoc' || node.type === 'HereString') {
      const isFedToCode = parts.some(
        ({ program, wraps }) => (wraps && program.endsWith('sh')) || INTERPRETER.test(program),
      );
      if (node.type === 'HereDoc' ? isFedToCode || /<<-?\s*['"\\]/.test(marked) : parts.some(({ wraps }) => wraps))
        return 'code';
    }
    if (node.type === 'SingleQuoted') quoting = 'single';
    if (node.type === 'DoubleQuoted' || node.type === 'HereDoc') quoting = 'double';
    if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') quoting = 'bare';
  }
  return quoting;
}

function placesIn(command: string): { reference: string; quoting: Quoting }[] {
  const references: string[] = [];
  const marked = command.replace(REFERENCE, (_, reference: string) => markOf(references.push(reference) - 1));
  return references.map((reference, index) => ({ reference, quoting: quotingAt(marked, markOf(index)) }));
}

/** The references that stand where their value would be run rather than read. */
export const referencesAsCode = (command: string): string[] =>
  placesIn(command).flatMap(({ reference, quoting }) => (quoting === 'code' ? reference : []));

/** Each value goes into a variable, which the shell never reads as syntax, and stays one word in whatever quotes it stands. */
export function fillCommand(command: string, textOf: (reference: string) => string): string {
  const places = placesIn(command);
  const names = [...new Set(places.map(({ reference }) => reference))];
  const uses = places.map(({ reference, quoting }) => {
    const use = `\${cadre_value${names.indexOf(reference) + 1}}`;
    return quoting === 'double' ? use : quoting === 'single' ? `'"${use}"'` : `"${use}"`;
  });
  const assignments = names.map((reference, index) => `cadre_value${index + 1}=${quoted(textOf(reference))}; `);
  return assignments.join('') + command.replace(REFERENCE, () => uses.shift() ?? '');
}
