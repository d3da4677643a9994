import {test as plain, expect} from '@playwright/test';
import {serve} from './server.mjs';
import {Viewer} from './viewer.mjs';

export {expect};

export const test = plain.extend({
  site: [async ({}, use) => {
    const site = await serve();
    await use(site);
    site.close();
  }, {scope: 'worker'}],

  /** The empty page. Any error that is still in `viewer.errors` when the test ends fails it. */
  viewer: async ({page, site}, use) => {
    const viewer = Object.assign(new Viewer(page), {errors: []});
    page.on('pageerror', error => viewer.errors.push(error.message));
    page.on('console', message => message.type() === 'error' && viewer.errors.push(message.text()));
    await viewer.visit(site.url);
    await use(viewer);
    expect(viewer.errors).toEqual([]);
  },

  /** Opens an address as someone else would: in a context with no history, cache or storage. */
  visitor: async ({browser}, use) => {
    const [contexts, errors] = [[], []];
    await use(async address => {
      contexts.push(await browser.newContext());
      const visitor = new Viewer(await contexts.at(-1).newPage());
      visitor.page.on('pageerror', error => errors.push(error.message));
      await visitor.visit(address);
      return visitor;
    });
    await Promise.all(contexts.map(context => context.close()));
    expect(errors).toEqual([]);
  },
});
