import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {expect, test} from './fixtures.mjs';
import {alog, file, recorded} from './viewer.mjs';

const GENERATOR = fileURLToPath(new URL('../bench/generate.mjs', import.meta.url));
const stored = name => fileURLToPath(new URL(`../runs/${name}.tar.gz`, import.meta.url));
const SLOWER = /^0\.6\d s slower \(\+5\d%\): solve_pressure \+0\.4\d s; check_residual is new, \+0\.1\d s\.$/;

const sentence = page => page.getByTestId('comparison');
const runs = page => page.getByTestId('compared-run');
const button = (within, name) => within.getByRole('button', {name, exact: true});
const figures = (page, title) => page.getByTestId('side-by-side').getByRole('row', {name: title}).getByRole('cell');

/** Each timeline's visible range in seconds. */
const ranges = viewer => viewer.timeline.evaluateAll(all => all.map(({dataset}) => [Number(dataset.startS), Number(dataset.endS)]));

/** How much later the second timeline starts than the first, which must be as long. */
async function offset(viewer) {
  await viewer.settled();
  const [[start, end], [otherStart, otherEnd]] = await ranges(viewer);
  expect(otherEnd - otherStart).toBeCloseTo(end - start, 8);
  return otherStart - start;
}

async function add(viewer, files) {
  await viewer.page.getByTestId('compare-files').setInputFiles(files);
}

async function beforeAndAfter(viewer) {
  await viewer.open([stored('before')]);
  await add(viewer, [stored('after')]);
  await expect(sentence(viewer.page)).toHaveText(SLOWER);
  await viewer.settled();
}

/** The folder of a simulated run. */
function generated(info, name, {ranks, slow, steps = 20}) {
  const folder = info.outputPath(name);
  execFileSync(process.execPath, [GENERATOR, `${folder}-all`, 10 * ranks * steps, '--formats', 'merged', '--ranks', ranks, '--slow-rank', slow]);
  fs.renameSync(path.join(`${folder}-all`, 'merged'), folder);
  return folder;
}

/** A run of these ranks, in which `solve` scales and `coarse` does not. */
function solver(ranks) {
  const solved = 64_000 / ranks;
  const calls = [...Array(ranks).keys()].flatMap(rank =>
    [[1, 0], [2, solved], [3, solved], [4, solved + 4000]].map(([event, time]) => `${event} ${rank} 0 0 0 ${time}`));
  return alog(`n${ranks}.alog`, ['-13 0 1 2 0 0 red:gray solve', '-13 0 3 4 0 0 blue:gray coarse', ...calls]);
}

test('a run that is added to the open one is compared with it', async ({page, viewer}) => {
  await beforeAndAfter(viewer);
  const rows = page.locator('[data-table=compared-procedures] tr[id]');
  await expect(rows.nth(0)).toContainText(/solve_pressure\+4\d\d\.\d ms/);
  await expect(rows.nth(1)).toContainText('check_residualnew');

  await viewer.showPanel('Call tree');
  await expect(page.getByRole('row', {name: 'check_residual'})).toHaveAttribute('aria-level', '3');
  expect((await viewer.csv('compared call tree'))[0]).toContain('inclusive_a_s,inclusive_b_s,inclusive_difference_s');
  await viewer.showPanel('Verdicts');
  await expect(figures(page, /^Verdict/)).toHaveText([/^The work is balanced/, /^The work is balanced/]);

  await button(runs(page).nth(1), 'Make baseline').click();
  await expect(sentence(page)).toContainText(/faster .* check_residual is gone/);
  await button(runs(page).nth(0), 'Open alone').click();
  await expect(page.getByTestId('procedures')).toContainText('check_residual');
  await expect.poll(() => page.workers().length).toBe(1);
});

test('a procedure has one colour in both timelines', async ({page, viewer}) => {
  await beforeAndAfter(viewer);
  // Alone, the runs would give the first colour to different procedures.
  const swatch = page.getByRole('row', {name: 'solve_pressure'}).locator('.swatch');
  const colour = (await swatch.evaluate(it => getComputedStyle(it).backgroundColor)).match(/\d+/g).map(Number);
  const [before, after] = await viewer.timeline.locator('canvas').evaluateAll((canvases, [red, green, blue]) => canvases.map(canvas => {
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, at) => at % 4 === 0 && data[at] === red && data[at + 1] === green && data[at + 2] === blue).length;
  }), colour);
  expect(after / before).toBeGreaterThan(1.5);
  expect(after / before).toBeLessThan(2.7);
});

