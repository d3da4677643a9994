import {defineConfig} from '@playwright/test';
import {chromiumOptions} from './browser/chromium.mjs';

// These also run against `rankline serve`, but for the tests that are tagged `@static`.
const MAIN = ['devices', 'gains', 'panels', 'records', 'search', 'timeline', 'waits'];

export default defineConfig({
  testDir: 'browser',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 60_000,
  expect: {timeout: 15_000},
  reporter: 'list',
  projects: [
    {name: 'static'},
    {name: 'served', use: {host: 'served'}, testMatch: MAIN.map(name => `${name}.spec.mjs`), grepInvert: /@static/},
  ],
  use: {launchOptions: chromiumOptions, viewport: {width: 1400, height: 900}, serviceWorkers: 'block'},
});
