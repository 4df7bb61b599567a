// What the window and the CLI both say of models.
import type en from '../resources/locales/en/models.json';
import type { FoundProvider, ModelFacts, TestedModel } from './models.ts';

export type SayOfModels = (key: keyof typeof en, params?: Record<string, string | number>) => string;

const COMPACT = { notation: 'compact', maximumSignificantDigits: 3 } as const;

/** What is not known is left out, but for the price, which might otherwise be taken for none. */
export function factsLine({ contextTokens, images, tools, price }: ModelFacts, say: SayOfModels): string {
  const cost = price && (price.input + price.output > 0 ? say('price', price) : say('free'));
  return [
    contextTokens && say('context', { tokens: contextTokens.toLocaleString('en', COMPACT) }),
    tools !== undefined && say(tools ? 'tools' : 'noTools'),
    images !== undefined && say(images ? 'images' : 'textOnly'),
    cost ?? say('priceUnknown'),
  ]
    .filter(Boolean)
    .join(' · ');
}

export const testedLine = (tested: TestedModel, say: SayOfModels): string =>
  `${say('answered', { seconds: (tested.milliseconds / 1000).toFixed(1) })} · ${factsLine(tested, say)}`;

export const hostOf = (baseUrl: string): string => URL.parse(baseUrl)?.host ?? baseUrl;

export const foundLine = ({ provider, keyVariable, baseUrl }: FoundProvider, say: SayOfModels): string =>
  keyVariable
    ? say('foundKey', { variable: keyVariable })
    : say(provider ? 'foundServer' : 'foundAddress', { host: hostOf(baseUrl) });
