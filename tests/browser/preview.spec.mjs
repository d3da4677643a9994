import {clickAt, partPainted, pointAt, swatchOf} from './charts.mjs';
import {expect, test} from './fixtures.mjs';
import {recorded} from './viewer.mjs';

const SLOG = 'slog1-nested';
const SPAN = recorded(SLOG).figures.span_s;

function strip(page) {
  const preview = page.getByTestId('preview');
  return {preview, canvas: preview.locator('canvas'), plot: preview.getByRole('application'), tip: preview.getByRole('status')};
}

test('hovering gives the values of a bin and its frame', async ({page, viewer}) => {
  await viewer.open(SLOG);
  const {plot, tip} = strip(page);
  await pointAt(plot, 0.5);
  await expect(tip).toContainText(/ms to .* ms, frame \d/);
  await expect(tip).toContainText('main 4.000');
});

test('a click goes to a frame, and the buttons step through all frames', async ({page, viewer}) => {
  await viewer.open(SLOG);
  const {preview, plot} = strip(page);
  await expect(preview).toContainText('8 frames');
  await clickAt(plot, 0.5);
  await viewer.settled();
  const [start, end] = await viewer.range();
  expect([start < SPAN / 2, SPAN / 2 < end, end - start < SPAN / 2]).toEqual([true, true, true]);
  await expect(preview.locator('.in-view')).toBeVisible();

  await viewer.press('0');
  for (let frame = 1; frame <= 8; frame++) {
    await preview.getByRole('button', {name: 'Next frame'}).click();
    await expect(preview).toContainText(`Frame ${frame} of 8`);
  }
  expect((await viewer.range())[1]).toBeCloseTo(SPAN, 6);
  await expect(preview.getByRole('button', {name: 'Next frame'})).toBeDisabled();
  await preview.getByRole('button', {name: 'Previous frame'}).click();
  await expect(preview).toContainText('Frame 7 of 8');
});

test('a range is chosen by a drag or by keys', async ({page, viewer}) => {
  await viewer.open(SLOG);
  const {plot} = strip(page);
  await pointAt(plot, 0.75);
  await page.mouse.down();
  await pointAt(plot, 0.25);
  await page.mouse.up();
  await viewer.settled();
  expect((await viewer.range()).map(time => time / SPAN)).toEqual([expect.closeTo(0.25, 2), expect.closeTo(0.75, 2)]);

  for (const key of ['Home', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Enter']) await plot.press(key);
  await viewer.settled();
  const [start, end] = await viewer.range();
  expect((end - start) / SPAN).toBeCloseTo(8 / 512, 3);
});

test('the stored preview shows while the frames are still being read', async ({page, viewer}) => {
  await page.addInitScript(() => {
    globalThis.Worker = class extends Worker {
      constructor(...parameters) {
        super(...parameters);
        this.addEventListener('message', event => document.querySelector('[data-testid=preview]') && event.stopImmediatePropagation());
      }
    };
  });
  await page.reload();
  await page.locator('body[data-state=empty]').waitFor();
  await viewer.choose(SLOG);
  const {preview, canvas} = strip(page);
  await expect(preview).toContainText('Preview stored in the file');
  const colour = await swatchOf(preview.locator('.legend .set').first());
  await expect.poll(() => partPainted(canvas, colour)).toBeGreaterThan(0.1);
  await expect(page.getByRole('button', {name: 'Cancel'})).toBeVisible();
});

test.describe('on a dense screen', () => {
  test.use({deviceScaleFactor: 3});

  test('the stored bins are drawn in the colours of the table, and sets switch off', async ({page, viewer}) => {
    await viewer.open(SLOG);
    const {preview, canvas} = strip(page);
    await expect(preview).toContainText('Preview stored in the file');
    const {sets} = recorded(SLOG).figures.preview;
    const [main, refine] = await Promise.all(['main', 'refine'].map(name => swatchOf(page.locator(`[data-name=${name}]`))));
    expect(await partPainted(canvas, main) / await partPainted(canvas, refine)).toBeCloseTo(sets.main / sets.refine, 1);

    await preview.getByText('Sets').click();
    await preview.getByRole('switch', {name: 'main'}).click();
    await expect.poll(() => partPainted(canvas, main)).toBe(0);
    const stacked = await partPainted(canvas, refine);
    await preview.getByRole('button', {name: 'Lines'}).click();
    await expect.poll(() => partPainted(canvas, refine)).toBeLessThan(stacked);
  });

  test('any other trace gets a sharp computed preview, where a click centres the view', async ({page, viewer}) => {
    await viewer.open('lam-stencil-16');
    const {preview, canvas, plot, tip} = strip(page);
    await expect(preview).toContainText('Preview computed from the calls');
    expect(await canvas.evaluate(({width, clientWidth}) => width / clientWidth)).toBe(3);
    await clickAt(plot, 0.46);
    await expect(tip).toContainText('MPI_Allreduce 15.000');
    await viewer.settled();
    const [start, end] = await viewer.range();
    expect((start + end) / 2).toBeCloseTo(0.46 * recorded('lam-stencil-16').figures.span_s, 2);
  });
});
