// Thousands of ranks, real names, narrow screens, and the small things that a user meets on the way.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import {fileURLToPath} from 'node:url';
import {expect, test} from './fixtures.mjs';
import {serve} from './server.mjs';
import {alog, recorded} from './viewer.mjs';

const names = viewer => viewer.timeline.locator('.timeline-name > [title]');
const search = page => page.getByRole('searchbox', {name: 'Search calls'});

test.describe('in dark mode on a small screen', () => {
  test.use({colorScheme: 'dark', viewport: {width: 1024, height: 700}});

  test('one slow rank of a thousand stands out, and one click shows it beside a victim', async ({viewer, page}, info) => {
    const generator = fileURLToPath(new URL('../bench/generate.mjs', import.meta.url));
    execFileSync(process.execPath, [generator, info.outputPath('run'), '50000', '--ranks', '1000', '--slow-rank', '737']);
    const folder = info.outputPath('run', 'tau');
    await viewer.open(fs.readdirSync(folder).map(name => `${folder}/${name}`));
    await expect(names(viewer)).toHaveText(['rank 737', 'rank 738', '998 ranks like this']);
    await expect(viewer.timeline.locator('.cause')).toHaveText('rank 737');

    await page.getByRole('button', {name: 'Show me'}).click();
    await expect(viewer.timeline.locator('.timeline-name.open > [title]')).toHaveText(['rank 737', /^rank \d+$/]);
    await expect(page.getByTestId('details')).toContainText('Waited for');
    await names(viewer).filter({hasText: 'like this'}).click();
    await expect(page.locator('.timeline-remarks')).toHaveAttribute('title', /tracks share a row/);

    await page.getByRole('button', {name: 'Show the whole run'}).click();
    await page.locator('[data-name=stencil] .clipped').click();
    await expect(page.getByTestId('top-rank')).toContainText('Most: rank 737');
  });
});

test('names are demangled for the eye and the search, and stay as they are for scripts', async ({viewer, page}) => {
  const symbol = '_ZN9LAMMPS_NS9CommBrick12forward_commEi';
  await viewer.open(alog('names.alog', [`-13 0 1 2 0 0 red:gray ${symbol}`, '1 0 0 0 0 10', '2 0 0 0 0 40']));
  await expect(page.locator(`[data-name=${symbol}]`)).toContainText('LAMMPS_NS::CommBrick::forward_comm(int)');
  await expect(page.locator('.legend')).toHaveText('CommBrick::forward_comm');
  expect((await viewer.csv('procedures'))[1]).toContain(symbol);
  await search(page).fill('commbrick::forward ');
  await expect(page.getByTestId('matches')).toHaveText('1 call');
});

test.describe('on sixteen ranks', () => {
  test.beforeEach(({viewer}) => viewer.open('lam-stencil-16'));

  test('the search numbers its matches, loses no quick key, and skips hidden procedures', async ({viewer, page}) => {
    await search(page).fill('allreduce');
    await expect(page.getByTestId('matches')).toHaveText('64 calls');
    await page.evaluate(() => [1, 2, 3].forEach(() => document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'n', bubbles: true}))));
    await expect(page.getByTestId('matches')).toHaveText('3 of 64 calls');
    await viewer.press('0');
    await page.locator('[data-name=MPI_Allreduce]').getByRole('checkbox').click();
    await expect(page.getByTestId('matches')).toHaveText('0 calls');
  });

  test('keys work in capitals and after a list, and Back at once loses no view', async ({viewer, page}) => {
    const whole = await viewer.range();
    const arrows = page.getByLabel('Arrows', {exact: true});
    await arrows.focus();
    await page.keyboard.press('W');
    await expect.poll(() => viewer.range()).not.toEqual(whole);
    await page.keyboard.press('W');
    await viewer.settled();
    const zoomed = await viewer.range();
    await page.evaluate(() => history.back());
    await expect.poll(() => viewer.range()).not.toEqual(zoomed);
    await expect(viewer.timeline).toBeVisible();
    await page.evaluate(() => history.forward());
    await expect.poll(() => viewer.range()).toEqual(zoomed);
  });

  test('the preview lines up with the timeline, with the details open too', async ({viewer, page}) => {
    await page.getByRole('button', {name: 'Show me'}).click();
    await viewer.settled();
    const preview = await page.getByRole('application', {name: 'The whole run'}).boundingBox();
    const timeline = await viewer.timeline.locator('.timeline-plot').boundingBox();
    expect([preview.x, preview.width]).toEqual([timeline.x, timeline.width]);
  });

  test('Bytes sorts the pairs, and About gives the resolution', async ({viewer, page}) => {
    await viewer.showPanel('Messages');
    await page.getByRole('button', {name: 'Bytes', exact: true}).click();
    await expect(page.locator('[data-table=pairs] [aria-sort=descending]')).toHaveText('Size');
    await viewer.showPanel('About this trace');
    await expect(page.getByTestId('about')).toContainText(/Clock resolution1(\.000 µs| ns)/);
  });

  test("an excerpt has its sender's shares and verdict, and fits a phone and a tablet", async ({viewer, page, visitor}) => {
    await viewer.select(0.4407, 0.4655);
    await viewer.press('z');
    const shares = page => page.locator('[data-testid=procedures] td.fraction').allTextContents();
    const sent = await shares(page);
    await page.getByTestId('share').click();
    await expect(page.getByTestId('verdict-to-send')).toContainText('Rank 5 makes the others wait');
    await viewer.settled();
    const reader = await visitor(await page.getByTestId('excerpt-link').inputValue());
    await reader.settled();
    expect(await shares(reader.page)).toEqual(sent);
    await expect(reader.page.getByTestId('senders-verdict')).toContainText('Rank 5 makes the others wait');

    for (const width of [390, 768]) {
      await reader.page.setViewportSize({width, height: 844});
      for (const panel of ['Procedures', 'Ranks', 'Messages', 'At the cursor']) {
        await reader.showPanel(panel);
        const rightEdges = await reader.page.locator('header > *, [role=tab], .timeline-plot, .table, .chart')
          .evaluateAll(parts => parts.map(part => part.getBoundingClientRect().right));
        expect(Math.max(...rightEdges), `${panel} at ${width}`).toBeLessThanOrEqual(width);
      }
    }
  });
});

