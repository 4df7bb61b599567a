// A team as far as it can be drawn. Whether it is valid is for `inspectTeam` to say.
import { parseDocument, Scalar, visit } from 'yaml';
import { isRecord } from '../../shared/is-record.ts';
import { readAsMeant } from '../../shared/teams/loose-yaml.ts';
import { kindOf, type StepKind } from '../../shared/teams/schema.ts';

export type Fields = Record<string, unknown>;

export interface SketchStep {
  /** Its id or, where that is missing or taken, its place in the list. */
  key: string;
  index: number;
  id: string;
  kind: StepKind;
  needs: string[];
  /** The step to which its failure goes back. */
  goto?: string;
  fields: Fields;
}

export interface Sketch {
  fields: Fields;
  steps: SketchStep[];
}

export const asMap = (value: unknown): Fields => (isRecord(value) ? value : {});

export const asText = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';

export const asList = (value: unknown): string[] =>
  (Array.isArray(value) ? value.map(asText) : asText(value).split(/[,，、](?![^{]*\})/))
    .map((entry) => entry.trim())
    .filter(Boolean);

export function sketchSteps(steps: readonly unknown[]): SketchStep[] {
  const taken = new Set(['']);
  return steps.map(asMap).map((fields, index) => {
    const id = asText(fields.id).trim();
    const key = taken.has(id) ? `#${index + 1}` : id;
    taken.add(id);
    const goto = asText(asMap(fields.onFail).goto) || undefined;
    return { key, index, id, kind: kindOf(fields), needs: [...new Set(asList(fields.needs))], goto, fields };
  });
}

/** Nothing, if the text is not YAML. */
export function readYaml(text: string, isTeam = false): { value: unknown } | undefined {
  const document = parseDocument(text, { merge: true });
  if (isTeam) readAsMeant(document);
  visit(document, {
    // YAML takes `prompt: {{input}}` for a map.
    Map(_, { flow, range }) {
      const written = flow && range ? text.slice(range[0], range[1]) : '';
      return written.startsWith('{{') ? new Scalar(written) : undefined;
    },
  });
  try {
    return document.errors.length > 0 ? undefined : { value: document.toJS() };
  } catch {
    // An alias with no anchor is found only here.
    return undefined;
  }
}

/** With its keys as the canvas writes them, so that an edit of `onFail` does not land beside an `on_fail`. */
export function respelt(text: string): string {
  return readAsMeant(parseDocument(text)).reduceRight(
    (whole, { range, value }) => (range ? whole.slice(0, range[0]) + String(value) + whole.slice(range[1]) : whole),
    text,
  );
}

/** Where the text first stops being YAML. */
export function faultIn(text: string): { line: number; column: number } {
  const { line = 1, col = 1 } = parseDocument(text).errors[0]?.linePos?.[0] ?? {};
  return { line, column: col };
}

/** Nothing, unless the text is empty or a map whose `steps`, if it has any, is a list. */
export function readSketch(text: string): Sketch | undefined {
  const read = readYaml(text, true);
  const fields = read && (read.value ?? {});
  if (!isRecord(fields)) return undefined;
  const steps = fields.steps ?? [];
  return Array.isArray(steps) ? { fields, steps: sketchSteps(steps) } : undefined;
}
