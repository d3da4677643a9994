// On the page, files add up: what was dropped stays until the user starts afresh.
import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {expect, test} from './fixtures.mjs';
import {serve} from './server.mjs';
import {expectSound} from './soundness.mjs';
import {TRACES, file, recorded} from './viewer.mjs';

const TAU = 'tau-ring-pernode';
const OTF2 = 'otf2-mapped-clocks';
const PDF = file('paper.pdf', '%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\nendobj\n');

const inCase = (name, ...files) => files.map(file => path.join(recorded(name).folder, file));
const withoutRank3 = recorded(TAU).files.filter(file => !file.endsWith('tautrace.3.0.0.trc'));
const rank3 = inCase(TAU, 'tautrace.3.0.0.trc');
const state = (page, wanted) => expect(page.locator('body')).toHaveAttribute('data-state', wanted);

async function startAfresh(page) {
  await page.locator('summary', {hasText: 'Open'}).click();
  await page.getByRole('banner').getByRole('button', {name: 'Start afresh'}).click();
  await state(page, 'empty');
}

/** Unfolds the title, and gives the names of the runs in it. */
async function runsInTitle(page) {
  await page.getByTestId('run-menu').locator('summary').click();
  return page.getByTestId('run-menu').getByRole('button').locator('strong');
}

test('an OTF2 anchor is kept until the files that it asks for have come', async ({page, viewer}) => {
  await viewer.choose(inCase(OTF2, 'traces.otf2'));
  await expect(page.getByRole('alert')).toContainText('traces.def');
  await expect(page.getByTestId('kept-files')).toContainText('1 file is kept');
  await viewer.choose(inCase(OTF2, 'traces.def'));
  await expect(page.getByTestId('kept-files')).toContainText('2 files are kept');
  await expect(page.getByRole('alert')).toContainText('.evt');
  await viewer.drop(inCase(OTF2, 'traces'));
  await viewer.expectFiguresOf(OTF2);
  await expect(page.getByTestId('warnings')).toHaveCount(0);
});

test('the folder that an anchor asks for takes its place', async ({page, viewer}) => {
  await viewer.choose(inCase(OTF2, 'traces.otf2'));
  await state(page, 'failed');
  await viewer.drop([recorded(OTF2).folder]);
  await viewer.expectFiguresOf(OTF2);
  await expect(page.getByTestId('run-menu')).toHaveCount(0);
  await expect(page.getByTestId('warnings')).toHaveCount(0);
});

