import { chmodSync, linkSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { setUpCalls } from '../support/calls.ts';
import { call } from '../support/model.ts';

const FORMS = [
  ['utf8', ''],
  ['utf8', '\uFEFF'],
  ['gbk', ''],
  ['utf16le', '\uFEFF'],
  ['utf16be', '\uFEFF'],
];
const HEADING = '// 这是一个用于计算订单总价的函数，请不要随意修改其中的税率，否则会导致结果不正确。\n';
const words = (...more) =>
  fc.string({ unit: fc.constantFrom('a', ' ', '\t', '的', '$&', '\\', ...more), maxLength: 20 });
const file = fc.record({
  form: fc.constantFrom(...FORMS),
  before: words('\n', '\r\n', '\r'),
  after: words('\n', '\r\n', '\r'),
  replacement: words(),
  mode: fc.constantFrom(0o600, 0o644, 0o755),
});

test('an edit changes the bytes of its passage and no others, whatever the encoding and line ends', async () => {
  const { make, workspace } = await setUpCalls();
  const cases = await fc.sample(file, { seed: 20270105, numRuns: 200 });
  const bytesOf = ({ form: [encoding, mark], before, after }, middle) =>
    iconv.encode(mark + HEADING + before + middle + after, encoding);
  const pathOf = (index) => join(workspace, String(index));
  cases.forEach((chosen, index) => {
    writeFileSync(pathOf(index), bytesOf(chosen, '<旧>'));
    chmodSync(pathOf(index), chosen.mode);
    linkSync(pathOf(index), `${pathOf(index)}.link`);
  });
  await make(
    ...cases.map(({ replacement }, index) => call('edit', { path: pathOf(index), old: '<旧>', new: replacement })),
  );
  cases.forEach((chosen, index) => {
    expect(readFileSync(`${pathOf(index)}.link`), JSON.stringify(chosen)).toEqual(bytesOf(chosen, chosen.replacement));
    expect(statSync(pathOf(index)).mode & 0o777).toBe(chosen.mode);
  });
});

test('whatever bytes surround it, an edit is either exact or refused', async () => {
  const { make, workspace } = await setUpCalls();
  const junk = fc.uint8Array({ min: 1, maxLength: 30 });
  const cases = await fc.sample(fc.tuple(junk, junk), { seed: 20270105, numRuns: 200 });
  const bytesOf = ([before, after], middle) => Buffer.concat([before, Buffer.from(` ${middle} `), after]);
  cases.forEach((chosen, index) => writeFileSync(join(workspace, String(index)), bytesOf(chosen, 'old text')));
  const results = await make(
    ...cases.map((_, index) => call('edit', { path: String(index), old: 'old text', new: 'new' })),
  );
  cases.forEach((chosen, index) => {
    expect(readFileSync(join(workspace, String(index)))).toEqual(
      bytesOf(chosen, results[index].failure ? 'old text' : 'new'),
    );
  });
  expect(results.filter(({ failure }) => !failure).length).toBeGreaterThan(20);
});
