// The critical path, replays and steps.
import {expect, test} from './fixtures.mjs';
import {faulty} from './viewer.mjs';

const rows = (page, table) => page.locator(`[data-table=${table}] tbody tr[id]`);

test('the critical path adds up to the run, and keys follow it', async ({page, viewer}) => {
  await viewer.open(faulty('slow-thread'));
  await viewer.showPanel('Critical path');
  await expect(rows(page, 'path-procedures').first()).toContainText(/^compute_forces\s*matters more than its mean/);
  await page.getByTestId('path').getByRole('button', {name: 'Ranks'}).click();
  await expect(rows(page, 'path-ranks').first()).toContainText('rank 2');
  const times = (await viewer.csv('path ranks')).slice(1).map(line => Number(line.split(',')[1]));
  expect(times.reduce((sum, time) => sum + time)).toBeCloseTo((await viewer.range())[1], 8);

  await viewer.select(0.5, 0.6);
  await viewer.press('k');
  await expect(page.getByLabel('Draw over the timeline')).toBeChecked();
  await expect(page.getByTestId('details')).toBeVisible();
});

test('the slider replays the run, and a link keeps its place', async ({page, viewer}) => {
  const outcome = page.getByTestId('what-if');
  await viewer.open(faulty('slow-thread'));
  await viewer.showPanel('Critical path');
  await expect(outcome).toContainText(/^If compute_forces were 2 times as fast, the run would take 6\d\d\.\d ms instead of 1\.188 s/);
  await page.getByRole('combobox', {name: 'What if'}).selectOption({label: 'zero_forces'});
  await page.getByRole('slider', {name: 'Speed'}).press('Home');
  const slower = /^If zero_forces were 0\.5 times as fast, the run would take 1\.3\d\d s .* more\)/;
  await expect(outcome).toContainText(slower);

  const link = await viewer.link('view-link');
  await page.goto('about:blank');
  await viewer.visit(link);
  await viewer.open(faulty('slow-thread'));
  await expect(outcome).toContainText(slower);
  await viewer.press('w');
  await expect(outcome).toContainText('in this range only');
});

test('steps with no region of their own show their period and the slowest', async ({page, viewer}) => {
  await viewer.open(faulty('lammps'));
  await viewer.showPanel('Steps');
  await expect(page.getByTestId('steps-sentence')).toHaveText(/^200 steps .* Every 20th step is slow.* The slowest is step 120/);
  expect(await viewer.csv('steps')).toHaveLength(201);
});

test('a click selects a step, keys move on, and another marker can be chosen', async ({page, viewer}) => {
  const diagnosis = page.locator('[data-testid=diagnosis][aria-busy=false]');
  await viewer.open(faulty('slow-step'));
  await expect(diagnosis).toContainText(/^Rank 1 makes .* in step 21: it spends longer in solve/);
  await viewer.showPanel('Steps');
  const chart = page.getByRole('application', {name: 'Duration of each step'});
  const {width, height} = await chart.boundingBox();
  await chart.click({position: {x: 0.683 * width, y: height / 2}});
  await expect(diagnosis).toContainText(/^In the selection: Rank 1 makes/);
  await viewer.press(']');
  await expect(diagnosis).toContainText(/^In the selection: (?!Rank 1 makes)/);
  await viewer.press('[');
  await expect(diagnosis).toContainText(/^In the selection: Rank 1 makes/);

  await page.getByRole('combobox', {name: 'Marker'}).selectOption({label: 'solve'});
  await expect(page.getByTestId('steps-sentence')).toContainText('each from a call of solve');
});
