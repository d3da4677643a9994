// Seconds that the long jobs take on an open trace, and how soon a pan is answered during the longest.
import {Viewer} from '../browser/viewer.mjs';
import {diagnosed, navigate} from './measure.mjs';

export async function timeJobs(page) {
  const viewer = new Viewer(page), times = {};
  const time = async (name, job) => {
    const from = performance.now();
    await job();
    await viewer.settled();
    times[name] = (performance.now() - from) / 1000;
  };
  await diagnosed(page);
  await time('search_s', async () => {
    await page.getByRole('searchbox', {name: 'Search calls'}).fill('stencil');
    await page.getByLabel('Minimum length').fill('510 us');
  });
  await page.getByLabel('Minimum length').fill('');
  await page.getByRole('searchbox', {name: 'Search calls'}).fill('');
  await time('call_tree_s', () => viewer.showPanel('Call tree'));
  await time('matrix_s', () => viewer.showPanel('Messages'));
  await viewer.showPanel('Procedures');
  await time('export_s', async () => {
    const download = page.waitForEvent('download');
    await page.locator('summary', {hasText: 'Export'}).click();
    await page.getByRole('button', {name: 'Whole trace as Chrome JSON'}).click();
    times.navigate_exporting_ms = (await navigate(page)).navigate_ms;
    await (await download).path();
  });
  return times;
}
