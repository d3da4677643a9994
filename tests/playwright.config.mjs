import {defineConfig} from '@playwright/test';
import {chromiumOptions} from './browser/chromium.mjs';

export default defineConfig({
  testDir: 'browser',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only at a second try is still listed, as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 60_000,
  expect: {timeout: 15_000},
  reporter: 'list',
  use: {launchOptions: chromiumOptions, viewport: {width: 1400, height: 900}, serviceWorkers: 'block'},
});
