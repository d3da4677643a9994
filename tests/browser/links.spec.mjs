// Each kind of link, opened by someone else: in a fresh context that shares nothing with the sender's.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import zlib from 'node:zlib';
import {expect, test} from './fixtures.mjs';
import {serve} from './server.mjs';
import {TRACES, recorded} from './viewer.mjs';

const STENCIL = 'lam-stencil-16';
const SAMPLE = '#sample=stencil-16.lamtr';
const hosted = (...urls) => `#${urls.map(url => `url=${encodeURIComponent(url)}`).join('&')}`;
const underTraces = name => recorded(name).files.map(file => path.relative(TRACES, file));

/** Zooms, pans and selects a range, and returns what the reader of a link must then see. */
async function makeView(viewer, keys = ['w', 'w', 'd']) {
  await viewer.press(...keys);
  const visible = await viewer.procedures();
  await viewer.select(0.45, 0.7);
  const seen = await viewer.seen();
  expect(seen.selection).not.toEqual([]);
  expect(seen.procedures).not.toEqual(visible);
  return seen;
}

async function expectSame(reader, seen) {
  await reader.settled();
  expect(await reader.seen()).toEqual(seen);
}

test('a link to a sample opens at once with the same figures and picture', async ({viewer, site, visitor}) => {
  await viewer.page.getByTestId('samples').getByRole('button', {name: 'LAM/MPI'}).click();
  await viewer.settled();
  const seen = await makeView(viewer);
  const link = await viewer.link('view-link');
  expect(link).toContain(`${site.url}#v=2&sample=`);
  await expect(viewer.page).toHaveURL(link);
  const reader = await visitor(link);
  await expectSame(reader, seen);
  const picture = ({timeline}) => timeline.locator('canvas').first().evaluate(canvas => canvas.toDataURL());
  await expect.poll(async () => await picture(reader) === await picture(viewer)).toBe(true);
});

test('files beside the site open at once, without credentials', async ({viewer, visitor}) => {
  const headers = [];
  const host = await serve({intercept(request, response) {
    if (!request.url.startsWith('/traces/')) return void response.setHeader('set-cookie', 'login=1');
    headers.push(request.headers);
    return response.end(fs.readFileSync(path.join(TRACES, request.url.slice('/traces/'.length))));
  }});
  const files = underTraces('tau-ring-pernode');
  await viewer.visit(host.url + hosted(...files.map(file => `traces/${file}`)));
  await viewer.settled();
  await expect(viewer.timeline).toHaveAttribute('data-intervals', String(recorded('tau-ring-pernode').figures.intervals));
  const seen = await makeView(viewer);
  await expectSame(await visitor(await viewer.link('view-link')), seen);
  expect(headers).toHaveLength(2 * files.length);
  expect(headers.filter(({cookie, referer}) => cookie || referer)).toEqual([]);
  host.close();
});

test('another origin is named, and is not contacted before the click', async ({viewer, site, visitor}) => {
  let requests = 0;
  const other = await serve({intercept(request, response) {
    requests += 1;
    response.setHeader('access-control-allow-origin', '*');
  }});
  await viewer.page.getByLabel('URL of a trace').fill(`${other.url}samples/tau-ring.tar.gz`);
  await viewer.page.getByRole('button', {name: 'Open URL'}).click();
  await viewer.settled();
  const seen = await makeView(viewer);
  const link = await viewer.link('view-link');
  expect(link).toContain(site.url);

  requests = 0;
  const reader = await visitor(link);
  await expect(reader.page.getByText('The link points to')).toContainText(new URL(other.url).origin);
  expect(requests).toBe(0);
  await reader.page.getByRole('button', {name: 'Fetch and open'}).click();
  await expectSame(reader, seen);
  other.close();
});

test('a fetch shows its progress', async ({viewer}) => {
  const bytes = fs.readFileSync(recorded(STENCIL).files[0]);
  let transfer;
  const host = await serve({intercept(request, response) {
    if (request.url !== '/slow') return false;
    transfer = response.writeHead(200, {'content-length': bytes.length});
    transfer.flushHeaders();
    return true;
  }});
  await viewer.visit(host.url + hosted('slow'));
  let sent = 0;
  await expect.poll(() => {
    transfer?.write(bytes.subarray(sent, sent += 2048));
    return viewer.page.getByRole('main').textContent();
  }).toMatch(/Fetching [\d.]+ KiB of 359 KiB/);
  transfer.end(bytes.subarray(sent));
  await viewer.settled();
  host.close();
});

