import { basename, extname } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Finding } from '../../../shared/findings.ts';
import { messageOf, type Problem } from '../../../shared/problems.ts';
import { MOST_STEPS, type Team, teamSchema } from '../../../shared/teams/schema.ts';

export type Path = Finding['path'];

/** A team's file, read but not yet checked against anything else. */
export interface Reading {
  team?: Team;
  /** For a Markdown file: the same team in YAML. */
  yaml?: string;
  findings: Finding[];
  placeOf(path: Path): Pick<Finding, 'line' | 'column'>;
}

// YAML takes `prompt: {{input}}` for a map, and refuses `prompt: Build this: it`, though each can mean only one thing.
const UNQUOTED =
  /^( *(?:- +)?)((?:prompt|run|if|for_?each|approve|title|description|instructions): +)(\{\{.*|[^\s"'[{|>&!#*][^#\n]*:(?: .*)?)$/gim;
const NUMERIC_FIELDS = ['timeout', 'max', 'maxTurns', 'serve', 'ports'];

const plain = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');
const spellings = (keys: string[]): Map<string, string> => new Map(keys.map((key) => [plain(key), key]));
const TEAM_KEYS = spellings(Object.keys(teamSchema.shape));
const STEP_KEYS = spellings(Object.keys(teamSchema.shape.steps.element.shape));

function respell(node: unknown, known: Map<string, string>): void {
  if (!isMap(node)) return;
  node.items = node.items.filter(({ value }) => !(value === null || (isScalar(value) && value.value === null)));
  for (const { key } of node.items) {
    const proper = isScalar(key) && known.get(plain(String(key.value)));
    if (proper && !node.has(proper)) key.value = proper;
  }
}

/** Lines keep their numbers. */
function parse(content: string, lineCounter: LineCounter): Document {
  const text = content
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00A0\u3000]+/gm, (indent) => indent.replaceAll('\u00A0', ' ').replaceAll('\u3000', '  '))
    .replace(/^```\w*$/gm, '');
  const blocks: [number, number][] = [];
  visit(parseDocument(text), {
    Scalar(_, { type, range }) {
      if (range && type !== 'PLAIN') blocks.push([range[0], range[1]]);
    },
  });
  const mended = text.replace(UNQUOTED, (line: string, indent: string, key: string, value: string, at: number) =>
    blocks.some(([from, to]) => from <= at && at < to) ? line : indent + key + JSON.stringify(value.trim()),
  );
  const document = parseDocument(mended, { lineCounter, prettyErrors: false, merge: true });
  respell(document.contents, TEAM_KEYS);
  const steps = document.get('steps');
  if (isSeq(steps)) for (const step of steps.items) respell(step, STEP_KEYS);
  visit(document, {
    // A version such as 1.10, or a mode such as 0755, stays as it was written.
    Pair(_, { key, value }) {
      if (!isScalar(key) || NUMERIC_FIELDS.includes(String(key.value))) return;
      for (const node of isSeq(value) ? value.items : [value]) {
        if (isScalar(node) && typeof node.value === 'number' && node.source !== String(node.value))
          node.value = node.source;
      }
    },
  });
  return document;
}

export function readYamlTeam(file: string, content: string, source: Team['source']): Reading {
  const lines = new LineCounter();
  const document = parse(content, lines);
  const placeAt = (offset: number): Pick<Finding, 'line' | 'column'> => {
    const { line, col } = lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const placeOf: Reading['placeOf'] = (path) =>
    placeAt(path.map((_, at) => document.getIn(path.slice(0, at + 1), true)).findLast(isNode)?.range?.[0] ?? 0);
  const fault = (path: Path, problem: Problem, place = placeOf(path)): Finding => ({
    file,
    ...place,
    path,
    severity: 'error',
    problem,
  });
  const unreadable = (detail: string, offset = 0): Reading => ({
    placeOf,
    findings: [fault([], { code: 'teamSyntax', params: { detail } }, placeAt(offset))],
  });

  const [error] = document.errors;
  if (error) return unreadable(error.message, error.pos[0]);
  if (!isMap(document.contents)) return unreadable('expected “steps:” with a list under it');
  const steps = document.get('steps');
  if (isSeq(steps) && steps.items.length > MOST_STEPS)
    return { placeOf, findings: [fault(['steps'], { code: 'teamTooLarge', params: { limit: MOST_STEPS } })] };
  let written: unknown;
  try {
    written = document.toJS();
  } catch (cause) {
    return unreadable(messageOf(cause));
  }

  const parsed = teamSchema.safeParse(written);
  if (parsed.success) {
    const { $schema: _, name = basename(file, extname(file)), ...fields } = parsed.data;
    return { team: { ...fields, name, file, source }, findings: [], placeOf };
  }
  const findings = parsed.error.issues.flatMap((issue) => {
    const path = issue.path.map((part) => (typeof part === 'number' ? part : String(part)));
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((field) =>
        fault([...path, field], { code: 'teamUnknownField', params: { field, where: nameOf(document, path) } }),
      );
    const field = path.findLast((part) => typeof part === 'string') ?? '';
    const code = document.hasIn(path) ? 'teamBadValue' : 'teamFieldMissing';
    return fault(path, { code, params: { field, where: nameOf(document, path), detail: issue.message } });
  });
  return { findings, placeOf };
}

function nameOf(document: Document, [top, index]: Path): string {
  const isStep = top === 'steps' && typeof index === 'number';
  const name = document.getIn(isStep ? ['steps', index, 'id'] : ['name']);
  if (typeof name === 'string' || typeof name === 'number') return String(name);
  return isStep ? `#${index + 1}` : 'team';
}
