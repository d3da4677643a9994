// A question that fails is answered in its place with the cause, and never with an empty or an earlier answer.
import zlib from 'node:zlib';
import {expect, test} from './fixtures.mjs';

/** Goes to a view of the open sample without a reload. */
async function goTo(page, view) {
  const text = `v=2&sample=stencil-16.lamtr&view=${zlib.deflateRawSync(JSON.stringify(view)).toString('base64url')}`;
  await page.evaluate(hash => void (location.hash = hash), `#${text}&sum=${zlib.crc32(text).toString(16).padStart(8, '0')}`);
}

test('the timeline and each panel say why they have no answer, and recover', async ({page, viewer, site}) => {
  await viewer.visit(`${site.url}#sample=stencil-16.lamtr`);
  await viewer.settled();
  const seen = await viewer.seen();
  // Corrected clocks need a copy of the trace, for which this leaves no room.
  await page.workers().at(-1).evaluate(() => Object.defineProperty(navigator, 'deviceMemory', {value: 0.001}));
  await goTo(page, {clocks: {given: {offsets: {3: 500}}}});
  const cause = 'too little memory';
  await expect(viewer.timeline.getByTestId('failure')).toContainText(cause);
  await expect(page.getByTestId('preview').getByTestId('failure')).toContainText(cause);
  await expect(page.getByTestId('diagnosis')).toContainText(cause);
  await expect(page.getByTestId('diagnosis')).toHaveAttribute('aria-busy', 'false');
  await viewer.settled();
  expect(await viewer.procedures()).toEqual({});
  for (const name of ['Call tree', 'Ranks', 'Messages', 'Waits', 'At the cursor', 'Procedures']) {
    await viewer.showPanel(name);
    await expect(page.getByRole('tabpanel').getByTestId('failure').first(), name).toContainText(cause);
    await expect(page.getByRole('tabpanel'), name).not.toContainText(/No (calls|messages?|waiting|known)/);
  }
  await page.getByRole('button', {name: 'Save procedures as CSV'}).click();
  await expect(page.getByRole('tabpanel').locator('.toolbar').getByTestId('failure')).toContainText(cause);
  await page.getByText('Export', {exact: true}).click();
  await page.getByRole('button', {name: 'Timeline as SVG'}).click();
  await expect(page.getByRole('banner').getByTestId('failure')).toContainText(cause);

  await goTo(page, {clocks: 'file'});
  await expect.poll(() => viewer.seen()).toEqual(seen);
  await expect(page.getByTestId('failure')).toHaveCount(0);
});
