import fs from 'node:fs';
import {expect, test} from './fixtures.mjs';
import {alog, file, recorded} from './viewer.mjs';

const RULER = 24;
const canvas = viewer => viewer.timeline.locator('canvas');
const names = viewer => viewer.timeline.locator('.timeline-name > [title]');
const toolbar = viewer => viewer.page.locator('.timeline-toolbar');
const length = async viewer => viewer.range().then(([start, end]) => end - start);

/** The page's coordinates of a time on a named row, `down` pixels below the middle of its first lane. */
async function place(viewer, seconds, name, down = 0) {
  const [[start, end], picture] = [await viewer.range(), await canvas(viewer).boundingBox()];
  const row = name ? await viewer.timeline.getByTitle(name, {exact: true}).boundingBox() : {y: picture.y, height: RULER};
  return [picture.x + (seconds - start) / (end - start) * picture.width, row.y + row.height / 2 + down];
}

/** The parts of the canvas below the ruler, or of one line of it, that are warm, cool, pale and dark. */
function tones(viewer, pageY) {
  return canvas(viewer).evaluate((element, [pageY, ruler]) => {
    const top = Math.round((pageY ? pageY - element.getBoundingClientRect().top : ruler) * devicePixelRatio);
    const {data} = element.getContext('2d').getImageData(0, top, element.width, pageY ? 1 : element.height - top);
    const parts = {warm: 0, cool: 0, pale: 0, dark: 0};
    for (let at = 0; at < data.length; at += 4) {
      const [red, , blue] = data.subarray(at, at + 3);
      parts[red - blue > 60 ? 'warm' : blue - red > 40 ? 'cool' : red > 128 ? 'pale' : 'dark'] += 4 / data.length;
    }
    return parts;
  }, [pageY, RULER]);
}

async function drag(viewer, from, to) {
  const {mouse} = viewer.page;
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, {steps: 3});
  await mouse.up();
  await viewer.settled();
}

async function choose(viewer, label, option) {
  await toolbar(viewer).getByLabel(label, {exact: true}).selectOption({label: option});
  await viewer.settled();
}

