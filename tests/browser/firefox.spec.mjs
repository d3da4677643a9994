// Playwright cannot drive a system's Firefox, so Puppeteer does here.
import {execSync} from 'node:child_process';
import puppeteer from 'puppeteer-core';
import {expect, test} from './fixtures.mjs';
import {recorded} from './viewer.mjs';

const CASES = ['slog1-mpe-ring', 'tau-ring-pernode', 'lam-stencil-16', 'sddf-pvm-ring', 'otf2-mapped-clocks', 'clog2-ring',
  'slog2-ring-deep-tree', 'clog-ring', 'alog-ring', 'paraver-hybrid-synthetic', 'paje-smpi-slow-rank'];

test.describe.configure({mode: 'serial', timeout: 180_000});
let browser;

test.beforeAll(async () => {
  browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? execSync('command -v firefox-esr || command -v firefox').toString().trim(),
    defaultViewport: {width: 1400, height: 900},
    // No name is looked up, so Firefox reaches nothing but the test's server.
    extraPrefsFirefox: {'network.dns.disabled': true},
  });
});

test.afterAll(() => browser?.close());

async function visit(url) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForSelector('body[data-state]');
  return page;
}

const settled = page => page.waitForSelector('body[data-state=ready][data-busy=false]:not(:has([data-testid=diagnosis][aria-busy=true]))');
const calls = page => page.$$eval('[data-testid=procedures] [data-name]', rows => Object.fromEntries(rows.map(({dataset}) => [dataset.name, Number(dataset.calls)])));
const range = page => page.$eval('[data-testid=timeline]', ({dataset}) => [dataset.startS, dataset.endS]);

/** The part of the timeline that is in the colours of procedures, and not grey or white. */
const coloured = page => page.$eval('[data-testid=timeline] canvas', canvas => {
  const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += Math.abs(data[at] - data[at + 2]) > 25;
  return count / (data.length / 4);
});

test('Firefox shows the table and the timeline of each format', async ({site}) => {
  const page = await visit(site.url);
  for (const name of CASES) {
    const {files, figures} = recorded(name);
    await (await page.$('[data-testid=open-files]')).uploadFile(...files);
    await page.waitForSelector(`[data-testid=timeline][data-intervals="${figures.intervals}"]`);
    await settled(page);
    expect(await calls(page), name).toEqual(Object.fromEntries(Object.entries(figures.procedures).map(([name, {calls}]) => [name, calls])));
    expect(await coloured(page), name).toBeGreaterThan(0.02);
  }
});

test('Firefox opens the links that it makes, from an archive', async ({site}) => {
  const page = await visit(site.url);
  await page.locator('[data-testid=samples] ::-p-text(TAU)').click();
  await settled(page);
  await page.focus('[data-testid=timeline]');
  await page.keyboard.type('wwd');
  await settled(page);
  const shown = [await range(page), await calls(page)];
  expect(Number(shown[0][0])).toBeGreaterThan(0);
  await page.click('[data-testid=share]');
  const links = await page.waitForFunction(() => {
    const links = ['view-link', 'excerpt-link'].map(id => document.querySelector(`[data-testid=${id}]`)?.value);
    return links.every(link => link?.includes('#')) && links;
  });
  for (const link of await links.jsonValue()) {
    const other = await visit(link);
    await settled(other);
    expect([await range(other), await calls(other)]).toEqual(shown);
  }
});
