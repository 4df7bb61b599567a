import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.bench.ts',
  outputDir: '../../../test-results',
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 120_000 },
  reporter: 'dot',
});
