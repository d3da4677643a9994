// What the benchmark does with an open trace, other than to zoom and pan in its first view.
import {Viewer} from '../browser/viewer.mjs';
import {diagnosed, navigate} from './measure.mjs';

/** `time` runs a job until the page has settled, and notes its seconds in `times`. */
function stopwatch(viewer) {
  const times = {};
  return {times, async time(name, job) {
    const from = performance.now();
    await job();
    await viewer.settled();
    times[name] = (performance.now() - from) / 1000;
  }};
}

/** Zooms and pans with no bands, so that all ranks are on the screen. */
export async function navigateAllRanks(page) {
  const menu = page.locator('.timeline-toolbar').getByText('Tracks', {exact: true});
  await menu.click();
  await page.getByLabel('Group by').selectOption({label: 'Nothing'});
  await menu.click();
  await page.waitForSelector('body[data-busy=false]', {state: 'attached'});
  return navigate(page);
}

/** Leaves the page alone until the verdict, and then runs every analysis of the waits. */
export async function timeAnalyses(page) {
  const viewer = new Viewer(page), {times, time} = stopwatch(viewer);
  await diagnosed(page);
  await viewer.showPanel('Waits');
  await time('steps_s', () => viewer.showPanel('Steps'));
  await time('path_s', () => viewer.showPanel('Critical path'));
  // The page's own clock times the replay, since the driver looks at the page only now and then.
  await page.evaluate(() => addEventListener('input', () => {
    const from = performance.now(), outcome = document.querySelector('[data-testid=what-if]');
    window.replayed = new Promise(done => new MutationObserver(() => done(performance.now() - from))
      .observe(outcome, {subtree: true, childList: true, characterData: true}));
  }, true));
  await page.getByRole('slider', {name: 'Speed'}).press('End');
  times.replay_s = await page.evaluate(() => window.replayed) / 1000;
  await viewer.showPanel('Procedures');
  return times;
}

/** Seconds that the long jobs take, and how soon a pan is answered during the longest. */
export async function timeJobs(page) {
  const viewer = new Viewer(page), {times, time} = stopwatch(viewer);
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
