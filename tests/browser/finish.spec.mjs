// What must hold on every screen.
import zlib from 'node:zlib';
import {expect, test} from './fixtures.mjs';
import {expectSound} from './soundness.mjs';
import {alog} from './viewer.mjs';

for (const colorScheme of ['light', 'dark']) {
  test(`every screen is accessible and fits 1024 pixels when ${colorScheme}`, async ({page, viewer}) => {
    test.slow();
    await page.emulateMedia({colorScheme});
    await page.setViewportSize({width: 1024, height: 700});
    await expectSound(page, 'the start page');
    await viewer.open('tau-killed');
    await page.getByRole('searchbox', {name: 'Search calls'}).fill('MPI_Send');
    await page.keyboard.press('Enter');
    for (const name of await page.getByRole('tab').allTextContents()) {
      await viewer.showPanel(name);
      await expectSound(page, name);
    }
    await viewer.press('?');
    await expect(page.getByRole('dialog')).toContainText('Zoom');
    await expectSound(page, 'the keys');
  });
}

test('the panels are chosen by keys and sized by their splitter', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await viewer.press('3');
  await expect(page.getByRole('tab', {selected: true})).toHaveText('Ranks');
  const before = await viewer.timeline.boundingBox(), {x, y} = await page.getByRole('separator').boundingBox();
  await page.mouse.move(x + 300, y);
  await page.mouse.down();
  await page.mouse.move(x + 300, y + 100);
  await page.mouse.up();
  expect((await viewer.timeline.boundingBox()).height).toBeCloseTo(before.height + 100, -1);
});

test('markup in names stays text in every panel', async ({page, viewer}) => {
  const name = '<img src=x onerror="document.title=1"> &amp; \u001b[31m';
  const lines = [`-13 0 1 2 0 0 red ${name}`, `-9 0 0 3 0 0 ${name}`, '1 0 0 0 0 10', `3 0 0 0 0 15 ${name}`, '2 0 0 0 0 20'];
  await viewer.open(alog('<b>run.alog', lines));
  expect(Object.keys(await viewer.procedures())).toEqual([name]);
  await page.getByRole('searchbox', {name: 'Search calls'}).fill('img');
  await page.keyboard.press('Enter');
  await expect(page.getByTestId('details')).toContainText('<img src=x');
  for (const tab of await page.getByRole('tab').allTextContents()) {
    await viewer.showPanel(tab);
    await expect(page.locator('img, header b')).toHaveCount(0);
  }
});

test('markup in a link stays text', async ({page, viewer, site}) => {
  const markup = '<img src=x>', escaped = encodeURIComponent(markup);
  const sum = zlib.crc32(`v=1&file=${markup.replace(' ', '')}&fingerprint=00000000`).toString(16).padStart(8, '0');
  for (const link of [`sample=${escaped}`, `url=data:${escaped}`, `v=1&file=${escaped}&fingerprint=00000000&sum=${sum}`]) {
    await viewer.visit(`${site.url}#${link}`);
    await expect(page.getByRole('main')).toContainText(markup);
    await expect(page.locator('img')).toHaveCount(0);
    await viewer.visit(`${site.url}#`);
    await expect(page.getByRole('main')).not.toContainText(markup);
  }
});
