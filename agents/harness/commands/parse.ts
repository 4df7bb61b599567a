import { posix } from 'node:path';
import { type Command, type CommandArgument, forEachChild, parse, type SyntaxNode } from 'unbash';
import { innerCommands } from './wrappers.ts';

export interface Word {
  text: string;
  /** False when the shell will expand it, so that `text` is not what the program gets. */
  literal: boolean;
}

/** One program that a command starts, wherever in it that is. */
export interface Part {
  /** Without its folder. Empty when it is known only once the command runs. */
  program: string;
  /** As the command has it, with any folder. */
  written: string;
  /** Whether it was named by a path, and so may be any file of that name. */
  byPath: boolean;
  args: Word[];
  /** It only starts other parts, which are listed too, as `env` and `sh -c` do. */
  wraps: boolean;
  /** Where earlier `cd`s have led, relative to the start. */
  folder: string;
}

export interface Script {
  parts: Part[];
  /** Each `NAME=value`, or an empty text for one that the shell works out. */
  assignments: string[];
  redirectsToFile: boolean;
  /** The files on either side of a redirect, relative to the start. */
  redirects: NamedFile[];
}

export interface NamedFile {
  kind: 'read' | 'write';
  path: string;
}

const UNKNOWN: Word = { text: '', literal: false };
const DEEPEST_NESTING = 8;
const QUOTED = new Set(['Literal', 'SingleQuoted', 'AnsiCQuoted', 'DoubleQuoted']);
// Each of these can set a variable, or give a name another meaning.
const ASSIGNING = new Set([
  'For',
  'Select',
  'ArithmeticFor',
  'ArithmeticCommand',
  'ArithmeticExpansion',
  'ParameterExpansion',
  'TestCommand',
  'Function',
  'Coproc',
]);

let latest: { command: string; script: Script } | undefined;

/** Every part of a command: in pipelines, lists, substitutions and functions, and behind `sh -c`, `env` and the like. */
export function parseCommand(command: string): Script {
  // The policy, the git guard and the checkpoints each ask about the same command.
  if (latest?.command !== command) latest = { command, script: scriptOf(command) };
  return latest.script;
}

function scriptOf(command: string): Script {
  const script: Script = { parts: [], assignments: [], redirectsToFile: false, redirects: [] };
  let folder = '.';

  function addSource(source: Word, depth: number): void {
    if (!source.literal || depth > DEEPEST_NESTING) addWords([UNKNOWN], undefined, depth);
    // What is fixed in a text with expansions is still worth reading.
    if (depth <= DEEPEST_NESTING) visit(parse(source.text), depth);
  }

  function visit(node: SyntaxNode, depth: number): void {
    if (node.type === 'Script' && node.errors?.length) addWords([UNKNOWN], undefined, depth);
    if (node.type === 'Assignment') script.assignments.push(node.text);
    if (ASSIGNING.has(node.type)) script.assignments.push('');
    if (node.type === 'Redirect') {
      const harmless = /^[<>]&$/.test(node.operator) ? /^(\d+|-)$/ : /^\/dev\/(null|stdout|stderr)$/;
      if (!harmless.test(node.target?.text ?? '')) {
        const kind = node.operator.includes('>') ? 'write' : 'read';
        script.redirectsToFile ||= kind === 'write';
        script.redirects.push({ kind, path: within(folder, node.target?.value ?? '') });
      }
    }
    if (node.type === 'Command' && node.name) addWords([node.name, ...node.args].map(toWord), inputOf(node), depth);
    const before = folder;
    forEachChild(node, (child) => visit(child, depth));
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') folder = before;
  }

  function addWords([name = UNKNOWN, ...args]: Word[], input: Word | undefined, depth: number): void {
    const program = name.literal ? posix.basename(name.text).replace(/\.exe$/i, '') : '';
    const inner = innerCommands(program, args, input);
    script.parts.push({
      program,
      written: name.text,
      byPath: name.text.includes('/'),
      args,
      wraps: inner.wraps,
      folder,
    });
    script.assignments.push(...inner.assignments);
    if (program === 'cd' || program === 'pushd') folder = within(folder, args.at(-1)?.text ?? '~');
    const before = folder;
    folder = within(folder, inner.folder ?? '.');
    for (const words of inner.commands) addWords(words, input, depth);
    for (const source of inner.sources) addSource(source, depth + 1);
    folder = before;
  }

  addSource({ text: command, literal: true }, 0);
  return script;
}

export const within = (folder: string, path: string): string => (/^[/~]/.test(path) ? path : posix.join(folder, path));

function toWord(node: CommandArgument): Word {
  if (node.type === 'Assignment') return { text: node.text, literal: false };
  let literal = true;
  const look = (part: SyntaxNode): void => {
    literal &&= QUOTED.has(part.type);
    forEachChild(part, look);
  };
  forEachChild(node, look);
  return { text: node.value, literal };
}

/** What a here-document or here-string feeds it. */
function inputOf({ redirects }: Command): Word | undefined {
  const last = redirects.findLast(({ type }) => type !== 'Redirect');
  if (last?.type === 'HereDoc')
    return { text: last.body.text, literal: !last.body.parts?.some(({ type }) => type !== 'Literal') };
  return last?.type === 'HereString' && last.target ? toWord(last.target) : undefined;
}
