// The site comes in parts, and the first picture waits only for those that it needs.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import {expect, test} from './fixtures.mjs';
import {DIST, serve} from './server.mjs';

const BUDGET_BYTES = 800_000;
/** A recording for each format's part. */
const RECORDINGS = {
  tau: 'tau-ring-pernode', otf2: 'otf2-eztrace-split', lam: 'lam-ring', sddf: 'sddf-pvm-ring', slog1: 'slog1-mpe-ring',
  slog2: 'slog2-ring-deep-tree', mpe: 'clog2-ring',
};
const partOf = url => /\/((?:web|worker)-\w+)\.wasm$/.exec(url)?.[1];
const gzipped = url => zlib.gzipSync(fs.readFileSync(path.join(DIST, url === '/' ? 'index.html' : url)), {level: 9}).length;

for (const [format, recording] of Object.entries(RECORDINGS)) {
  test(`the first picture of ${recording} stays within the budget of the download`, async ({viewer}) => {
    const [served, later] = [new Set(), ['web-rest', 'worker-rest', 'worker-waits']];
    // These are never sent, so a picture that needed one would not come.
    const host = await serve({intercept: ({url}) => later.includes(partOf(url)) || void served.add(url)});
    await viewer.visit(host.url);
    await viewer.choose(recording);
    await viewer.page.locator('body[data-state=ready]').waitFor({state: 'attached'});
    expect([...served].map(partOf)).toContain(`worker-${format}`);
    expect([...served].reduce((sum, url) => sum + gzipped(url), 0)).toBeLessThanOrEqual(BUDGET_BYTES);
    await viewer.page.close();
    host.close();
  });
}

test('soon after the first picture, the trace needs the network no more', async ({viewer}) => {
  const host = await serve();
  const arrived = part => viewer.page.waitForEvent('requestfinished', request => partOf(request.url()) === part);
  await viewer.visit(host.url);
  await Promise.all([arrived('web-rest'), arrived('worker-rest'), viewer.open('tau-ring-pernode')]);
  host.close();
  await viewer.press('w');
  for (const tab of await viewer.page.getByRole('tab').allTextContents()) await viewer.showPanel(tab);
  expect(await viewer.link('excerpt-link')).toContain('&excerpt=');
  // Chromium asks for the icon again whenever the address changes.
  await viewer.page.close();
  viewer.errors.length = 0;
});

for (const missing of ['worker-tau', 'worker-rest', 'web-rest']) {
  test(`without ${missing}, the page says to check the network and reload`, async ({page}) => {
    const host = await serve({intercept: ({url}, response) => partOf(url) === missing && response.writeHead(404).end()});
    await page.goto(`${host.url}#sample=tau-ring.tar.gz`);
    await page.locator('body:is([data-state=ready], [data-state=failed])').waitFor({state: 'attached'});
    await page.keyboard.press('2');
    await expect(page.getByRole('alert')).toHaveText(/Part of Rankline could not be fetched\. Check the network, and reload/);
    host.close();
  });
}
