import AxeBuilder from '@axe-core/playwright';
import {clickAt, partPainted, pointAt, swatchOf} from './charts.mjs';
import {expect, test} from './fixtures.mjs';
import {alog, recorded} from './viewer.mjs';

/** An ALOG file in which one rank calls each name once, the n-th for n microseconds. */
function callsOf(names) {
  let now = 0;
  const states = names.map((name, index) => `-13 0 ${1000 + 2 * index} ${1001 + 2 * index} 0 0 red ${name}`);
  const events = names.flatMap((_, index) => [`${1000 + 2 * index} 0 0 0 0 ${now}`, `${1001 + 2 * index} 0 0 0 0 ${now += index + 1}`]);
  return alog('made.alog', [...states, ...events]);
}

const table = (page, name) => page.locator(`[data-table=${name}]`);
const rows = (page, name) => table(page, name).locator('tr[id]');
const names = (page, name) => rows(page, name).locator('td:first-child .clipped');

test('the procedure table has the recorded figures, and sorts, filters and totals by group', async ({page, viewer}) => {
  await viewer.open('tau-ring-pernode');
  const expected = Object.entries(recorded('tau-ring-pernode').figures.procedures);
  expect(await viewer.procedures()).toEqual(Object.fromEntries(expected.map(([name, {calls, inclusive_s, exclusive_s}]) =>
    [name, {calls, inclusive_s: expect.closeTo(inclusive_s, 8), exclusive_s: expect.closeTo(exclusive_s, 8)}])));
  await expect(names(page, 'procedures').first()).toHaveText('MPI_Init_thread()');
  await page.getByRole('button', {name: 'Inclusive'}).click();
  await expect(names(page, 'procedures').first()).toHaveText('.TAU application');
  await page.getByRole('button', {name: 'Inclusive'}).click();
  await expect(names(page, 'procedures').last()).toHaveText('.TAU application');
  await page.getByLabel('Filter procedures').fill('allred');
  await expect(names(page, 'procedures')).toHaveText(['MPI_Allreduce()']);

  await page.getByRole('button', {name: 'By group'}).click();
  await names(page, 'groups').getByText('MPI', {exact: true}).click();
  await expect(page.getByLabel('Filter procedures')).toHaveValue('MPI');
});

test('the table follows the visible range and marks unfinished calls', async ({page, viewer}) => {
  await viewer.open('tau-killed');
  await expect(page.locator('[data-name=".TAU application"]')).toContainText('2 unfinished');
  await viewer.press('w', 'w');
  const [start, end] = await viewer.range();
  expect((await viewer.procedures())['.TAU application'].inclusive_s).toBeCloseTo(2 * (end - start), 8);
});

test('the legend hides, highlights and recolours in the timeline', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  const [row, other] = ['MPI_Allreduce', 'MPI_Bcast'].map(name => page.locator(`[data-name=${name}]`));
  const [colour, canvas] = [await swatchOf(row), viewer.timeline.locator('canvas').first()];
  const painted = () => partPainted(canvas, colour);
  expect(await painted()).toBeGreaterThan(0.05);
  for (const [control, undo] of [[row.getByRole('checkbox'), '1 procedure hidden'], [other.getByRole('button'), '1 procedure highlighted']]) {
    await control.click();
    await expect.poll(painted).toBe(0);
    await page.getByRole('button', {name: undo}).click();
    await expect.poll(painted).toBeGreaterThan(0.05);
  }

  await row.click();
  await page.getByLabel('Colour', {exact: true}).fill('#00ff00');
  for (const picture of [canvas, page.getByTestId('preview').locator('canvas')]) {
    await expect.poll(() => partPainted(picture, 'rgb(0, 255, 0)')).toBeGreaterThan(0.05);
  }
  await page.getByRole('button', {name: 'Reset colour'}).click();
  await expect.poll(() => swatchOf(row)).toBe(colour);
});

test('a row opens its durations by keys, and leads to its longest call', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  const [heads, , second] = (await viewer.csv('procedures')).map(line => line.split(','));
  const longest = Number(second[heads.indexOf('max_s')]);
  for (const key of ['ArrowDown', 'Enter']) await page.getByRole('grid', {name: 'procedures'}).press(key);
  await expect(page.getByRole('heading', {name: 'MPI_Waitall'})).toBeVisible();
  await viewer.settled();
  const counts = (await viewer.csv('durations')).slice(1).map(line => Number(line.split(',')[2]));
  expect(counts.reduce((sum, count) => sum + count)).toBe(recorded('lam-stencil-16').figures.procedures.MPI_Waitall.calls);
  expect(await viewer.csv('time by rank')).toHaveLength(17);

  await page.getByRole('button', {name: 'Longest call'}).click();
  await expect(page.getByRole('complementary', {name: 'Details'})).toContainText('MPI_Waitall');
  await expect(page.getByRole('complementary', {name: 'Details'})).toContainText(`${(longest * 1000).toPrecision(4)} ms`);
});

test('50,000 procedures with long names are scrolled, filtered and saved whole', {tag: '@static'}, async ({page, viewer}) => {
  test.slow();
  await viewer.open(callsOf(Array.from({length: 50_000}, (_, index) => `f${index}<${'std::vector<int>,'.repeat(12)}>`)));
  expect(await rows(page, 'procedures').count()).toBe(64);
  await page.getByRole('grid', {name: 'procedures'}).press('End');
  await expect(page.locator('[data-name^="f0<"]')).toBeInViewport();
  expect(await viewer.csv('procedures')).toHaveLength(50_001);
  await page.getByLabel('Filter procedures').fill('f31415<');
  await expect(rows(page, 'procedures')).toHaveCount(1);
  await expect(rows(page, 'procedures')).toHaveAttribute('data-inclusive-s', '0.031416');
});

