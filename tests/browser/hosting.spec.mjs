// The built site, served in the ways that users serve it.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {expect, test} from './fixtures.mjs';
import {DIST, serve} from './server.mjs';
import {Viewer, recorded} from './viewer.mjs';

const APP = fs.readdirSync(DIST).find(name => name.startsWith('app-'));
const SEAL = fileURLToPath(new URL('../../scripts/seal-site', import.meta.url));
/** The same server under a name that browsers do not trust as they trust loopback. */
const insecure = url => url.replace('127.0.0.1', 'cluster.test');

/** Replaces the site in `root` by a build in which only the worker differs, and returns the folder of its code. */
function deployAnother(root) {
  for (const name of fs.readdirSync(path.join(root, APP))) fs.renameSync(path.join(root, APP, name), path.join(root, name));
  fs.rmdirSync(path.join(root, APP));
  const page = path.join(root, 'index.html');
  fs.writeFileSync(page, fs.readFileSync(page, 'utf8').replaceAll(`${APP}/`, ''));
  fs.appendFileSync(path.join(root, 'rankline-worker.js'), '\n// A later version.\n');
  execFileSync(SEAL, {env: {...process.env, TRUNK_STAGING_DIR: root}});
  return fs.readdirSync(root).find(name => name.startsWith('app-'));
}

/** The folders from which the page's code and its worker came. */
async function runningCode({page}) {
  const urls = [await page.locator('script[src]').last().evaluate(script => script.src), page.workers().at(-1).url()];
  return urls.map(url => url.split('/').at(-2));
}

const keptOffline = ({page}, app) => expect.poll(() => page.evaluate(async app => {
  const {active, installing, waiting} = await navigator.serviceWorker.ready;
  const isKept = (await caches.keys()).some(name => name.endsWith(app));
  return isKept && !installing && !waiting && active.state === 'activated' && navigator.serviceWorker.controller === active;
}, app)).toBe(true);

test('works from a sub-folder and asks for nothing outside it', async ({viewer}) => {
  const host = await serve({base: '/~user/tools/rankline/'});
  const asked = [];
  viewer.page.context().on('request', request => asked.push(request.url()));
  await viewer.visit(`${host.url}#sample=ring.slog`);
  await viewer.settled();
  expect(await viewer.link('view-link')).toContain(`${host.url}#v=2`);
  expect(asked).toContain(`${host.url}samples/ring.slog`);
  expect(asked.filter(url => !url.startsWith(host.url))).toEqual([]);
  host.close();
});

test('carries a policy that stops inline scripts and requests to other origins', async ({viewer}) => {
  const other = await serve();
  const stopped = await viewer.page.evaluate(async url => {
    const stopped = [];
    document.addEventListener('securitypolicyviolation', event => stopped.push(event.effectiveDirective));
    document.head.append(Object.assign(document.createElement('script'), {textContent: 'window.hasRun = true'}));
    await fetch(url, {mode: 'no-cors'}).catch(() => {});
    while (stopped.length < 2 && !window.hasRun) await new Promise(resolve => setTimeout(resolve, 20));
    return stopped.sort();
  }, other.url);
  expect(stopped).toEqual(['connect-src', 'script-src-elem']);
  await viewer.expectErrors(/inline script violates/, /violates .*connect-src/, /Refused to connect/);
  other.close();
});

test('on plain http, files open and a link can be copied', async ({viewer, site, visitor}) => {
  const {page} = viewer;
  await viewer.visit(insecure(site.url));
  expect(await page.evaluate(() => [isSecureContext, 'clipboard' in navigator])).toEqual([false, false]);
  await viewer.open('tau-ring-pernode');
  await viewer.press('w');
  const [seen, link] = [await viewer.seen(), await viewer.link('excerpt-link')];
  await page.getByTestId('share').click();
  await expect(page.getByTestId('excerpt-link')).toHaveValue(link);
  await page.getByRole('button', {name: 'Copy'}).last().click();
  await expect(page.getByRole('button', {name: 'Copied'})).toBeVisible();
  await viewer.visit(insecure(site.url));
  await page.getByLabel('URL of a trace').press('ControlOrMeta+v');
  await expect(page.getByLabel('URL of a trace')).toHaveValue(link);
  const reader = await visitor(link);
  await reader.settled();
  expect(await reader.seen()).toEqual(seen);
});

