// Whether a command would run a value rather than read it. The value stands in the command as a mark.
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { readOptions, valuesOf } from '../harness/commands/options.ts';
import { parseCommand, type Part, type Word } from '../harness/commands/parse.ts';
import { innerCommands } from '../harness/commands/wrappers.ts';

const SHELL = /^(ba|da|z|k|a|fi)?sh$/;
const INTERPRETER = /^(node|deno|bun|python[\d.]*|perl|ruby|php|pwsh|powershell|osascript|lua)$/;
const TAKES_CODE = /^(-[a-z]*[cepr]|--eval|--print|-command|eval)$/i;
// The options after a script or a module are its own.
const STARTS_SCRIPT = /^-m$|\.([cm]?[jt]s|py|pl|rb|php|ps1|lua)$/;
const JOINED_TO_CODE = /^(-[cepr]|--eval=|--print=)/;
// These hand their words to another shell, or work them out as arithmetic, which runs what stands in a subscript.
const EVALUATES = /^(ssh|su|let|declare|typeset|read)$/;

/** Whether a text holds the value. The variables in a literal one are for another shell to read. */
type Holds = (word: Word) => boolean;

function allNodes(node: SyntaxNode): SyntaxNode[] {
  const nodes = [node];
  for (const each of nodes) forEachChild(each, (child) => void nodes.push(child));
  return nodes;
}

/** The scripts of `awk` and `sed`, both of which can start a program. */
function scriptsOf({ program, args }: Part): Word[] {
  if (!/^([gmn]?awk|g?sed)$/.test(program)) return [];
  const options = readOptions(args, ['-e', '--expression', '-f', '--file', '-v', '-F']);
  const given = valuesOf(options, '-e', '--expression', '-f', '--file');
  return given.length > 0 ? given : options.operands.slice(0, 1);
}

function runsIt(part: Part, holds: Holds): boolean {
  const { program, written, args } = part;
  if (holds({ text: written, literal: program !== '' })) return true;
  if ([...innerCommands(program, args).sources, ...scriptsOf(part)].some(holds)) return true;
  return args.some((arg, at) => {
    if (!holds(arg)) return false;
    // The interpreter may come later in the line, as after `docker exec`.
    const before = [program, ...args.slice(0, at).map(({ text }) => text)];
    const last = before.at(-1) ?? '';
    if (/^(source|\.)$/.test(program)) return at === 0 && arg.text.startsWith('<(');
    if (EVALUATES.test(program) || (last === '-v' && /^(printf|test|\[)$/.test(program))) return true;
    const isInterpreted =
      before.findLastIndex((word) => INTERPRETER.test(word)) > before.findLastIndex((word) => STARTS_SCRIPT.test(word));
    if (isInterpreted && (TAKES_CODE.test(last) || JOINED_TO_CODE.test(arg.text))) return true;
    return /^-[a-z]*c$/.test(last) && (program === 'npx' || before.some((word) => SHELL.test(word)));
  });
}

/** As `sh`, `python3` and `xargs -I{} sh -c` do. */
function runsItsInput(command: string): boolean {
  const { parts } = parseCommand(command);
  const fillsIn = parts.some(({ program, args }) => program === 'xargs' && args.some(({ text }) => /^-i/i.test(text)));
  return parts.some(({ program, args }) =>
    SHELL.test(program)
      ? fillsIn || innerCommands(program, args).sources.some(({ text }) => text === '')
      : INTERPRETER.test(program) && args.every(({ text }) => text === '-'),
  );
}

/** The names by which the value may be known: a script's arguments, and each variable that is given it. */
function aliasesOf(marked: string, mark: string): string[] {
  const names = new Set(['\\d', '[@*]']);
  const { parts, assignments } = parseCommand(marked);
  const loops = [...marked.matchAll(/\bfor\s+(\w+)\s+in\s([^;\n]*)/g)].map(([, name, list]) => `${name}=${list}`);
  const exported = parts.flatMap(({ program, args }) => (/^(export|local|readonly)$/.test(program) ? args : []));
  const given = [...assignments, ...loops, ...exported.map(({ text }) => text)];
  const sources = new Set([mark]);
  for (const source of sources) {
    for (const [, name = '', value = ''] of given.map((each) => /^(\w+)\+?=(.*)$/s.exec(each) ?? [])) {
      if (!new RegExp(source).test(value)) continue;
      names.add(name);
      sources.add(`\\$\\{?${name}\\b`);
    }
  }
  return [...names];
}

export function isRun(marked: string, mark: string): boolean {
  const aliases = aliasesOf(marked, mark);
  const used = new RegExp(`\\$\\{?(${aliases.join('|')})(?!\\w)`);
  const holds: Holds = ({ text, literal }) => text.includes(mark) || (!literal && used.test(text));
  if (parseCommand(marked).parts.some((part) => runsIt(part, holds))) return true;

  // Arithmetic reads a variable by its bare name.
  const named = aliases.filter((name) => /^\w+$/.test(name));
  const isCounted = (text: string): boolean =>
    holds({ text, literal: false }) || text.split(/\W+/).some((word) => named.includes(word));
  const textOf = ({ pos, end }: SyntaxNode): string => marked.slice(pos, end);
  return allNodes(parse(marked)).some((node) => {
    const text = textOf(node);
    if (node.type.startsWith('Arithmetic')) return node.type !== 'ArithmeticFor' && isCounted(text);
    if (node.type === 'TestCommand') return / -(eq|ne|lt|le|gt|ge|v) /.test(text) && isCounted(text);
    if (node.type === 'Assignment') return isCounted(/^\w+\[(.*?)\]\+?=/s.exec(text)?.[1] ?? '');
    if (node.type !== 'Pipeline') return false;
    const stages = node.commands.map(textOf);
    const from = stages.findIndex((stage) => holds({ text: stage, literal: false }));
    return from >= 0 && stages.slice(from + 1).some(runsItsInput);
  });
}

/** Whether some part would run a here-document that it is fed. */
export const feedsCode = (marked: string): boolean =>
  parseCommand(marked).parts.some(({ program, wraps }) => (wraps && SHELL.test(program)) || INTERPRETER.test(program));