test('names stay text in the page and in CSV', async ({page, viewer}) => {
  await viewer.open(callsOf(['=SUM(A1)', '<img src=x>']));
  await expect(names(page, 'procedures')).toHaveText(['<img src=x>', '=SUM(A1)']);
  const lines = await viewer.csv('procedures');
  expect(lines[0]).toBe('procedure,group,calls,unfinished,inclusive_s,exclusive_s,share,min_s,mean_s,max_s,inclusive_once_s');
  expect(lines[2]).toMatch(/^'=SUM\(A1\),computation,1,0,0.000001,0.000001,0.333/);
});

test('the call tree opens and closes, top-down and bottom-up', async ({page, viewer}) => {
  await viewer.open('slog1-mpe-ring');
  await viewer.showPanel('Call tree');
  await expect(rows(page, 'call-tree').first()).toContainText(/time step\s*240\s*456.8 ms\s*1.248 ms/);
  await expect(names(page, 'call-tree').nth(1)).toHaveText('compute');
  await page.getByRole('treegrid').press('ArrowLeft');
  await expect(names(page, 'call-tree')).toHaveText(['time step']);

  await page.getByRole('button', {name: 'Bottom-up'}).click();
  await expect(names(page, 'callers')).toHaveText(['compute', 'refine', 'RECV', 'SEND', 'time step']);
  await rows(page, 'callers').nth(2).locator('.twisty').click();
  await expect(rows(page, 'callers').nth(3)).toContainText(/time step\s*240\s*71.87 ms/);
});

test('the ranks panel shows the slow rank', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await viewer.showPanel('Ranks');
  const first = rows(page, 'imbalance').first().getByRole('gridcell');
  await expect(first.nth(0)).toHaveText('(in no call)');
  await expect(first.nth(5)).toHaveText('rank 5');
  await pointAt(page.getByLabel('Exclusive time by rank'), 5.5 / 16);
  await expect(page.locator('.chart-tip')).toContainText(`(in no call) ${await first.nth(4).textContent()}`);
});

test('a cell of the matrix gives its traffic and filters the arrows', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await viewer.showPanel('Messages');
  await expect(page.getByTestId('messages')).toContainText('960 messages, 1.88 MiB, 0 unmatched sends');
  await page.getByRole('button', {name: 'Bytes'}).click();
  await expect(page.locator('.matrix')).toContainText('40.0 KiB');
  expect(await viewer.csv('sizes')).toContain('2048,4096,960');

  await clickAt(page.getByLabel('Messages by sender and receiver'), 4.5 / 16, 0.5 / 16);
  await expect(page.locator('.chart-tip')).toContainText(/rank 0 → rank 4\s*messages 20\s*size 40.0 KiB/);
  await expect(page.getByText('20 messages drawn', {exact: true})).toBeVisible();
  await expect(table(page, 'pairs').getByRole('row', {selected: true})).toContainText(/rank 0\s*rank 4/);
  await page.getByTitle('Show the arrows of all ranks').click();
  await expect(page.locator('.stage')).toContainText('960 messages');
});

test('a send that is never received is listed', async ({page, viewer}) => {
  await viewer.open('lam-deadlock');
  await viewer.showPanel('Messages');
  await expect(page.getByTestId('messages')).toContainText('1 unmatched send,');
  await page.getByRole('button', {name: 'Unmatched'}).click();
  await expect(rows(page, 'unmatched')).toHaveText([/send/]);
});

test('a typed time shows what each rank is in and what is in flight', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await viewer.showPanel('At the cursor');
  const field = page.getByRole('textbox', {name: 'Time'});
  await field.fill('470');
  await field.press('Enter');
  await expect(field).toHaveAttribute('aria-invalid', 'true');
  await field.fill('470 ms');
  await field.press('Enter');
  await expect(rows(page, 'stacks').filter({hasText: 'MPI_Allreduce'})).toHaveCount(15);
  await expect(rows(page, 'stacks').nth(5)).toContainText('(in no call)');
  await expect(rows(page, 'in-flight').locator('td:nth-child(2)')).toHaveText(Array(4).fill('rank 5'));
  await rows(page, 'in-flight').first().click();
  await expect(page.getByRole('complementary', {name: 'Details'})).toContainText('2.00 KiB');
});

test('a summary shows its totals and its other tables', async ({page, viewer}) => {
  await viewer.open('sddf-hdf5-summary-synthetic');
  const expected = recorded('sddf-hdf5-summary-synthetic').figures.procedures;
  expect(Object.keys(await viewer.procedures()).sort()).toEqual(Object.keys(expected).sort());
  await viewer.showPanel('About this trace');
  await expect(rows(page, 'stored-table').first()).toBeVisible();
});

test('a chosen procedure and an open tooltip pass axe-core', {tag: '@static'}, async ({page, viewer}) => {
  await viewer.open('slog1-nested');
  await rows(page, 'procedures').first().click();
  await viewer.settled();
  await pointAt(page.getByLabel('Time by rank', {exact: true}), 0.5);
  const {violations} = await new AxeBuilder({page}).include('.panels').include('.preview').analyze();
  expect(violations.filter(({impact}) => ['serious', 'critical'].includes(impact)).map(({id, nodes}) => `${id}: ${nodes[0].html}`)).toEqual([]);
});
