import { hasOption, readOptions } from './options.ts';
import { type NamedFile, type Part, type Script, within } from './parse.ts';

const READERS = /^(cat|head|tail|less|more|nl|tac|cut|sort|uniq|wc|diff|cmp|base64|xxd|od|strings|source|\.)$/;
const WRITERS = /^(tee|touch|mkdir|rm|rmdir|mv|truncate)$/;
// Their first operand is a pattern, a script or a mode.
const FILES_AFTER_FIRST = /^([ef]?grep|rg|sed|awk|jq|chmod|chown)$/;

function filesOf({ program, args, folder }: Part): NamedFile[] {
  const takesScript = FILES_AFTER_FIRST.test(program);
  const options = readOptions(args, takesScript ? ['-e', '--regexp', '--expression', '-A', '-B', '-C'] : []);
  const operands = options.operands.slice(takesScript && !hasOption(options, '-e', '--regexp', '--expression') ? 1 : 0);
  // A number is an option's value, as in `head -n 5`.
  const paths = operands.filter(({ text }) => !/^[+-]?\d*$/.test(text)).map(({ text }) => within(folder, text));
  const as = (kind: NamedFile['kind'], some = paths): NamedFile[] => some.map((path) => ({ kind, path }));

  if (program === 'cp' || program === 'ln') return [...as('read', paths.slice(0, -1)), ...as('write', paths.slice(-1))];
  if (program === 'mv') return [...as('read', paths.slice(0, -1)), ...as('write')];
  if (program === 'sed' && hasOption(options, '-i', '--in-place')) return [...as('read'), ...as('write')];
  if (WRITERS.test(program) || /^ch(mod|own)$/.test(program)) return as('write');
  return READERS.test(program) || takesScript ? as('read') : [];
}

/** The files that a command names to a common file program or in a redirect. What any other program opens is unknown. */
export const namedFiles = ({ parts, redirects }: Script): NamedFile[] =>
  [...parts.flatMap(filesOf), ...redirects].filter(({ path }) => !/^\/dev\/(null|std\w+)$/.test(path));
