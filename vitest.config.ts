import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,integration}/**/*.test.ts'],
    // The tests mostly wait on other processes, so the default, which leaves a core free, would double their time.
    maxWorkers: '100%',
    tags: [{ name: 'long', description: 'Left to `npm run test:long`, which keeps `npm test` under 15 minutes.' }],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