test('an anchor that comes while another trace is open is kept too', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await viewer.open(inCase(OTF2, 'traces.otf2'));
  await expect(page.getByRole('alert')).toContainText('traces.def');
  await viewer.expectFiguresOf('lam-ring');
  await viewer.drop(inCase(OTF2, 'traces.def', 'traces'));
  await viewer.expectFiguresOf(OTF2);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('a missing TAU rank joins the others, and the view stays', async ({page, viewer}) => {
  await viewer.open(withoutRank3);
  await expect(page.getByTestId('warnings')).toContainText('tautrace.3');
  await viewer.showPanel('Ranks');
  await viewer.open(rank3);
  await expect(page.getByRole('tab', {selected: true})).toHaveText('Ranks');
  await expect(page.getByTestId('warnings')).toHaveCount(0);
  await viewer.showPanel('Procedures');
  await viewer.expectFiguresOf(TAU);
});

for (const [name, missing] of [[TAU, 'tautrace.3.0.0.trc'], [OTF2, 'traces/1.evt']]) {
  test(`a loose ${path.basename(missing)} joins the folder that lacks it`, async ({page, viewer}, info) => {
    const folder = info.outputPath('run');
    fs.cpSync(recorded(name).folder, folder, {recursive: true});
    fs.rmSync(path.join(folder, missing));
    await viewer.drop([folder]);
    await expect(page.getByTestId('warnings')).toContainText(path.basename(missing));
    await viewer.open(inCase(name, missing));
    await viewer.expectFiguresOf(name);
    await expect(page.getByTestId('warnings')).toHaveCount(0);
  });
}

test('the definitions of another run do not displace the right ones', async ({page, viewer}) => {
  await viewer.open(withoutRank3);
  const before = await viewer.procedures();
  await viewer.open(inCase('tau-onesided', 'events.0.edf'));
  expect(await viewer.procedures()).toEqual(before);
  await viewer.open(rank3);
  await viewer.expectFiguresOf(TAU);
  // That they were passed over changes no conclusion, so it is a remark and raises no banner.
  await expect(page.getByTestId('warnings')).toHaveCount(0);
  await viewer.showPanel('About this trace');
  await expect(page.getByTestId('about')).toContainText(/Remarks.*drop 2\/events\.0\.edf: not used/);
});

test('definitions of another run that came first give way to the right ones', async ({viewer}) => {
  await viewer.open([...inCase('tau-onesided', 'events.0.edf'), ...recorded(TAU).files.filter(file => !file.endsWith('events.0.edf'))]);
  await viewer.open(inCase(TAU, 'events.0.edf'));
  await viewer.expectFiguresOf(TAU);
});

test('two runs whose files have the same names are never mixed', async ({page, viewer}) => {
  await viewer.open('tau-onesided');
  await viewer.open(TAU);
  await viewer.expectFiguresOf(TAU);
  await expect(page.getByTestId('warnings')).toHaveCount(0);
  await viewer.open('tau-onesided');
  await viewer.expectFiguresOf('tau-onesided');
  await expect(await runsInTitle(page)).toHaveCount(2);
});

test('a file that was written anew takes the place of its earlier state', async ({page, viewer}, info) => {
  const trace = info.outputPath('run.lamtr');
  for (const name of ['lam-ring', 'lam-stencil-16']) {
    fs.copyFileSync(recorded(name).files[0], trace);
    await viewer.open([trace]);
    await viewer.expectFiguresOf(name);
  }
  await expect(page).toHaveTitle('run.lamtr · Rankline');
  await expect(page.getByTestId('run-menu')).toHaveCount(0);
});

for (const kind of ['local file', 'sample']) {
  test(`a PDF leaves an open ${kind} as it is`, async ({page, viewer}) => {
    if (kind === 'sample') await page.getByTestId('samples').getByRole('button', {name: 'LAM/MPI'}).click();
    else await viewer.choose('lam-stencil-16');
    await viewer.settled();
    await viewer.press('w');
    const seen = await viewer.seen();
    const worker = page.workers().at(-1);
    await viewer.open([PDF]);
    await expect(page.getByRole('alert')).toContainText('paper.pdf: is not a trace');
    expect(await viewer.seen()).toEqual(seen);
    await expect.poll(() => page.workers().length).toBe(1);
    expect(page.workers()[0]).toBe(worker);
    await expectSound(page, 'the refusal');
    await page.getByRole('button', {name: 'Dismiss'}).click();
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
}

test('each drop that fails is named, whatever failed before it', async ({page, viewer}) => {
  await viewer.choose(inCase(OTF2, 'traces.otf2'));
  await state(page, 'failed');
  await viewer.choose([PDF]);
  await expect(page.getByRole('alert')).toContainText(/paper\.pdf: is not a trace[^]*traces\.otf2/);
});

test('a view link waits through wrong and partial drops', async ({viewer, visitor}) => {
  await viewer.open(TAU);
  await viewer.press('w', 'w', 'd');
  const seen = await viewer.seen();
  const reader = await visitor(await viewer.link('view-link'));
  const alert = reader.page.getByRole('alert');
  await reader.choose([PDF]);
  await expect(alert).toContainText('paper.pdf');
  await expect(reader.page.getByRole('heading', {name: 'This link needs its files'})).toBeVisible();
  for (const files of ['lam-ring', withoutRank3, inCase('tau-onesided', 'events.0.edf')]) {
    await reader.open(files);
    await expect(alert).toContainText('not the files that the link was made from');
    expect((await reader.range())[0]).toBe(0);
  }
  await reader.open(rank3);
  expect(await reader.seen()).toEqual(seen);
  await expect(alert).toHaveCount(0);
});

test('a link names the files of its run, and not all that were dropped', async ({viewer, visitor}) => {
  await viewer.open('clog2-ring');
  await viewer.open('lam-ring');
  const reader = await visitor(await viewer.link('view-link'));
  await expect(reader.page.getByRole('listitem')).toHaveText(['ring.lamtr']);
  await reader.open('lam-ring');
  await expect(reader.page.getByRole('alert')).toHaveCount(0);
});

test('the title switches between runs in natural order, and says why others cannot be read', async ({page, viewer}, info) => {
  const runs = {run10: 'lam-ring', run9: 'lam-stencil-16', run2: 'lam-late-sender'};
  for (const [name, source] of Object.entries(runs)) fs.cpSync(recorded(source).files[0], info.outputPath('jobs', name, 'mpi.lamtr'));
  fs.cpSync(inCase(OTF2, 'traces.otf2')[0], info.outputPath('jobs/run3/traces.otf2'));
  const inOrder = ['run2', 'run9', 'run10'].map(name => `${name}/mpi.lamtr`);
  await viewer.drop([info.outputPath('jobs')]);
  await expect(page.getByRole('heading', {name: '3 runs in jobs/'})).toBeVisible();
  await expect(page.getByTestId('runs').locator('strong')).toHaveText(inOrder);
  await expect(page.getByTestId('unreadable')).toContainText(/run3\/traces\.otf2: .*traces\.def/);
  await page.getByRole('button', {name: 'run9'}).click();
  await viewer.expectFiguresOf(runs.run9);
  await expect(page.getByTestId('warnings')).toHaveCount(0);
  await expect(page.getByRole('banner')).toContainText('3 runs + 1 unreadable');

  await expect(await runsInTitle(page)).toHaveText(inOrder);
  await expect(page.getByTestId('unreadable')).toContainText(/run3\/traces\.otf2: .*traces\.def/);
  await expectSound(page, 'the runs in the title');
  await page.getByRole('button', {name: 'run10'}).click();
  await viewer.expectFiguresOf(runs.run10);
  await page.goBack();
  await expect(page).toHaveTitle(/run9/);
  await viewer.expectFiguresOf(runs.run9);
});

test('runs that were dropped one after the other stay until the user starts afresh', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await viewer.open('clog2-ring');
  await (await runsInTitle(page)).getByText('ring.lamtr').click();
  await viewer.expectFiguresOf('lam-ring');
  await startAfresh(page);
  await expect(page.getByTestId('kept-files')).toHaveCount(0);
  await viewer.open('clog2-ring');
  await expect(page.getByTestId('run-menu')).toHaveCount(0);
});

test('the back button passes the views of a run that has since been completed', async ({page, viewer}) => {
  await viewer.open(withoutRank3);
  await expect(page).toHaveURL(/fingerprint/);
  const partial = page.url();
  await viewer.open(rank3);
  await expect(page).not.toHaveURL(partial);
  await page.goBack();
  await expect(page).not.toHaveURL(partial);
  await viewer.expectFiguresOf(TAU);
  await page.goBack();
  await expect(page.getByTestId('samples')).toBeVisible();
});

test('an entry that the browser cannot read is named, and does not fail its folder', async ({page, viewer}, info) => {
  fs.cpSync(recorded(TAU).folder, info.outputPath('run'), {recursive: true});
  fs.cpSync(recorded('lam-ring').files[0], info.outputPath('run/private/other.lamtr'));
  fs.writeFileSync(info.outputPath('run/core'), 'gone');
  // The tests may run as root, whom no permission stops, so the browser's refusals are imitated.
  await page.evaluate(() => {
    const refuse = (prototype, method, name) => {
      const plain = prototype[method];
      prototype[method] = function (...callbacks) {
        if (this.name !== name) return plain.apply(this, callbacks);
        const fail = (_, failed) => failed(new DOMException('Permission denied', 'NotReadableError'));
        return method === 'file' ? fail(...callbacks) : {readEntries: fail};
      };
    };
    addEventListener('drop', ({dataTransfer}) => {
      const folder = dataTransfer.items[0].webkitGetAsEntry();
      refuse(Object.getPrototypeOf(folder), 'createReader', 'private');
      folder.getFile('core', {}, entry => refuse(Object.getPrototypeOf(entry), 'file', 'core'));
    }, {capture: true});
  });
  await viewer.drop([info.outputPath('run')]);
  await viewer.expectFiguresOf(TAU);
  await expect(page.getByTestId('skipped')).toContainText('run/private: Permission denied');
  await expect(page.getByTestId('skipped')).toContainText('run/core: Permission denied');
});

test.describe('from a server', () => {
  let host;
  test.beforeAll(async () => {
    host = await serve({intercept(request, response) {
      if (!request.url.startsWith('/traces/')) return false;
      const wanted = path.join(TRACES, path.normalize(request.url.slice('/traces'.length)));
      if (!fs.existsSync(wanted)) return response.writeHead(404).end();
      if (fs.statSync(wanted).isFile()) return response.end(fs.readFileSync(wanted));
      const links = fs.readdirSync(wanted).map(name => `<li><a href="${name}">${name}</a></li>`);
      return response.writeHead(200, {'content-type': 'text/html'}).end(`<!DOCTYPE HTML>\n<html><ul>${links.join('')}</ul></html>`);
    }});
  });
  test.afterAll(() => host.close());
  const address = (...files) => `${host.url}#${files.map(file => `url=traces/${file}`).join('&')}`;

  test('an OTF2 anchor brings its archive', async ({visitor}) => {
    await (await visitor(address(`${OTF2}/traces.otf2`))).expectFiguresOf(OTF2);
  });

  test('a .trc brings its .edf', async ({visitor}) => {
    await (await visitor(address('tau-ring-merged/tau.trc'))).expectFiguresOf('tau-ring-merged');
    await (await visitor(address(...[0, 1, 2, 3].map(rank => `${TAU}/tautrace.${rank}.0.0.trc`)))).expectFiguresOf(TAU);
  });

  test('a folder is refused with what to give instead', async ({visitor}) => {
    const {page} = await visitor(address(`${TAU}/`));
    await expect(page.getByRole('alert')).toContainText(/is a folder.*Pack the run with tar/);
  });
});

test('hundreds of files and a folder, dropped together, make one run', async ({page, viewer}, info) => {
  const ranks = 260, folder = info.outputPath('tau'), last = path.join(folder, 'last.rank');
  execFileSync('node', [path.join(TRACES, '../bench/generate.mjs'), info.outputPath(), ranks * 10, '--ranks', ranks].map(String));
  fs.mkdirSync(last);
  for (const name of ['events.259.edf', 'tautrace.259.0.0.trc']) fs.renameSync(path.join(folder, name), path.join(last, name));
  await viewer.drop(fs.readdirSync(folder).map(name => path.join(folder, name)));
  await viewer.settled();
  await expect(viewer.timeline).toHaveAttribute('data-intervals', String(ranks * 10));
  await expect(page.getByText('Listing the files')).toHaveCount(0);
});
