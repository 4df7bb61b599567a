import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,integration}/**/*.test.ts'],
    // The tests mostly wait on other processes, so the default, which leaves a core free, would double their time.
    maxWorkers: '100%',
    // Loading the engine once a worker, not once a file, saves a sixth of the time. So a test undoes what it stubs.
    isolate: false,
    restoreMocks: true,
    tags: [{ name: 'long', description: 'Left to `npm run test:long`, which keeps `npm test` under 15 minutes.' }],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
