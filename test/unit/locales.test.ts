import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { resourcePath } from '../../agents/paths.ts';

/** Each key with the variables that its text uses. Chinese has no singular, so plural forms count as one key. */
function shape(value, path = '') {
  if (typeof value !== 'string')
    return Object.assign({}, ...Object.entries(value).map(([key, inner]) => shape(inner, `${path}/${key}`)));
  return path.endsWith('_one') ? {} : { [path]: new Set(value.match(/\{\{\w+/g)) };
}

test.each(readdirSync(resourcePath('locales', 'en')))('%s has the same keys and variables in Chinese', (name) => {
  const [en, zh] = ['en', 'zh-CN'].map((language) =>
    shape(JSON.parse(readFileSync(resourcePath('locales', language, name), 'utf8'))),
  );
  expect(zh).toEqual(en);
});