test('each way in which a fetch fails says what to do', async ({page}) => {
  const other = await serve();
  const closed = await serve();
  closed.close();
  const host = await serve({intercept(request, response) {
    if (request.url === '/broken') response.writeHead(200, {'content-length': 9000}).write('x'.repeat(100), () => response.socket.end());
    else if (request.url === '/private') response.writeHead(403).end();
    else if (request.url === '/away') response.writeHead(302, {location: `${other.url}samples/ring.slog`}).end();
    else return false;
    return true;
  }});
  await page.goto(host.url);
  for (const [url, words] of [
    ['missing.slog', /missing\.slog: the server answered 404.*Check the address/],
    ['private', /403.*sends no cookies/],
    ['broken', /broken: the transfer broke off.*Try again/],
    ['away', /redirects to another site/],
    [`${other.url}samples/ring.slog`, /\(CORS\).*Access-Control-Allow-Origin/],
    [`${closed.url}ring.slog`, /cannot be reached/],
    ['file:///ring.slog', /only http and https/],
    ['data:,text', /data:,text: only http and https/],
  ]) {
    await page.goto(host.url + hosted(url));
    if (url.startsWith('http')) await page.getByRole('button', {name: 'Fetch and open'}).click();
    await expect(page.getByRole('alert')).toHaveText(words);
    await expect(page.locator('body')).toHaveAttribute('data-state', 'failed');
  }
  host.close();
  other.close();
});

test('a page on https explains why it cannot fetch from plain http', async ({page, site}) => {
  await page.context().route('https://viewer.test/**', async route =>
    route.fulfill({response: await route.fetch({url: route.request().url().replace('https://viewer.test/', site.url)})}));
  await page.goto(`https://viewer.test/${hosted('http://traces.test/ring.slog')}`);
  await expect(page.getByRole('alert')).toHaveText(/mixed content.*Use an https address/);
});

test('a link to local files asks for them and then restores the view', async ({viewer, visitor}) => {
  await viewer.open(STENCIL);
  const seen = await makeView(viewer);
  const reader = await visitor(await viewer.link('view-link'));
  const [file] = recorded(STENCIL).files;
  await expect(reader.page.getByRole('listitem')).toHaveText([path.basename(file)]);
  await reader.choose({name: 'notes.txt', mimeType: '', buffer: Buffer.from('no trace')});
  await expect(reader.page.getByRole('alert')).toContainText('notes.txt');
  await reader.choose({name: 'renamed.gz', mimeType: '', buffer: zlib.gzipSync(fs.readFileSync(file))});
  await expect(reader.timeline).toBeVisible();
  await expectSame(reader, seen);
  await expect(reader.page.getByRole('alert')).toHaveCount(0);
});

test('other files than a link was made from get a warning, and not its view', async ({viewer, visitor}) => {
  await viewer.open(STENCIL);
  await viewer.showPanel('Ranks');
  const reader = await visitor(await viewer.link('view-link'));
  await reader.open({name: path.basename(recorded(STENCIL).files[0]), mimeType: '', buffer: fs.readFileSync(recorded('lam-ring').files[0])});
  await expect(reader.page.getByRole('alert')).toContainText('not the files that the link was made from');
  await expect(reader.page.getByRole('tab', {selected: true})).toHaveText('Procedures');
  await reader.page.getByRole('button', {name: 'Apply it anyway'}).click();
  await expect(reader.page.getByRole('tab', {selected: true})).toHaveText('Ranks');
});

test('the run that was chosen among several is part of the link', async ({viewer, visitor}) => {
  const files = [...recorded('lam-ring').files, ...recorded(STENCIL).files];
  await viewer.choose(files);
  await viewer.page.getByTestId('runs').getByRole('button', {name: /stencil/}).click();
  await viewer.settled();
  const seen = await makeView(viewer);
  const reader = await visitor(await viewer.link('view-link'));
  await reader.choose(files);
  await expectSame(reader, seen);
});