test.describe('on sixteen ranks of which one is slow', () => {
  test.beforeEach(({viewer}) => viewer.open('lam-stencil-16'));

  test('the pixels show who waits, in light and dark', async ({viewer, page}) => {
    await expect(names(viewer)).toHaveCount(16);
    const warmth = async name => (await tones(viewer, (await place(viewer, 0, name, 7))[1])).warm;
    expect(await warmth('rank 5')).toBeLessThan(0.1);
    expect(await warmth('rank 11')).toBeGreaterThan(0.28);
    expect((await tones(viewer)).pale).toBeGreaterThan(0.5);
    await page.emulateMedia({colorScheme: 'dark'});
    await expect.poll(async () => (await tones(viewer)).dark).toBeGreaterThan(0.5);
  });

  test('keys zoom, pan and fit', async ({viewer}) => {
    const [, span] = await viewer.range();
    for (const [key, start, end] of [['w', 2, 6], ['d', 3, 7], ['a', 2, 6], ['w', 3, 5], ['s', 2, 6], ['0', 0, 8]]) {
      await viewer.press(key);
      expect(await viewer.range()).toEqual([start, end].map(eighths => expect.closeTo(span * eighths / 8, 6)));
    }
  });

  test('the wheel zooms at the pointer, a drag pans, and the arrows go back and forth', async ({viewer, page}) => {
    const [x, y] = await place(viewer, 0.7, 'rank 3');
    await page.mouse.move(x, y);
    await page.mouse.wheel(0, -240);
    await expect.poll(() => length(viewer)).toBeLessThan(0.6);
    expect((await place(viewer, 0.7, 'rank 3'))[0]).toBeCloseTo(x, -0.5);
    const zoomed = await viewer.range();
    await toolbar(viewer).getByRole('button', {name: 'Back'}).click();
    await expect.poll(() => length(viewer)).toBeGreaterThan(1);
    // There is no earlier view, and the trace must stay open.
    await toolbar(viewer).getByRole('button', {name: 'Back'}).click();
    await toolbar(viewer).getByRole('button', {name: 'Forward'}).click();
    await expect.poll(() => viewer.range()).toEqual(zoomed);
    await viewer.settled();
    await drag(viewer, [x, y], [x - 200, y]);
    expect((await place(viewer, 0.7, 'rank 3'))[0]).toBeCloseTo(x - 200, -0.5);
  });

  test('a drag on the ruler selects a range, tells its length and can be zoomed to', async ({viewer}) => {
    await drag(viewer, await place(viewer, 0.2), await place(viewer, 0.5));
    await expect(viewer.timeline.locator('.timeline-length')).toHaveText(/^(299|300)\.\d ms$/);
    await toolbar(viewer).getByRole('button', {name: 'Zoom to selection'}).click();
    await viewer.settled();
    expect(await viewer.range()).toEqual([expect.closeTo(0.2, 2), expect.closeTo(0.5, 2)]);
  });

  test('a call tells of itself under the pointer, and a click chooses it', async ({viewer, page}) => {
    await choose(viewer, 'Arrows', 'Off');
    const point = await place(viewer, 0.45, 'rank 11');
    await page.mouse.move(...point);
    await expect(page.getByRole('tooltip')).toContainText(/MPI_Allreduce.*ms, rank 11/);
    await page.mouse.click(...point);
    await expect(page.getByRole('complementary')).toContainText(/MPI_Allreduce.*rank 11/s);
  });

  test('keys alone choose a call, select a range, and pin and hide a track', async ({viewer, page}) => {
    await viewer.press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Enter');
    await expect(page.getByRole('complementary')).toContainText(/MPI_Allreduce.*rank 2/s);
    await viewer.press('Shift+ArrowRight', 'Shift+ArrowRight');
    await expect(viewer.timeline.locator('.timeline-length')).toHaveText(/^40\.9\d ms$/);
    await viewer.press('Escape', 'Escape', 'p');
    await expect(names(viewer).first()).toHaveText('rank 2');
    await viewer.press('h');
    await expect(toolbar(viewer)).toContainText('15 of 16 tracks');
  });

  test('arrows are thinned and counted, and follow the selection or go away', async ({viewer}) => {
    await expect(toolbar(viewer)).toContainText(/\d+ of 960 messages drawn/);
    const withArrows = await tones(viewer);
    await choose(viewer, 'Arrows', 'Off');
    expect((await tones(viewer)).dark).toBeLessThan(withArrows.dark);
    await choose(viewer, 'Arrows', 'Selection');
    await expect(toolbar(viewer)).toContainText('Select a range or a call');
    await drag(viewer, await place(viewer, 0.6), await place(viewer, 0.61));
    await expect(toolbar(viewer).locator('.timeline-remarks')).toHaveText(/^(\d+ of )?\d\d? messages drawn$/);
  });

  test('tracks are filtered, sorted, hidden and shown again', async ({viewer, page}) => {
    await toolbar(viewer).getByText('Tracks', {exact: true}).click();
    await toolbar(viewer).getByLabel('Filter').fill('4-5, 11');
    await expect(names(viewer)).toHaveText(['rank 4', 'rank 5', 'rank 11']);
    await choose(viewer, 'Sort by', 'Time in MPI_Allreduce');
    await expect(names(viewer)).toHaveText(['rank 11', 'rank 4', 'rank 5']);
    await names(viewer).first().hover();
    await page.getByRole('button', {name: 'Hide rank 11'}).click();
    await expect(names(viewer)).toHaveText(['rank 4', 'rank 5']);
    await toolbar(viewer).getByLabel('Filter').fill('no such track');
    await expect(viewer.timeline).toContainText('Nothing to draw');
    await toolbar(viewer).getByRole('button', {name: '0 of 16 tracks'}).click();
    await expect(names(viewer)).toHaveCount(16);
  });

  test('taller rows scroll by wheel and by the scrollbar', async ({viewer, page}) => {
    await viewer.press('+', '+');
    await expect(names(viewer).last()).not.toHaveText('rank 15');
    await names(viewer).first().hover();
    await page.mouse.wheel(0, 2000);
    await expect(names(viewer).last()).toHaveText('rank 15');
    const thumb = await viewer.timeline.locator('.timeline-thumb').boundingBox();
    await drag(viewer, [thumb.x + 6, thumb.y + 30], [thumb.x + 6, 0]);
    await expect(names(viewer).first()).toHaveText('rank 0');
  });

  test('a search dims all else', async ({viewer, page}) => {
    const before = await tones(viewer);
    await page.getByPlaceholder('Search calls').fill('Allreduce');
    await expect.poll(async () => (await tones(viewer)).warm).toBeLessThan(before.warm - 0.04);
    expect((await tones(viewer)).warm).toBeGreaterThan(0.1);
  });

  test('the figure is saved as SVG whose text is text, and as a sharp PNG', async ({viewer, page}) => {
    const svg = (await viewer.exported('Timeline as SVG')).toString();
    const texts = await page.evaluate(svg => [...new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('text')].map(text => text.textContent), svg);
    expect(texts).toEqual(expect.arrayContaining(['0.5 s', 'rank 15', 'MPI_Allreduce', 'MPI_Finalize']));
    const png = await viewer.exported('Timeline as PNG');
    expect(png.readUInt32BE(16)).toBe(3 * Number(/width="(\d+)"/.exec(svg)[1]));
    expect(png.length).toBeGreaterThan(100_000);
  });
});

