import {test as plain, expect} from '@playwright/test';
import {serve} from './server.mjs';
import {ServedViewer} from './served-viewer.mjs';
import {Viewer} from './viewer.mjs';

export {expect};

export const test = plain.extend({
  /** Where the runs that a test opens lie: `static` has them in the browser, and `served` behind `rankline serve`. */
  host: ['static', {option: true}],

  site: [async ({}, use) => {
    const site = await serve();
    await use(site);
    site.close();
  }, {scope: 'worker'}],

  /** The empty page. Any error that is still in `viewer.errors` when the test ends fails it. */
  viewer: async ({page, site, host}, use, info) => {
    const viewer = Object.assign(host === 'served' ? new ServedViewer(page, info.outputPath('served')) : new Viewer(page), {errors: []});
    page.on('pageerror', error => viewer.errors.push(error.message));
    page.on('console', message => message.type() === 'error' && viewer.errors.push(message.text()));
    if (host === 'static') await viewer.visit(site.url);
    await use(viewer);
    const errors = [...viewer.errors];
    await viewer.server?.close();
    expect(errors).toEqual([]);
  },

  /** Opens an address as someone else would: in a context with no history, cache or storage, but for a server's secret. */
  visitor: async ({browser, page, host}, use) => {
    const [contexts, errors] = [[], []];
    await use(async address => {
      contexts.push(await browser.newContext(host === 'served' ? {storageState: await page.context().storageState()} : {}));
      const visitor = new Viewer(await contexts.at(-1).newPage());
      visitor.page.on('pageerror', error => errors.push(error.message));
      await visitor.visit(address);
      return visitor;
    });
    await Promise.all(contexts.map(context => context.close()));
    expect(errors).toEqual([]);
  },
});