test('opening and sharing a local file asks only for the files of the site', async ({viewer}) => {
  const [heard, asked] = [[], []];
  const host = await serve({intercept: ({method, url, headers}) => void heard.push([method, url, headers['content-length']])});
  viewer.page.context().on('request', request => asked.push(request.url()));
  await viewer.visit(host.url);
  await viewer.open('tau-ring-pernode');
  await viewer.press('w');
  for (const tab of await viewer.page.getByRole('tab').allTextContents()) await viewer.showPanel(tab);
  await viewer.link('excerpt-link');
  await expect(viewer.page).toHaveURL(/&file=/);
  await viewer.page.reload();
  await expect(viewer.page.getByRole('listitem')).toHaveCount(recorded('tau-ring-pernode').files.length);

  const own = ['/', ...fs.readdirSync(path.join(DIST, APP), {recursive: true}).map(name => `/${APP}/${name}`)];
  expect(heard.map(([, url]) => url)).toContain(`/${APP}/rankline-worker_bg.wasm`);
  expect(heard.filter(([method, url, length]) => method !== 'GET' || length || !own.includes(url))).toEqual([]);
  expect(asked.filter(url => !url.startsWith(host.url))).toEqual([]);
  host.close();
});

test('opened from a file, it says how to serve its own folder and no other', async ({page}) => {
  await page.goto(pathToFileURL(path.join(DIST, 'index.html')).href);
  await expect(page.getByRole('heading')).toHaveText('Rankline must be served over HTTP');
  await expect(page.getByText('python3 -m http.server')).toHaveText(`python3 -m http.server --bind 127.0.0.1 8080 --directory '${path.resolve(DIST)}'`);
});

test('on plain http, an update never pairs a page with the worker of another deployment', async ({viewer}, info) => {
  const root = info.outputPath('site');
  fs.cpSync(DIST, root, {recursive: true});
  const host = await serve({root, intercept: (request, response) => void response.setHeader('cache-control', 'max-age=86400')});
  await viewer.visit(insecure(host.url));
  await viewer.open('lam-ring');
  const next = deployAnother(root);
  expect(next).not.toBe(APP);
  await viewer.page.reload();
  await viewer.open('lam-ring');
  expect(await runningCode(viewer)).toEqual([next, next]);
  host.close();
});

test('a page whose worker has gone from the server asks for a reload', async ({page}) => {
  const host = await serve({intercept: (request, response) => request.url.endsWith('worker_bg.wasm') && response.writeHead(404).end()});
  await page.goto(host.url);
  await expect(page.getByRole('alert')).toHaveText(/the site has been updated\. Reload/);
  host.close();
});

test.describe('with its service worker', () => {
  test.use({serviceWorkers: 'allow'});

  test('works offline after one visit', async ({viewer}) => {
    const host = await serve({base: '/rankline/'});
    await viewer.visit(host.url);
    await keptOffline(viewer, APP);
    host.close();
    await viewer.page.goto('about:blank');
    await viewer.visit(`${host.url}#sample=ring.slog`);
    await viewer.settled();
    await viewer.open('lam-ring');
    await expect(viewer.timeline).toHaveAttribute('data-intervals', String(recorded('lam-ring').figures.intervals));

    // A view in a link needs a part of the page at once.
    await viewer.visit(`${host.url}#sample=ring.slog`);
    await viewer.settled();
    await viewer.press('w');
    const [range, link] = [await viewer.range(), await viewer.link('view-link')];
    await viewer.page.goto('about:blank');
    await viewer.visit(link);
    await viewer.settled();
    expect(await viewer.range()).toEqual(range);
  });

  test('takes an update whole, and lets an open tab finish with the old one', async ({viewer, context}, info) => {
    const root = info.outputPath('site');
    fs.cpSync(DIST, root, {recursive: true});
    const host = await serve({root});
    await viewer.visit(host.url);
    await keptOffline(viewer, APP);
    await viewer.open('lam-ring');

    const next = deployAnother(root);
    const later = new Viewer(await context.newPage());
    await later.visit(host.url);
    expect(await runningCode(later)).toEqual([next, next]);
    await later.page.evaluate(async () => void await (await navigator.serviceWorker.ready).update());
    await keptOffline(later, next);
    host.close();

    await viewer.open('tau-ring-pernode');
    expect(await runningCode(viewer)).toEqual([APP, APP]);
    await viewer.page.reload();
    await viewer.open('lam-ring');
    expect(await runningCode(viewer)).toEqual([next, next]);
  });
});

test('a fault of the page itself is told, and does not leave it dead', async ({page, site}) => {
  await new Viewer(page).visit(site.url);
  await page.evaluate(() => void setTimeout(() => { throw new WebAssembly.RuntimeError('unreachable'); }));
  await expect(page.getByRole('alert')).toHaveText(/Reload the page/);
  await expect(page.locator('body')).toHaveAttribute('data-state', 'failed');
});