test('a counter gives its recorded value under the pointer, and on a click', async ({viewer, page}) => {
  await viewer.open('tau-ring-pernode');
  await page.getByText('Tracks', {exact: true}).click();
  await page.getByLabel('Counters', {exact: true}).check();
  await page.keyboard.press('Escape');
  const row = await viewer.timeline.locator('.timeline-name.counter').first().boundingBox();
  await page.mouse.move(1000, row.y + 6);
  await expect(page.getByRole('tooltip')).toContainText(/Recorded value: \d/);
  await page.mouse.click(1000, row.y + 6);
  await expect(page.locator('[data-table=counters] tr[id]').first()).toContainText('rank 0');
});

test('records are saved as CSV', async ({viewer, page}) => {
  await viewer.open('sddf-pvm-ring');
  await viewer.showPanel('Records');
  expect((await viewer.csv('records'))[0]).toBe('byte,type,field,value');
  await page.getByLabel('Record type').selectOption({label: await page.getByRole('option', {name: /^[1-9]\d+ × /}).first().textContent()});
  await viewer.settled();
  const count = Number(/of (\d+)$/.exec(await page.getByText(/^Records 1 to/).textContent())[1]);
  expect(await viewer.csv('records')).toHaveLength(1 + count);
});

// Hosts a recording under a name, and opens it by its URL. `host` puts another in its place.
async function openHosted(visitor, name) {
  let hosted = 'alog-ring';
  const intercept = (request, response) => request.url === encodeURI(`/${name}`) && response.end(fs.readFileSync(recorded(hosted).files[0]));
  const site = await serve({intercept});
  const sender = await visitor(site.url);
  await sender.page.getByLabel('URL of a trace').fill(name);
  await sender.page.getByRole('button', {name: 'Open URL'}).click();
  await sender.settled();
  return {site, sender, host: run => { hosted = run; }};
}

test('a hosted file with a space in its name opens, and a link warns once it has been replaced', async ({visitor}) => {
  const {site, sender, host} = await openHosted(visitor, 'my run.log');
  await sender.showPanel('Ranks');
  const link = await sender.link('view-link');

  for (const [run, warnings] of [['alog-ring', 0], ['clog2-ring', 1]]) {
    host(run);
    const reader = await visitor(link);
    await reader.settled();
    await expect(reader.page.getByRole('alert').filter({hasText: 'has been replaced'})).toHaveCount(warnings);
    await expect(reader.page.getByRole('tab', {selected: true})).toHaveText('Ranks');
  }
  site.close();
});

test('the link to a comparison warns once a hosted run in it has been replaced', async ({visitor}) => {
  const {site, sender, host} = await openHosted(visitor, 'run.log');
  await sender.page.getByTestId('compare-files').setInputFiles(recorded('lam-ring').files);
  await expect(sender.timeline).toHaveCount(2);
  await sender.settled();
  const link = await sender.link('view-link');

  for (const [run, warnings] of [['alog-ring', 0], ['clog2-ring', 1]]) {
    host(run);
    const reader = await visitor(link);
    await expect(reader.timeline).toHaveCount(1);
    await expect(reader.page.getByRole('alert').filter({hasText: 'run.log has been replaced'})).toHaveCount(warnings);
  }
  site.close();
});
