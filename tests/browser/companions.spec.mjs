// One hosted file brings the others that its run needs, from its own folder and from nowhere else.
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from './fixtures.mjs';
import {serve} from './server.mjs';
import {TRACES, recorded} from './viewer.mjs';

const hosted = url => `#url=${encodeURIComponent(url)}`;
const OTF2 = fs.readdirSync(TRACES).find(name => name.startsWith('otf2-'));

/** Serves the site, and the recordings under `/my runs/`. `asked` collects the paths of the requests for those. */
function serveWithRuns(asked, intercept = () => false) {
  return serve({intercept(request, response) {
    const name = decodeURIComponent(request.url);
    if (!name.startsWith('/my runs/')) return false;
    asked.push(name);
    if (intercept(name, response)) return true;
    const file = path.join(TRACES, name.slice('/my runs/'.length));
    const stat = fs.statSync(file, {throwIfNoEntry: false});
    if (!stat) response.writeHead(404).end();
    else if (stat.isFile()) response.end(fs.readFileSync(file));
    else if (name.endsWith('/')) response.writeHead(200, {'content-type': 'text/html'}).end('<h1>Directory listing</h1>');
    else response.writeHead(301, {location: `${request.url}/`}).end();
    return true;
  }});
}

for (const [run, extension] of [[OTF2, '.otf2'], ['tau-ring-merged', '.trc']]) {
  test(`the URL of a ${extension} file opens its whole run`, async ({viewer, visitor}) => {
    await viewer.open(run);
    const named = path.relative(TRACES, recorded(run).files.find(file => file.endsWith(extension)));
    const asked = [];
    const host = await serveWithRuns(asked);
    const reader = await visitor(host.url + hosted(`my runs/${named}`));
    await reader.settled();
    expect(await reader.procedures()).toEqual(await viewer.procedures());
    expect(asked.length).toBeGreaterThan(1);
    expect(asked.filter(name => !name.startsWith(`/my runs/${path.dirname(named)}/`))).toEqual([]);
    host.close();
  });
}

test('a companion is not followed out of the folder', async ({visitor}) => {
  const asked = [];
  const host = await serveWithRuns(asked, (name, response) =>
    name.endsWith('merged/tau.edf') && response.writeHead(302, {location: '../tau-killed/events.0.edf'}).end());
  const reader = await visitor(host.url + hosted('my runs/tau-ring-merged/tau.trc'));
  await reader.settled();
  expect(asked).toEqual(['/my runs/tau-ring-merged/tau.trc', '/my runs/tau-ring-merged/tau.edf']);
  host.close();
});

test('the URL of a folder gets a remedy', async ({page}) => {
  const host = await serveWithRuns([]);
  await page.goto(host.url + hosted('my runs/tau-ring-merged'));
  await expect(page.getByRole('alert')).toContainText(/is a folder.*Pack the run with tar/);
  host.close();
});