test('the timelines move together, at each of the four alignments', async ({page, viewer}) => {
  await beforeAndAfter(viewer);
  expect(await offset(viewer)).toBe(0);
  const [[, whole]] = await ranges(viewer);
  await viewer.timeline.nth(1).hover();
  await page.keyboard.press('w');
  await expect.poll(async () => (await ranges(viewer)).map(([start, end]) => Math.round(100 * (end - start) / whole))).toEqual([50, 50]);
  expect(await offset(viewer)).toBe(0);

  await button(page, 'End of start-up').click();
  await expect.poll(() => offset(viewer)).toBeCloseTo(0.02, 2);
  await button(page, 'A step').click();
  await page.getByRole('spinbutton', {name: 'Step'}).fill('21');
  // Each of the twenty steps before it takes 20 ms longer.
  await expect.poll(() => offset(viewer)).toBeCloseTo(0.42, 1);

  await button(page, 'Start').click();
  await page.keyboard.press('0');
  await viewer.settled();
  const canvas = viewer.timeline.nth(0).locator('canvas');
  // The second lane of the first track holds the steps.
  await canvas.click({position: {x: 0.34 * (await canvas.boundingBox()).width, y: 46}});
  await expect(page.getByTestId('details').getByRole('heading', {level: 2})).toHaveText('timestep');
  await button(page, 'The chosen call').click();
  await expect(page.getByText('call 16 of timestep')).toBeVisible();
  await expect.poll(() => offset(viewer)).toBeCloseTo(0.32, 1);
});

test('a link restores a before and after, whose files may come in any order', async ({page, viewer, visitor}) => {
  await beforeAndAfter(viewer);
  await button(page, 'A step').click();
  await page.getByRole('spinbutton', {name: 'Step'}).fill('9');
  await button(runs(page).nth(0), 'Zoom in').click();
  await viewer.showPanel('Call tree');
  const seen = await ranges(viewer);
  const link = await viewer.link('view-link');
  await expect(page).toHaveURL(link);

  const other = await visitor(link);
  await expect(runs(other.page)).toHaveText([/before\.tar\.gz.*Drop its files/, /after\.tar\.gz.*Drop its files/]);
  await other.choose([stored('after')]);
  await expect(other.timeline).toHaveCount(1);
  await other.choose([stored('before')]);
  await expect(sentence(other.page)).toHaveText(SLOWER);
  await expect.poll(() => ranges(other)).toEqual(seen);
  await expect(other.page.getByRole('tab', {name: 'Call tree'})).toHaveAttribute('aria-selected', 'true');
  await expect(other.page).toHaveURL(link);

  await button(runs(page).nth(1), 'Open alone').click();
  await expect(page).not.toHaveURL(link);
  await page.goBack();
  await expect(sentence(page)).toHaveText(SLOWER);
  await expect.poll(() => ranges(viewer)).toEqual(seen);
});

test('three sizes make a scaling study, which its link restores', async ({page, viewer, visitor}, info) => {
  const sizes = [16, 4, 8].map(solver);
  await viewer.choose(sizes);
  await button(page, 'Compare all 3').click();
  await expect(sentence(page)).toContainText('n16.alog: 2.50 times as fast on 16 ranks as on 4 (62% efficiency). 3.0 ms is lost against perfect scaling: coarse +3.0 ms.');
  await expect(figures(page, /^Speed-up/)).toHaveText(['1.00', '1.67', '2.50']);
  await expect(page.getByRole('img', {name: 'Speed-up'}).locator('circle')).toHaveCount(3);
  await expect(page.getByRole('img', {name: 'Efficiency'})).toContainText('B 83%');
  await page.getByLabel('Weak scaling').check();
  await expect(figures(page, /^Efficiency against/)).toHaveText(['100.0%', '166.7%', '250.0%']);

  const other = await visitor(await viewer.link('view-link'));
  await other.choose(sizes);
  await expect(figures(other.page, /^Scaled speed-up/)).toHaveText(['1.00', '3.33', '10.00']);
  await expect(runs(other.page)).toHaveText([/^An4\.alog/, /^Bn8\.alog/, /^Cn16\.alog/]);

  await button(page, 'Start afresh').click();
  await viewer.drop([4, 8, 16].map(ranks => generated(info, `ranks-${ranks}`, {ranks, slow: ranks === 4 ? 99 : 1})));
  await button(page, 'Compare all 3').click();
  await page.getByLabel('Weak scaling').check();
  await expect(sentence(page)).toContainText(/ranks-16: 1\.2\d times as long on 16 ranks as on 4 .*: stencil \+/);
  await expect(figures(page, /^Load balance/)).toHaveText([/^9\d/, /^[78]\d/, /^[78]\d/]);
  await viewer.settled();
  if (process.env.RANKLINE_PICTURES) await page.screenshot({path: fileURLToPath(new URL('../../docs/images/scaling.png', import.meta.url))});
});