test('an excerpt link shows the same calls with no file, and says that it is an excerpt', async ({viewer, visitor}) => {
  await viewer.open(STENCIL);
  const seen = await makeView(viewer);
  await viewer.page.getByTestId('share').click();
  const dialog = viewer.page.getByRole('dialog');
  await expect(dialog).toContainText('contains trace data');
  await dialog.getByText('names in the link').click();
  await expect(dialog.getByRole('listitem')).toContainText(Object.keys(seen.procedures).sort());
  const link = await dialog.getByTestId('excerpt-link').inputValue();
  await expect(dialog).toContainText(`${link.length.toLocaleString('en')} characters`);

  const reader = await visitor(link);
  await expectSame(reader, seen);
  await expect(reader.page.getByTestId('excerpt')).toContainText('says nothing about the rest of the run');
  await expect(reader.page.getByTestId('diagnosis')).toContainText('excerpt: it cannot tell');
  await reader.press('w', 'a', 'a', 'a', 'a', 'a', 'a', '0');
  expect(await reader.range()).toEqual(seen.range);
  await reader.showPanel('Waits');
  await expect(reader.page.getByRole('tabpanel')).toContainText('Waiting is not measured in an excerpt');
});

test('too long an excerpt is refused, with a range that fits', async ({viewer}, info) => {
  const folder = info.outputPath('run');
  execFileSync(process.execPath, [fileURLToPath(new URL('../bench/generate.mjs', import.meta.url)), folder, '60000']);
  const names = fs.readdirSync(folder, {recursive: true}).filter(name => /\.(trc|edf)$/.test(name));
  await viewer.open(names.map(name => path.join(folder, name)));
  await viewer.page.getByTestId('share').click();
  await expect(viewer.page.getByTestId('excerpt-outcome')).toHaveText(/Too long.*limit is 32,000\. Narrow the view to [\d.]+ m?s/);
  await expect(viewer.page.getByTestId('excerpt-link')).toHaveValue('');
  await viewer.page.getByRole('button', {name: 'Narrow the view'}).click();
  await expect(viewer.page.getByTestId('excerpt-link')).toHaveValue(/&excerpt=/);
  expect((await viewer.page.getByTestId('excerpt-link').inputValue()).length).toBeLessThanOrEqual(32_000);
});

const KEPT = ['views.json', 'views-2.json'].flatMap(name => JSON.parse(fs.readFileSync(new URL(`../links/${name}`, import.meta.url))));
const kept = name => KEPT.find(({about}) => about === name);

for (const version of [1, 2]) {
  test(`every table and column keeps the name by which a link of version ${version} sorts it`, async ({viewer, page, site}) => {
    const sorted = {};
    await viewer.visit(site.url + kept(`Version ${version}: every table sorted`).link);
    const lists = {Procedures: ['By group'], 'Call tree': ['Bottom-up'], Ranks: [], Messages: ['Unmatched'], Waits: ['Calls', 'Worst', 'Clocks'], 'At the cursor': []};
    for (const [panel, buttons] of Object.entries(lists)) {
      await viewer.showPanel(panel);
      for (const name of [null, ...buttons]) {
        if (name) await page.getByRole('tabpanel').locator('.choice').getByRole('button', {name}).click();
        await viewer.settled();
        const heads = await page.locator('th[aria-sort=ascending]').evaluateAll(heads => heads.map(head => [head.closest('[data-table]').dataset.table, head.textContent]));
        for (const [table, column] of heads) sorted[table] = {sort: {column, descending: false}};
      }
    }
    // Version 1 names the columns by their titles, as the page shows them.
    expect(sorted).toEqual(kept('Version 1: every table sorted').view.panels.tables);
  });

  test(`a link that version ${version} made still opens`, async ({viewer, site}) => {
    await viewer.visit(site.url + kept(`Version ${version}: a range of a sample`).link);
    await expect(viewer.page.getByRole('tab', {selected: true})).toHaveText('Ranks');
    expect(await viewer.range()).toEqual([0.01, 0.03]);
  });
}