test('a few tracks are open at first, and a click on a name closes one', async ({viewer}) => {
  await viewer.open('tau-ring-pernode');
  const top = async () => (await viewer.timeline.getByTitle('rank 1', {exact: true}).boundingBox()).y;
  const before = await top();
  await names(viewer).first().click();
  await expect.poll(top).toBeLessThan(before - 10);
  await names(viewer).first().click();
  await expect(viewer.timeline.locator('.timeline-name').first()).toHaveClass(/open/);
});

test('threads are grouped, states are shown piece by piece, and the file has its own colours', async ({viewer}) => {
  await viewer.open('slog1-threads-pieces');
  const [threads, intervals, picture] = [await names(viewer).count(), await viewer.timeline.getAttribute('data-intervals'), await tones(viewer)];
  await toolbar(viewer).getByLabel("File's colours").check();
  await expect.poll(() => tones(viewer)).not.toEqual(picture);
  await toolbar(viewer).getByText('Tracks', {exact: true}).click();
  await toolbar(viewer).getByLabel('Group threads by process').check();
  await expect.poll(() => names(viewer).count()).toBeLessThan(threads);
  await choose(viewer, 'Show', 'Piece by piece');
  expect(Number(await viewer.timeline.getAttribute('data-intervals'))).toBeGreaterThan(Number(intervals));
});

test('messages that go back in time are counted and explained', async ({viewer}) => {
  const ring = fs.readFileSync(recorded('alog-ring').files[0], 'utf8');
  // The second field of an event is its rank, and the sixth its time in microseconds.
  const skewed = ring.replace(/^((?:\d+|-10[12]) 1 \S+ \S+ \S+ )(\d+)/gm, (_, fields, time) => fields + (Number(time) + 5000));
  await viewer.open(file('skewed.alog', skewed));
  await viewer.page.getByRole('button', {name: 'Undo'}).click();
  await expect(toolbar(viewer).getByTitle(/clocks of these ranks disagree/)).toContainText(/\d+ messages? back in time \(clock skew\)/);
});

test('keys choose an instant and step to its neighbours', async ({viewer, page}) => {
  const lines = ['-9 0 0 3 0 0 early', '-9 0 0 4 0 0 middle', '-9 0 0 5 0 0 late', '3 0 0 0 0 10', '4 0 0 0 0 40', '5 0 0 0 0 90'];
  await viewer.open(alog('marks.alog', lines));
  for (const [keys, name] of [[['ArrowDown', 'i'], 'middle'], [['.'], 'late'], [[',', ','], 'early']]) {
    await viewer.press(...keys);
    await expect(page.getByTestId('details').getByRole('heading', {level: 2})).toHaveText(name);
  }
});

test('a trace of totals alone says that there is nothing to draw', async ({viewer}) => {
  await viewer.open('sddf-hdf5-summary-synthetic');
  await expect(viewer.timeline).toContainText('Nothing to draw');
});

test.describe('on a touch screen of high density', () => {
  test.use({deviceScaleFactor: 2, hasTouch: true});

  test('the canvas has every device pixel, and two fingers zoom', async ({viewer, page}) => {
    await viewer.open('lam-stencil-16');
    const box = await canvas(viewer).boundingBox();
    expect(await canvas(viewer).evaluate(({width, height}) => [width, height])).toEqual([box.width * 2, box.height * 2]);
    const [x, y] = await place(viewer, 0.5, 'rank 11', 7);
    expect((await tones(viewer, y)).warm).toBeGreaterThan(0.28);

    const [session, span] = [await page.context().newCDPSession(page), await length(viewer)];
    const touch = (type, reach) => session.send('Input.dispatchTouchEvent', {type, touchPoints: reach ? [{x: x - reach, y, id: 0}, {x: x + reach, y, id: 1}] : []});
    for (const [type, reach] of [['touchStart', 50], ['touchMove', 100], ['touchMove', 200], ['touchEnd']]) await touch(type, reach);
    await expect.poll(() => length(viewer)).toBeCloseTo(span / 4, 2);
    await viewer.settled();
    expect((await place(viewer, 0.5))[0]).toBeCloseTo(x, -1);
  });
});
