import { defineConfig } from '@playwright/test';
import ordinary from '../../playwright.config.ts';

export default defineConfig(ordinary, {
  testDir: '..',
  testMatch: ['installs/*.spec.ts', 'e2e/main-job.spec.ts'],
  outputDir: '../../test-results',
  globalSetup: './copy-app.ts',
});