test('an excerpt that version 1 made still opens', async ({viewer, site}) => {
  await viewer.visit(site.url + fs.readFileSync(new URL('../links/excerpt-1.txt', import.meta.url), 'utf8').trim());
  await viewer.settled();
  await expect(viewer.page.getByTestId('excerpt')).toBeVisible();
  expect(Object.keys(await viewer.procedures())).not.toEqual([]);
});

test('a link that cannot be read says why, and the page stays usable', async ({viewer, site}) => {
  await viewer.open('lam-ring');
  const link = await viewer.link('excerpt-link');
  const summed = text => `${site.url}#${text}&sum=${zlib.crc32(text).toString(16).padStart(8, '0')}`;
  const huge = zlib.deflateRawSync(Buffer.alloc(3 << 20, ' ')).toString('base64url');
  for (const [address, words] of [
    [link.slice(0, -100), 'cut short'],
    [link.replace('&excerpt=', '&excerpt=x'), 'damaged'],
    [link.replace('#v=2', '#v=99'), 'newer version'],
    [summed(`v=1&excerpt=${huge}`), 'unpacks to more than 2.00 MiB'],
    [summed('v=1&excerpt=AAAA'), 'damaged'],
    [summed(`v=1&sample=ring.slog&view=${huge}`), 'unpacks to more than 2.00 MiB'],
    [`${site.url}#sample=unheard-of`, 'no sample “unheard-of”'],
  ]) {
    await viewer.visit(address);
    await expect(viewer.page.getByRole('alert')).toContainText(words);
    expect(viewer.page.url()).toBe(address);
  }
  await viewer.choose('lam-ring');
  await expect(viewer.timeline).toBeVisible();
});

test.describe('the history', () => {
  /** Does something, and waits until the address has followed. */
  async function step({page}, action) {
    const before = page.url();
    await action();
    await expect(page).not.toHaveURL(before);
  }
  const entries = ({page}) => page.evaluate(() => history.length);

  test('serves reload, back and forward', async ({viewer, site}) => {
    const {page} = viewer;
    await viewer.visit(site.url + SAMPLE);
    await viewer.settled();
    const whole = await viewer.seen();
    await step(viewer, () => viewer.press('w'));
    const zoomed = await viewer.seen();
    await page.reload();
    await expectSame(viewer, zoomed);
    await page.goBack();
    await expect.poll(() => viewer.seen()).toEqual(whole);
    await page.goForward();
    await expect.poll(() => viewer.seen()).toEqual(zoomed);
    await page.goBack();
    await page.goBack();
    await expect(page.getByTestId('samples')).toBeVisible();
  });

  test('goes back to earlier local files without asking for them', async ({viewer}) => {
    await step(viewer, () => viewer.open(STENCIL));
    await step(viewer, () => viewer.press('w'));
    const first = await viewer.seen();
    await step(viewer, () => viewer.open('lam-ring'));
    await viewer.page.goBack();
    await expect.poll(() => viewer.seen()).toEqual(first);
  });

  test('takes a zoom or a drag as one entry', async ({viewer, site}) => {
    const {page} = viewer;
    // Before the page starts, since a false clock cannot cancel the real one's timers.
    await page.clock.install();
    await viewer.visit(site.url);
    await step(viewer, () => viewer.open(STENCIL));
    const [before, whole, box] = [await entries(viewer), await viewer.range(), await viewer.timeline.boundingBox()];
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.mouse.move(x, y);
    for (let notch = 0; notch < 8; notch++) {
      await page.mouse.wheel(0, -100);
      await page.clock.runFor(100);
    }
    await step(viewer, () => page.clock.runFor(1000));
    expect(await entries(viewer)).toBe(before + 1);

    await page.mouse.down();
    for (const distance of [40, 80, 120]) {
      await page.mouse.move(x + distance, y);
      await page.clock.runFor(1000);
    }
    await page.mouse.up();
    await step(viewer, () => page.clock.runFor(1000));
    expect(await entries(viewer)).toBe(before + 2);
    await page.clock.resume();
    await page.evaluate(() => history.go(-2));
    await expect.poll(() => viewer.range()).toEqual(whole);
  });
});
