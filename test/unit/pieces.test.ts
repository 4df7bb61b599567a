import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf } from '../../renderer/chat/markdown/pieces.ts';

const words = 'Lorem ipsum. '.repeat(60);
const BLOCKS = [
  `${words}\n\n`,
  '```js\nfirst\n\n' + `${words}\n\n`.repeat(3) + '```\n\n',
  '````md\n```\n\n' + `${words}\n\n`.repeat(3) + '````\n\n',
  `# Steps\n\n1. ${words}\n\n   ${words}\n\n2. ${words}\n\n`,
  `Use \`\`\`this\`\`\` inline.\n\n\`\`\`that\`\`\` too.\n\n`,
];

test('long Markdown is cut only between blocks, and more text moves no cut', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...BLOCKS), { minLength: 30, maxLength: 60 }), (blocks) => {
      const pieces = piecesOf(blocks.join(''));
      expect(pieces.join('')).toBe(blocks.join(''));
      expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(6000);
      expect(pieces.filter((piece) => /^(\s|2\.)/.test(piece) || piece.split(/^````/m).length % 2 === 0)).toEqual([]);
      expect(piecesOf(`${blocks.join('')}More.`).slice(0, pieces.length - 1)).toEqual(pieces.slice(0, -1));
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('every piece knows the links that are defined at the end', () => {
  const pieces = piecesOf(`${BLOCKS[0].repeat(20)}[docs]: https://example.com\n`);
  expect(new Set(pieces.map((piece) => piece.split('\n')[0]))).toEqual(new Set(['[docs]: https://example.com']));
});

test.each(['[error]: no such file', '[1]: done)', '[a[0]: b', '[x]: <open'])(
  '%s is no link, and is not repeated',
  (line) => {
    const text = `${BLOCKS[0].repeat(20)}${line}\n`;
    expect(piecesOf(text).join('')).toBe(text);
  },
);
