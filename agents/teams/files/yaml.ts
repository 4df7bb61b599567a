import { basename, extname } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Finding } from '../../../shared/findings.ts';
import { messageOf, type Problem } from '../../../shared/problems.ts';
import { readAsMeant } from '../../../shared/teams/loose-yaml.ts';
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
const REMARK_AFTER_BRACES = /(?<=\}\})\s+#.*/;

/** Lines keep their numbers. */
function mended(content: string): string {
  const text = content
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00A0\u3000]+/gm, (indent) => indent.replaceAll('\u00A0', ' ').replaceAll('\u3000', '  '))
    .replace(/^```\w*$/gm, '');
  if (text.search(UNQUOTED) < 0) return text;
  const blocks: [number, number][] = [];
  visit(parseDocument(text), {
    Scalar(_, { type, range }) {
      if (range && type !== 'PLAIN') blocks.push([range[0], range[1]]);
    },
  });
  return text.replace(UNQUOTED, (line: string, indent: string, key: string, value: string, at: number) =>
    blocks.some(([from, to]) => from <= at && at < to)
      ? line
      : indent + key + JSON.stringify(value.replace(REMARK_AFTER_BRACES, '').trim()),
  );
}

function stepsIn(document: Document): unknown[] {
  const steps = document.get('steps');
  return isSeq(steps) ? steps.items : [];
}

/** A key with no colon stays, to be reported: between braces it is the end of a text that had a comma. */
function dropEmptyFields(document: Document): void {
  for (const map of [document.contents, ...stepsIn(document)].filter(isMap))
    map.items = map.items.filter(({ value }) => !isScalar(value) || value.value !== null);
}

/** In `prompt: Mend issue #12`, YAML takes the end for a comment. A comment that is meant has a space after its `#`. */
function cutTexts(document: Document): { path: Path; rest: string }[] {
  return stepsIn(document).flatMap((step, index) =>
    ['prompt', 'run', 'approve'].flatMap((field) => {
      const { type, comment = '' } = (isMap(step) && step.get(field, true)) || {};
      return type === 'PLAIN' && /^[^\s#]/.test(comment ?? '')
        ? { path: ['steps', index, field], rest: `#${comment}` }
        : [];
    }),
  );
}

export function readYamlTeam(file: string, content: string, source: Team['source']): Reading {
  const lines = new LineCounter();
  const document = parseDocument(mended(content), { lineCounter: lines, prettyErrors: false, merge: true });
  readAsMeant(document);
  dropEmptyFields(document);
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
  if (stepsIn(document).length > MOST_STEPS)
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
    const findings = cutTexts(document).map(({ path, rest }): Finding => ({
      ...fault(path, { code: 'teamTextCut', params: { where: nameOf(document, path), rest } }),
      severity: 'warning',
    }));
    return { team: { ...fields, name, file, source }, findings, placeOf };
  }
  const findings = parsed.error.issues.flatMap((issue) => {
    const path = issue.path.map((part) => (typeof part === 'number' ? part : String(part)));
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((field) => {
        const code = document.getIn([...path, field], true) ? 'teamUnknownField' : 'teamStrayText';
        return fault([...path, field], { code, params: { field, where: nameOf(document, path) } });
      });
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
