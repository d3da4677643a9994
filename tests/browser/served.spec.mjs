// What only a page with `rankline serve` behind it has. The server's refusals are tested in crates/cli/tests/serving.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test as base} from './fixtures.mjs';
import {startServer, startTunnel} from './served.mjs';
import {TRACES, Viewer} from './viewer.mjs';

const RING = 'lam-ring/ring.lamtr', STENCIL = 'lam-stencil-16';

const test = base.extend({
  /** Starts servers and tunnels, and closes them when the test ends. */
  start: async ({}, use) => {
    const started = [];
    const kept = async starting => started[started.push(await starting) - 1];
    await use({server: (words, cwd = TRACES) => kept(startServer(words, {cwd})), tunnel: server => kept(startTunnel(server))});
    await Promise.all(started.map(each => each.close()));
  },
  /** A browser logs each connection that fails, so only the page's own errors count here. */
  viewer: async ({page}, use) => {
    const errors = [];
    page.on('pageerror', error => errors.push(error.message));
    await use(new Viewer(page));
    expect(errors).toEqual([]);
  },
});

async function visitSettled(viewer, address) {
  await viewer.visit(address);
  await viewer.settled();
}

test('runs are listed, opened on demand and compared, and a link brings the comparison back', async ({page, viewer, start}) => {
  const server = await start.server(['lam-ring', STENCIL, 'otf2-eztrace-ring']);
  await viewer.visit(server.address);
  await expect(page.getByRole('heading', {name: 'The server has 3 runs'})).toBeVisible();
  await expect(page.locator('body')).toHaveAttribute('data-state', 'empty');
  await expect.poll(server.engines).toEqual([]);
  await page.getByTestId('runs').getByRole('button', {name: RING}).click();
  await viewer.expectFiguresOf('lam-ring');

  await page.getByText('Compare', {exact: true}).click();
  await page.getByRole('button', {name: `With ${STENCIL}`}).click();
  await expect(page.getByTestId('comparison')).toHaveAttribute('aria-busy', 'false');
  await page.getByText('Add', {exact: true}).click();
  await page.getByRole('button', {name: 'With otf2-eztrace-ring'}).click();
  await expect(viewer.timeline).toHaveCount(3);
  await viewer.settled();
  const sentences = await page.getByTestId('comparison').textContent();

  const other = new Viewer(await page.context().newPage());
  await visitSettled(other, await viewer.link('view-link'));
  await expect(other.page.getByTestId('comparison')).toHaveText(sentences);
  await page.getByRole('button', {name: 'Start afresh'}).click();
  await expect.poll(() => server.engines().length).toBe(3);
  await page.getByRole('main').getByRole('button', {name: 'Runs on the server'}).click();
  await expect(page.getByTestId('runs').getByRole('button')).toHaveCount(3);
});

test('the secret is in no request, cookie or link, and a link waits for it', async ({page, viewer, browser, site, start}) => {
  const server = await start.server(['lam-ring']);
  const sent = [];
  page.on('request', request => sent.push(request.url().split('#')[0], ...Object.values(request.headers())));
  page.on('websocket', socket => sent.push(socket.url()));
  await visitSettled(viewer, server.address);
  await viewer.press('w');
  const seen = await viewer.seen(), link = await viewer.link('view-link');
  expect(decodeURIComponent(link)).toContain(`from=server&run=${RING}`);
  expect([...sent, page.url(), link, await viewer.link('excerpt-link')].join()).not.toContain(server.secret);
  expect(await page.context().cookies()).toEqual([]);

  const context = await browser.newContext(), stranger = new Viewer(await context.newPage());
  await stranger.visit(site.url + new URL(link).hash);
  await expect(stranger.page.getByRole('alert')).toContainText(`${RING} through rankline serve`);
  await stranger.visit(link);
  await expect(stranger.page.getByRole('alert')).toContainText('ends in a secret');
  await stranger.page.evaluate(address => void location.assign(address), server.address);
  await expect(stranger.timeline).toBeVisible();
  await stranger.settled();
  expect(await stranger.seen()).toEqual(seen);
  expect(await stranger.page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  await context.close();
});

test('a tunnel that breaks or hangs is said to, and the view goes on in the same engine', async ({page, viewer, start}) => {
  const server = await start.server([STENCIL]), tunnel = await start.tunnel(server), notice = page.getByTestId('connection');
  await page.clock.install();
  await visitSettled(viewer, tunnel.address);
  const engines = server.engines(), whole = await viewer.seen();
  await viewer.press('w');
  const zoomed = await viewer.seen();
  await viewer.press('0');

  tunnel.cut();
  await page.keyboard.press('w');
  await expect(notice).toContainText('The connection to the server is lost');
  await expect(page.locator('body')).toHaveAttribute('data-busy', 'true');
  await expect(page.locator('.panel')).toHaveCSS('opacity', '0.4');
  tunnel.mend();
  await viewer.settled();
  await expect(notice).toHaveCount(0);
  expect(await viewer.seen()).toEqual(zoomed);

  tunnel.hang();
  await page.keyboard.press('0');
  await page.clock.fastForward(11_000);
  await viewer.settled();
  expect(await viewer.seen()).toEqual(whole);

  await page.reload();
  await viewer.settled();
  expect(server.engines()).toEqual(engines);
});

test('a page outlasts its server, and notices if the run has changed meanwhile', async ({page, viewer, start}, info) => {
  const run = info.outputPath('run');
  fs.copyFileSync(path.join(TRACES, RING), run);
  let server = await start.server([run]);
  await visitSettled(viewer, server.address);
  await viewer.press('w');
  const seen = await viewer.seen();
  const restart = async () => {
    await server.close();
    server = await start.server(['--port', server.port, run]);
    await expect(page.getByTestId('connection')).toContainText('another secret');
    const tab = await page.context().newPage();
    await new Viewer(tab).visit(server.address);
    await tab.close();
  };
  await restart();
  await viewer.press('s', 'w');
  expect(await viewer.seen()).toEqual(seen);

  fs.copyFileSync(path.join(TRACES, 'slog1-nested/nested.slog'), run);
  await restart();
  await expect(page.getByRole('alert')).toContainText('files have changed');
  await page.getByRole('button', {name: 'Open again'}).click();
  await expect(viewer.timeline).toBeVisible();
});

test('a tab that is long out of sight frees its run, and an engine that dies can be started again', async ({page, viewer, start}) => {
  const server = await start.server(['lam-ring']);
  await page.clock.install();
  await visitSettled(viewer, server.address);
  await viewer.press('w');
  const seen = await viewer.seen();
  const hide = value => page.evaluate(value => void Object.defineProperty(document, 'hidden', {value, configurable: true}), value);
  await expect.poll(async () => {
    await hide(true);
    await page.clock.fastForward('31:00');
    return server.engines();
  }).toEqual([]);
  await hide(false);
  await viewer.press('s', 'w');
  expect(await viewer.seen()).toEqual(seen);

  process.kill(server.engines()[0], 'SIGKILL');
  await expect(page.getByRole('alert')).toContainText('the engine on the server crashed');
  await page.getByRole('button', {name: 'Open again'}).click();
  await viewer.settled();
  expect(await viewer.seen()).toEqual(seen);
});

test("the user's own files open beside the server's, and never reach it", async ({viewer, start}) => {
  const server = await start.server(['lam-ring']);
  await visitSettled(viewer, server.address);
  await viewer.choose('tau-ring-pernode');
  await expect.poll(server.engines).toEqual([]);
  await viewer.expectFiguresOf('tau-ring-pernode');
});
