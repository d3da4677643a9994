// Each format, both kinds of link and a comparison, in the two engines that the other tests do not use.
import {fileURLToPath} from 'node:url';
import {startFirefox} from './firefox.mjs';
import {expect, test} from './fixtures.mjs';
import {recorded} from './viewer.mjs';
import {startWebKit} from './webkit.mjs';

const CASES = ['slog1-mpe-ring', 'tau-ring-pernode', 'lam-stencil-16', 'sddf-pvm-ring', 'otf2-mapped-clocks', 'clog2-ring',
  'slog2-ring-deep-tree', 'clog-ring', 'alog-ring', 'paraver-hybrid-synthetic', 'paje-smpi-slow-rank', 'chrome-gloo-kinds'];
const SETTLED = 'body[data-state=ready][data-busy=false]:not(:has([data-testid=diagnosis][aria-busy=true]))';
const stored = name => fileURLToPath(new URL(`../runs/${name}.tar.gz`, import.meta.url));

// These run in the page.
const has = selector => document.querySelector(selector) !== null;
const textOf = selector => document.querySelector(selector)?.textContent;
const valueOf = selector => document.querySelector(selector)?.value;
const calls = () => Object.fromEntries([...document.querySelectorAll('[data-testid=procedures] [data-name]')]
  .map(({dataset}) => [dataset.name, Number(dataset.calls)]));
const ranges = () => [...document.querySelectorAll('[data-testid=timeline]')].map(({dataset}) => [dataset.startS, dataset.endS]);

/** The part of the timeline that is in the colours of procedures, and not grey or white. */
function coloured() {
  const canvas = document.querySelector('[data-testid=timeline] canvas');
  const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += Math.abs(data[at] - data[at + 2]) > 25;
  return count / (data.length / 4);
}

for (const [engine, start] of [['Firefox', startFirefox], ['WebKit', startWebKit]]) {
  test.describe(engine, () => {
    test.describe.configure({mode: 'serial', timeout: 180_000});
    let tab;
    test.beforeAll(async () => tab = await start());
    test.afterAll(() => tab?.close());

    const soon = (script, selector) => expect.poll(() => tab.evaluate(script, selector), {message: selector, timeout: 30_000, intervals: [50]});
    const waitFor = selector => soon(has, selector).toBe(true);

    /** Loads the page anew, which a change of the fragment alone would not. */
    async function visit(url) {
      await tab.goto('about:blank');
      await tab.goto(url);
      await waitFor('body[data-state]');
    }

    async function sharedLinks(...fields) {
      await tab.click('[data-testid=share]');
      const selectors = fields.map(field => `[data-testid=${field}]`);
      for (const selector of selectors) await soon(valueOf, selector).toMatch(/#/);
      return Promise.all(selectors.map(selector => tab.evaluate(valueOf, selector)));
    }

    test('shows the table and the timeline of each format', async ({site}) => {
      await visit(site.url);
      for (const name of CASES) {
        const {files, figures} = recorded(name);
        await tab.upload('[data-testid=open-files]', files);
        await waitFor(`${SETTLED} [data-testid=timeline][data-intervals="${figures.intervals}"]`);
        const expected = Object.entries(figures.procedures).map(([name, {calls}]) => [name, calls]);
        expect(await tab.evaluate(calls), name).toEqual(Object.fromEntries(expected));
        expect(await tab.evaluate(coloured), name).toBeGreaterThan(0.02);
      }
    });

    test('opens the links that it makes, from an archive', async ({site}, info) => {
      await visit(`${site.url}#sample=tau-ring.tar.gz`);
      await waitFor(SETTLED);
      await tab.type('[data-testid=timeline]', 'wwd');
      await waitFor(SETTLED);
      const seen = async () => ({ranges: await tab.evaluate(ranges), calls: await tab.evaluate(calls)});
      const shown = await seen();
      expect(Number(shown.ranges[0][0])).toBeGreaterThan(0);
      await info.attach('zoomed', {body: await tab.screenshot(), contentType: 'image/png'});
      for (const link of await sharedLinks('view-link', 'excerpt-link')) {
        await visit(link);
        await waitFor(SETTLED);
        expect(await seen()).toEqual(shown);
      }
    });

    test('compares two runs', async ({site}) => {
      await visit(site.url);
      await tab.upload('[data-testid=open-files]', [stored('before')]);
      await waitFor(SETTLED);
      await tab.upload('[data-testid=compare-files]', [stored('after')]);
      await soon(textOf, '[data-testid=comparison]').toMatch(/^0\.6\d s slower \(\+5\d%\): solve_pressure \+0\.4\d s/);
      expect(await tab.evaluate(ranges)).toHaveLength(2);
    });
  });
}
