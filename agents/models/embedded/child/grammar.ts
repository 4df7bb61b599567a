// The library's grammar knows few keywords, and requires every property. So one that is optional may be null there.
import type { GbnfJsonSchema } from 'node-llama-cpp';
import { isSchema } from '../../plain-schema.ts';
import type { Schema } from '../protocol.ts';

const KEPT = ['type', 'description', 'const', 'enum', 'minItems'];
const PLAIN_TYPES = ['string', 'number', 'integer', 'boolean'];
// To the grammar, a schema that says nothing allows only null.
const ANYTHING = [
  { type: ['string', 'number', 'boolean', 'null'] },
  { type: 'object', additionalProperties: true },
  { type: 'array' },
];

const schemaOf = (value: unknown): Schema => (isSchema(value) ? value : {});
const choicesOf = ({ anyOf, oneOf = anyOf }: Schema): Schema[] => (Array.isArray(oneOf) ? oneOf.map(schemaOf) : []);
const isOptional = ({ properties, required }: Schema, name: string): boolean =>
  Object.hasOwn(schemaOf(properties), name) && !(Array.isArray(required) && required.includes(name));

/** In the fewest words, since the model reads it too. */
function orNull({ description, ...schema }: Schema): Schema {
  const { type, enum: values } = schema;
  if (Array.isArray(values)) return { description, enum: [...values, null] };
  const isPlain = PLAIN_TYPES.includes(type as string) && !('const' in schema);
  return isPlain ? { description, type: [type, 'null'] } : { description, oneOf: [schema, { type: 'null' }] };
}

function convert(schema: Schema): Schema {
  const { type, description, properties, items, additionalProperties = !properties } = schema;
  const choices = choicesOf(schema);
  if (choices.length > 0) return { description, oneOf: choices.map(convert) };
  // The library's check of a call looks at the type first, and then misses the values.
  if ('const' in schema) return { description, const: schema['const'] };
  if ('enum' in schema) return { description, enum: schema['enum'] };
  if (!type) return { description, oneOf: ANYTHING };

  const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.includes(keyword)));
  if (type === 'array') return isSchema(items) ? { ...kept, items: convert(items) } : kept;
  if (type !== 'object') return kept;
  const fields = Object.entries(schemaOf(properties)).map(([name, each]) => {
    const field = convert(schemaOf(each));
    return [name, isOptional(schema, name) ? orNull(field) : field];
  });
  const others = isSchema(additionalProperties) ? convert(additionalProperties) : additionalProperties;
  return { ...kept, properties: Object.fromEntries(fields), ...(others ? { additionalProperties: others } : {}) };
}

/** The harness still checks a call against the whole schema. */
export const grammarOf = (schema: Schema): GbnfJsonSchema => convert(schema) as unknown as GbnfJsonSchema;

function eachObject(value: unknown, whole: Schema, change: (object: Schema, schema: Schema) => Schema): unknown {
  if (!isSchema(value)) return value;
  const type = Array.isArray(value) ? 'array' : 'object';
  const knowsKeys = ({ properties }: Schema): boolean =>
    !isSchema(properties) || Object.keys(value).every((name) => Object.hasOwn(properties, name));
  const schema = choicesOf(whole).find((choice) => choice['type'] === type && knowsKeys(choice)) ?? whole;
  if (Array.isArray(value)) return value.map((item) => eachObject(item, schemaOf(schema['items']), change));
  const inner = Object.entries(change(value, schema)).map(([name, each]) => [
    name,
    eachObject(each, schemaOf(schemaOf(schema['properties'])[name]), change),
  ]);
  return Object.fromEntries(inner);
}

/** Arguments as the tool takes them. */
export const withoutNulls = (value: unknown, whole: Schema): unknown =>
  eachObject(value, whole, (object, schema) =>
    Object.fromEntries(Object.entries(object).filter(([name, each]) => each !== null || !isOptional(schema, name))),
  );

/** Arguments as the model wrote them, so that its history shows it no form that it cannot write. */
export const withNulls = (value: unknown, whole: Schema): unknown =>
  eachObject(value, whole, (object, { properties }) => ({
    ...Object.fromEntries(Object.keys(schemaOf(properties)).map((name) => [name, null])),
    ...object,
  }));
