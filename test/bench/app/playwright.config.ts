import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../../../test-results',
  workers: 1,
  timeout: 150_000,
  expect: { timeout: 40_000 },
  reporter: 'dot',
});
