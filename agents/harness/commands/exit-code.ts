import { parse, type SyntaxNode } from 'unbash';
import { parseCommand, type Part } from './parse.ts';

/** The parts that an exit code of 0 vouches for. In `npm test | tail` and `npm test || true` the test is not one. */
export function partsBehindExitCode(command: string): Part[] {
  const options = parseCommand(command)
    .parts.filter(({ program }) => program === 'set')
    .flatMap(({ args }) => args.map(({ text }) => text));
  const stopsAtFailure = options.some((option) => /^(-\w*e|errexit)/.test(option));

  function within(node: SyntaxNode): Part[] {
    const among = (nodes: readonly SyntaxNode[], all: boolean): Part[] => nodes.slice(all ? 0 : -1).flatMap(within);
    if (node.type === 'Script' || node.type === 'CompoundList') return among(node.commands, stopsAtFailure);
    if (node.type === 'Statement') return node.background ? [] : within(node.command);
    if (node.type === 'Pipeline') return among(node.commands, options.includes('pipefail'));
    if (node.type === 'AndOr')
      return node.commands
        .slice(node.operators.includes('||') ? node.operators.lastIndexOf('||') + 2 : 0)
        .flatMap(within);
    if (node.type === 'Subshell' || node.type === 'BraceGroup') return within(node.body);
    return node.type === 'Command' ? parseCommand(command.slice(node.pos, node.end)).parts : [];
  }
  return within(parse(command));
}
