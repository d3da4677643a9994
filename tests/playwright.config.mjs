import {defineConfig} from '@playwright/test';
import {chromiumOptions} from './browser/chromium.mjs';

export default defineConfig({
  testDir: 'browser',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 60_000,
  expect: {timeout: 15_000},
  reporter: 'list',
  use: {launchOptions: chromiumOptions, viewport: {width: 1400, height: 900}, serviceWorkers: 'block'},
});
