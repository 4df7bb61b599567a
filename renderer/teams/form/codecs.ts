// How the values of a team file are typed into text boxes.
import { stringify } from 'yaml';
import { asList, asText, readYaml } from '../sketch.ts';

export interface Codec {
  show: (value: unknown) => string;
  /** Nothing removes the field. What is not of the right form is kept as text, for the inspection to report. */
  read: (text: string) => unknown;
}

const numberOr = (text: string): number | string =>
  text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;

const listOf = (read: (entry: string) => unknown): Codec => ({
  show: (value) => asList(value).join(', '),
  read: (text) => (asList(text).length > 0 ? asList(text).map(read) : undefined),
});

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false }).trim();

export const CODECS = {
  text: { show: asText, read: (text) => text || undefined },
  /** For a field that must stay, even while it is empty. */
  kept: { show: asText, read: (text) => text },
  number: { show: asText, read: (text) => (numberOr(text) === '' ? undefined : numberOr(text)) },
  truth: { show: asText, read: (text) => (/^(true|false)$/.test(text) ? text === 'true' : text || undefined) },
  list: listOf(String),
  numbers: listOf(numberOr),
  /** Text, or a list or map in YAML's brackets. A reference is text, though it begins with a brace. */
  data: {
    show: (value) => (typeof value === 'object' && value !== null ? inline(value) : asText(value)),
    read: (text) => (/^(\[|\{(?!\{))/.test(text) && !text.includes('{{') && readYaml(text)?.value) || text || undefined,
  },
} satisfies Record<string, Codec>;
