import { relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortPath } from '../../agents/files/real-path.ts';

const paths = fc
  .array(fc.constantFrom('a', 'a', 'ab', '..a', 'a\n', '.', '..', ''), { maxLength: 4 })
  .map((parts) => `/${parts.join('/')}`);

test.runIf(process.platform !== 'win32')('a path is inside a folder just when Node finds no way up to it', async () => {
  await fc.assert(
    fc.property(paths, paths, (folder, path) => {
      const route = relative(folder, path);
      expect(shortPath(folder, path)).toBe(route.split('/')[0] === '..' ? path : route || '.');
    }),
    { seed: 3, numRuns: 3000 },
  );
});
