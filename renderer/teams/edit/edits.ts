// What the canvas does to a team's text. Each change is spliced in, so comments and spacing stay.
import { stringify } from 'yaml';
import { insertYaml, setYaml } from '../../../shared/yaml-splice.ts';
import { asList, asMap, asText, type Fields, readSketch, readYaml, type SketchStep, sketchSteps } from '../sketch.ts';

/** With `needs`, `to` comes after `from`. With `back`, a failure of `from` goes back to `to`. */
export interface Link {
  kind: 'needs' | 'back';
  from: string;
  to: string;
}

const stepsOf = (text: string): SketchStep[] => readSketch(text)?.steps ?? [];

/** Rewrites only the steps for which `change` gives something new. */
function changeSteps(text: string, change: (step: SketchStep) => Fields): string {
  return stepsOf(text).reduce((changed, step) => {
    const fields = change(step);
    const isSame = JSON.stringify(fields) === JSON.stringify(step.fields);
    return isSame ? changed : setYaml(changed, ['steps', step.index], fields);
  }, text);
}

const withNeeds = ({ fields, needs: old }: SketchStep, needs: string[]): Fields =>
  needs.join() === old.join() ? fields : { ...fields, needs: needs.length > 0 ? needs : undefined };

export function connect(text: string, { kind, from, to }: Link): string {
  return changeSteps(text, (step) => {
    const { key, fields, needs } = step;
    if (kind === 'back') return key === from ? { ...fields, onFail: { ...asMap(fields.onFail), goto: to } } : fields;
    return key === to ? withNeeds(step, [...new Set([...needs, from])]) : fields;
  });
}

/** The links to and from a removed step go with it. A reference to it stays, and is reported. */
export function remove(text: string, keys: string[], links: Link[]): string {
  const steps = stepsOf(text);
  if (steps.length > 0 && steps.every(({ key }) => keys.includes(key))) return setYaml(text, ['steps'], []);
  const isCut = (kind: Link['kind'], from: string, to: string): boolean =>
    keys.includes(from) ||
    keys.includes(to) ||
    links.some((link) => link.kind === kind && link.from === from && link.to === to);
  const unlinked = changeSteps(text, (step) => {
    if (keys.includes(step.key)) return step.fields;
    const fields = withNeeds(
      step,
      step.needs.filter((need) => !isCut('needs', need, step.key)),
    );
    return step.goto && isCut('back', step.key, step.goto) ? { ...fields, onFail: undefined } : fields;
  });
  return steps
    .filter(({ key }) => keys.includes(key))
    .reduceRight((changed, { index }) => setYaml(changed, ['steps', index], undefined), unlinked);
}

/** The step, with each mention of an id in `names` changed. */
function renamed(step: SketchStep, names: Map<string, string>): Fields {
  const nameOf = (id: string): string => names.get(id) ?? id;
  const inReference = (text: string): string =>
    text.replace(/(?<![\p{L}\p{N}_.-])steps\.([\p{L}\p{N}_-]+)/gu, (_, id: string) => `steps.${nameOf(id)}`);
  function inValue(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(/\{\{[^{}]*\}\}/g, inReference);
    if (Array.isArray(value)) return value.map(inValue);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, inValue(inner)]));
  }
  const fields = asMap(inValue(withNeeds(step, step.needs.map(nameOf))));
  // These two may hold a reference with no braces.
  for (const name of ['if', 'forEach']) {
    const value = step.fields[name];
    if (typeof value === 'string') fields[name] = inReference(value);
  }
  if (names.has(step.key)) fields.id = nameOf(step.key);
  if (step.goto && names.has(step.goto)) fields.onFail = { ...asMap(fields.onFail), goto: nameOf(step.goto) };
  return fields;
}

export const rename = (text: string, key: string, id: string): string =>
  changeSteps(text, (step) => renamed(step, new Map([[key, id]])));

export function freeName(wanted: string, taken: string[], joint = '-'): string {
  const stem = wanted.replace(/-\d+$/, '');
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = stem + joint + count;
  return name;
}

/** Adds steps at the end. One whose id is taken gets another, and the added steps go on naming each other. */
export function addSteps(text: string, added: Fields[]): { text: string; keys: string[] } {
  const ids = stepsOf(text).map(({ id }) => id);
  const first = ids.length;
  const steps = sketchSteps(added);
  const names = new Map<string, string>();
  for (const { key, id } of steps) {
    const name = freeName(id.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 50) || 'step', ids);
    names.set(key, name);
    ids.push(name);
  }
  return {
    keys: [...names.values()],
    text: steps.reduce((changed, step) => {
      const fields = renamed(step, names);
      const needs = asList(fields.needs).filter((need) => ids.includes(need));
      const whole = { ...fields, needs: needs.length > 0 ? needs : undefined };
      return insertYaml(changed, ['steps', first + step.index], whole);
    }, text),
  };
}

/** Steps are copied as YAML, so they can be pasted into a file as well as onto a canvas. */
export const copied = (steps: SketchStep[]): string =>
  stringify(
    steps.map(({ fields }) => fields),
    { lineWidth: 0 },
  );

/** The steps in a clipboard's text, if it holds any. */
export function pasted(text: string): Fields[] {
  const value = readYaml(text)?.value;
  return [asMap(value).steps ?? value]
    .flat()
    .map(asMap)
    .filter(({ id }) => asText(id));
}