test('of two simulated runs that differ only in the slow rank, stencil comes first', async ({page, viewer}, info) => {
  await viewer.drop([generated(info, 'even', {ranks: 16, slow: 99}), generated(info, 'slow', {ranks: 16, slow: 7})]);
  await button(page, 'Compare both').click();
  await expect(sentence(page)).toHaveText(/^[\d.]+ ms slower \(\+2\d%\): stencil \+[\d.]+ ms\.$/);
  await expect(page.locator('[data-table=compared-procedures] tr[id]').first()).toContainText('stencil');
});

test('a run that is named before is the baseline, though its files are newer', async ({page, viewer}, info) => {
  await viewer.drop([generated(info, 'after', {ranks: 16, slow: 7}), generated(info, 'before', {ranks: 16, slow: 99})]);
  await button(page, 'Compare both').click();
  await expect(sentence(page)).toContainText('ms slower');
});

test('a bad second file leaves the first open', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await add(viewer, [file('notes.txt', 'no trace')]);
  await expect(page.getByRole('alert')).toContainText('notes.txt');
  await viewer.expectFiguresOf('lam-ring');

  // This one passes for a trace until it is read.
  await add(viewer, [file('cut.slog2', fs.readFileSync(recorded('slog2-communicators').files[0]).subarray(0, 40))]);
  await expect(page.getByRole('alert')).toContainText('cut.slog2');
  await viewer.expectFiguresOf('lam-ring');
});

test('a worker that crashes leaves the other runs', async ({page, viewer}) => {
  await beforeAndAfter(viewer);
  const started = page.waitForEvent('worker');
  await add(viewer, [stored('8')]);
  await expect(viewer.timeline).toHaveCount(3);
  await viewer.settled();
  await (await started).evaluate(() => void setTimeout(() => { throw new Error('planted'); }));
  await expect(runs(page).nth(2).getByRole('alert')).toContainText('crashed');
  await expect(sentence(page)).toHaveText(SLOWER);
  await button(runs(page).nth(0), 'Zoom in').click();
  expect(await offset(viewer)).toBe(0);
});

test('runs that share no procedure get a plain statement', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await viewer.open('sddf-pvm-ring');
  await page.getByText('Compare', {exact: true}).click();
  await page.getByRole('button', {name: /^With /}).click();
  await expect(sentence(page)).toHaveText(/share no procedure, so there is nothing to compare\.$/);
  await viewer.settled();
  await expect(page.locator('[data-table=compared-procedures] tr[id]')).toHaveCount(0);
});

test('Export writes a report on one run or several, which fetches nothing', async ({page, viewer, browser}, info) => {
  await viewer.open('tau-ring-pernode');
  expect(String(await viewer.exported('Report as HTML'))).not.toContain('Hostname');
  expect(String(await viewer.exported('Report with hosts and users'))).toContain('Hostname');

  await beforeAndAfter(viewer);
  fs.writeFileSync(info.outputPath('report.html'), await viewer.exported('Report as HTML'));
  const reader = await browser.newPage({javaScriptEnabled: false});
  const requests = [];
  reader.on('request', request => requests.push(request.url()));
  await reader.goto(pathToFileURL(info.outputPath('report.html')).href);
  await expect(reader.locator('.lead').first()).toHaveText(await sentence(page).textContent());
  await expect(reader.locator('figure svg')).toHaveCount(2);
  expect(requests).toHaveLength(1);
  await reader.close();
});
