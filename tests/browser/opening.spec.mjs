import fs from 'node:fs';
import path from 'node:path';
import {execFileSync} from 'node:child_process';
import {expect, test} from './fixtures.mjs';
import {file, recorded} from './viewer.mjs';

const state = (page, wanted) => expect(page.locator('body')).toHaveAttribute('data-state', wanted);

/** Holds back every read of a file in the worker, or makes it throw. */
const sabotage = (page, body) => page.workers().at(-1).evaluate(`Blob.prototype.arrayBuffer = () => { ${body} }`);

for (const name of ['slog1-threads-pieces', 'tau-ring-pernode', 'lam-stencil-16', 'sddf-pvm-ring', 'clog2-ring', 'slog2-ring-deep-tree', 'clog-ring', 'alog-ring',
  'chrome-gloo-kinds', 'paraver-hybrid-synthetic', 'paje-smpi-slow-rank']) {
  test(`dropping ${name} shows its figures`, async ({viewer}) => {
    await viewer.drop(recorded(name).files);
    await viewer.expectFiguresOf(name);
  });
}

test('a dropped folder is searched to its depths, past thousands of unrelated files', async ({viewer}, {outputDir}) => {
  fs.cpSync(recorded('otf2-mapped-clocks').folder, path.join(outputDir, 'job/résultats/run 1'), {recursive: true});
  for (let number = 0; number < 2000; number++) fs.writeFileSync(path.join(outputDir, `job/out.${number}`), `step ${number}\n`);
  await viewer.drop([path.join(outputDir, 'job')]);
  await viewer.expectFiguresOf('otf2-mapped-clocks');
});

test('a chosen folder opens', async ({page, viewer}) => {
  await page.getByTestId('open-folder').setInputFiles(recorded('otf2-v32-matched-probe').folder);
  await viewer.settled();
  await viewer.expectFiguresOf('otf2-v32-matched-probe');
});

for (const [name, tool] of [['run.zip', 'zipfile'], ['run.tar.gz', 'tarfile']]) {
  test(`a dropped ${name} opens`, async ({viewer}, info) => {
    execFileSync('python3', ['-m', tool, '--create', info.outputPath(name), '.'], {cwd: recorded('tau-ring-pernode').folder});
    await viewer.drop([info.outputPath(name)]);
    await viewer.expectFiguresOf('tau-ring-pernode');
  });
}

test('several runs in one drop are offered as a choice', async ({page, viewer}) => {
  await viewer.choose([...recorded('lam-ring').files, ...recorded('clog2-ring').files]);
  await expect(page.getByTestId('runs').getByRole('button')).toHaveCount(2);
  await page.getByRole('button', {name: 'ring.clog2'}).click();
  await viewer.settled();
  await viewer.expectFiguresOf('clog2-ring');
});

test('definitions dropped after their trace complete it', async ({page, viewer}) => {
  const [definitions, trace] = recorded('tau-ring-merged').files;
  await viewer.open([trace]);
  await expect(page.getByTestId('warnings')).toContainText('Add tau.edf');
  await viewer.open([definitions]);
  await viewer.expectFiguresOf('tau-ring-merged');
});

test('definitions alone say what to add, and wait for it', async ({page, viewer}) => {
  const [definitions, trace] = recorded('tau-ring-merged').files;
  await viewer.choose([definitions]);
  await expect(page.getByRole('alert')).toContainText(/tau\.edf.*\.trc/);
  await viewer.open([trace]);
  await viewer.expectFiguresOf('tau-ring-merged');
});

test('a file that is no trace is named, as text, and the page stays usable', async ({page, viewer}) => {
  await viewer.choose([file('<img src=x>notes.txt', 'Remember the milk.')]);
  await state(page, 'failed');
  await expect(page.getByRole('alert')).toContainText('<img src=x>notes.txt: is not a trace');
  await viewer.open('lam-ring');
  await viewer.expectFiguresOf('lam-ring');
});

test('a file that is cut short shows what it has, and says where it ends', async ({page, viewer}) => {
  await viewer.open([file('cut.lamtr', fs.readFileSync(recorded('lam-stencil-16').files[0]).subarray(0, 200_001))]);
  await expect(page.getByTestId('warnings')).toContainText(/cut\.lamtr.*byte \d+/);
  expect((await viewer.procedures()).MPI_Waitall.calls).toBeGreaterThan(100);
});

test('an empty trace says that it holds no events', async ({page, viewer}) => {
  await viewer.open([file('empty.sddf', 'SDDFA\n')]);
  await expect(page.getByTestId('warnings')).toContainText('holds no events');
});

test('a crash of the worker names the file, and the trace can be opened again', async ({page, viewer}) => {
  await sabotage(page, 'throw new Error("out of order")');
  await viewer.choose('lam-ring');
  await expect(page.getByRole('alert')).toContainText(/ring\.lamtr: .*crashed.*out of order/);
  await page.getByRole('button', {name: 'Open again'}).click();
  await viewer.settled();
  await viewer.expectFiguresOf('lam-ring');
});

test('a trace too large for the tab says how far the load came', async ({page, viewer}) => {
  await page.workers().at(-1).evaluate(() => Object.defineProperty(navigator, 'deviceMemory', {value: 0.001}));
  await viewer.choose('lam-stencil-16');
  await expect(page.getByRole('alert')).toContainText(/stencil-16\.lamtr: .*out of memory after .* of 359 KiB.*rankline serve/);
});

test('a cancelled load and twenty traces in a row leave one worker', async ({page, viewer}) => {
  test.slow();
  await sabotage(page, 'return new Promise(() => {})');
  await viewer.choose('lam-ring');
  await expect(page.getByRole('progressbar', {name: 'Loading'})).toBeVisible();
  await page.getByRole('button', {name: 'Cancel'}).click();
  await state(page, 'empty');
  const session = await page.context().newCDPSession(page), nodes = [];
  for (let round = 0; round < 10; round++) {
    await viewer.open('tau-ring-pernode');
    await viewer.open('lam-ring');
    await page.locator('[data-testid=diagnosis][aria-busy=true]').waitFor({state: 'detached'});
    await session.send('HeapProfiler.collectGarbage');
    nodes.push((await session.send('Memory.getDOMCounters')).nodes);
  }
  await viewer.expectFiguresOf('lam-ring');
  await expect.poll(() => page.workers().length).toBe(1);
  expect(nodes.at(-1)).toBeLessThan(nodes[1] * 1.5);
});

test('About gives the format, the files, the origin of time and the properties', async ({page, viewer}) => {
  await viewer.open('tau-ring-pernode');
  await viewer.showPanel('About this trace');
  for (const text of ['24-byte records, little-endian', 'tautrace.3.0.0.trc', /20\d\d-\d\d-\d\d .* UTC/, 'TAU Version']) {
    await expect(page.getByTestId('about')).toContainText(text);
  }
});
