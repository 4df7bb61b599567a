// What people mean by a team's YAML where YAML itself means otherwise. The engine and the canvas read it alike.
import { type Document, isMap, isScalar, isSeq, type Scalar, visit } from 'yaml';
import { teamSchema } from './schema.ts';

const NUMERIC_FIELDS = ['timeout', 'max', 'maxTurns', 'serve', 'ports'];

const plain = (key: string): string => key.toLowerCase().replace(/[-_\s]/g, '');
const spellings = (keys: string[]): Map<string, string> => new Map(keys.map((key) => [plain(key), key]));
const TEAM_KEYS = spellings(Object.keys(teamSchema.shape));
const STEP_KEYS = spellings(Object.keys(teamSchema.shape.steps.element.shape));

function respell(node: unknown, known: Map<string, string>): Scalar[] {
  if (!isMap(node)) return [];
  return node.items.flatMap(({ key }) => {
    const proper = isScalar(key) && known.get(plain(String(key.value)));
    return proper && !node.has(proper) ? [Object.assign(key, { value: proper })] : [];
  });
}

/** Changes the document in place. Returns the keys that it spelt anew, such as `on_fail`, in the text's order. */
export function readAsMeant(document: Document): Scalar[] {
  visit(document, {
    // `run: ! grep -q TODO a.c` has a tag, and without it would mean the opposite.
    Scalar(_, node) {
      if (node.type !== 'PLAIN' || !node.tag?.startsWith('!')) return;
      node.value = `${node.tag} ${node.source ?? ''}`.trim();
      node.tag = undefined;
    },
  });
  const changed = respell(document.contents, TEAM_KEYS);
  const steps = document.get('steps');
  if (isSeq(steps)) changed.push(...steps.items.flatMap((step) => respell(step, STEP_KEYS)));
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
  return changed.sort((a, b) => (a.range?.[0] ?? 0) - (b.range?.[0] ?? 0));
}
