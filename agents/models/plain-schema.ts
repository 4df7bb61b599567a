const KEPT = ['description', 'enum', 'required', 'minimum', 'maximum', 'minItems', 'maxItems', 'nullable'];

type Schema = Record<string, unknown>;

export const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

/** With only the keywords that Gemini knows, and one type each. The harness still checks a call against the whole. */
export function plainSchema(schema: Schema): Schema {
  const { type, properties, items, anyOf = schema['oneOf'] } = schema;
  const plain = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.includes(keyword)));
  const types = [type ?? []].flat();
  if (types.length > 0) plain['type'] = types.find((each) => each !== 'null') ?? 'string';
  if (types.includes('null')) plain['nullable'] = true;
  if (typeof schema['const'] === 'string') plain['enum'] = [schema['const']];
  if (isSchema(items)) plain['items'] = plainSchema(items);
  if (Array.isArray(anyOf)) plain['anyOf'] = anyOf.filter(isSchema).map(plainSchema);
  if (isSchema(properties)) {
    const inner = Object.entries(properties).map(([name, each]) => [name, isSchema(each) ? plainSchema(each) : {}]);
    plain['properties'] = Object.fromEntries(inner);
  }
  return plain;
}
