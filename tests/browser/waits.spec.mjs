import {execFileSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {expect, test} from './fixtures.mjs';
import {faulty} from './viewer.mjs';

const GENERATOR = fileURLToPath(new URL('../bench/generate.mjs', import.meta.url));

const diagnosis = page => page.locator('[data-testid=diagnosis][aria-busy=false]');
const rows = (page, table) => page.locator(`[data-table=${table}] tbody tr[id]`);

test('the sentence names the slow rank, and "Show me" goes to a call that waited for it', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await expect(diagnosis(page)).toContainText(/^Rank 5 makes the others wait 4\.0\d\d s \(25\.\d% of all time\)/);
  await diagnosis(page).getByRole('button', {name: 'Show me'}).click();
  await expect(page.getByTestId('details')).toContainText(/MPI_Allreduce.*Waited for\s*rank 5 \(collective\)/);
  const [start, end] = await viewer.range();
  expect(start).toBeGreaterThan(0.2);
  expect(end).toBeGreaterThan(0.81);
  await expect(diagnosis(page)).toContainText(/^Rank 5 makes the others wait 4\.0/);
});

test('the sentence and the panel follow the selection', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await viewer.showPanel('Waits');
  await expect(rows(page, 'wait-causes').first()).toContainText(/rank 5\s*stands out/);
  await viewer.select(0.01, 0.15);
  await expect(diagnosis(page)).toContainText(/^In the selection: /);
  await expect(diagnosis(page)).not.toContainText('Rank 5');
});

test('a slow thread is named, and only its row is marked', async ({page, viewer}) => {
  await viewer.open(faulty('slow-thread'));
  await expect(diagnosis(page)).toContainText(/^Thread 1 of rank 2 makes .* longer in compute_forces\. Balancing it would save about 0\.4\d s/);
  await expect(viewer.timeline.locator('.timeline-name.cause')).toHaveCount(1);
  await viewer.showPanel('Waits');
  await expect(page.getByTestId('waits').getByRole('row', {name: /^Threads' and devices' part/})).toBeVisible();
  await page.getByTestId('findings').getByRole('button', {name: 'Show me'}).click();
  await viewer.settled();
  const [start, end] = await viewer.range();
  expect(end - start).toBeLessThan(0.2);
  expect((await viewer.csv('findings'))[1]).toContain('compute_forces');
});

test('a deadlock comes first, with where each rank is', async ({page, viewer}) => {
  await viewer.open(faulty('deadlock', 'hang.lamtr'));
  await expect(diagnosis(page)).toContainText(/^The run is deadlocked: .*\(0 → 1 → 2 → 3 → 0\)/);
  await viewer.showPanel('Waits');
  await page.getByTestId('findings').getByRole('listitem').filter({hasText: 'Ranks 1, 3'}).getByRole('button').click();
  await expect(page.getByTestId('details').getByRole('heading', {level: 2})).toHaveText('MPI_Waitall');
});

test('the panel lists waiting by kind, by call and by instance', async ({page, viewer}) => {
  await viewer.open('lam-late-sender');
  await viewer.showPanel('Waits');
  const panel = page.getByTestId('waits');
  await expect(panel.getByRole('row', {name: /^Late receiver 250\.\d ms/})).toBeVisible();
  expect((await viewer.csv('waits by kind'))[1]).toMatch(/^Late sender,0\.600/);
  await panel.getByRole('button', {name: 'Calls', exact: true}).click();
  await expect(rows(page, 'waits-by-call').nth(1)).toContainText(/MPI_Recv.*600\.\d ms/);
  await panel.getByRole('button', {name: 'Worst'}).click();
  await rows(page, 'worst-waits').filter({hasText: 'MPI_Ssend'}).click();
  await expect(page.getByTestId('details')).toContainText(/rank 3 \(late receiver\)\s*250\.\d ms/);
});

test('waiting is drawn over the timeline, also when a link asks for it', async ({page, viewer}) => {
  const magenta = () => viewer.timeline.locator('canvas').first().evaluate(canvas => {
    const pixels = new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return pixels.filter(pixel => pixel === 0xff9f40d6).length / pixels.length;
  });
  await viewer.open('lam-stencil-16');
  await viewer.showPanel('Waits');
  expect(await magenta()).toBe(0);
  const before = page.url();
  await page.getByLabel('Draw over the timeline').check();
  await expect.poll(magenta).toBeGreaterThan(0.1);
  await page.waitForURL(url => url.href !== before && url.hash.length > new URL(before).hash.length + 8);
  await page.reload();
  await viewer.open('lam-stencil-16');
  await expect.poll(magenta).toBeGreaterThan(0.1);
});

test('clocks that disagree are corrected, and that can be undone, also in a link', async ({page, viewer}) => {
  await viewer.open('clog-ring');
  await expect(diagnosis(page)).toContainText(/^All ranks make .* in refine each time.*1 clock corrected/);
  await expect(page.getByText('back in time')).toHaveCount(0);
  await page.getByRole('button', {name: '1 clock corrected'}).click();
  await expect(rows(page, 'clock-offsets')).toHaveText(/^2\s*400\.0 µs\s*0$/);
  await page.getByRole('button', {name: 'Undo'}).click();
  await expect(diagnosis(page)).toContainText('46 of 240 messages arrive before they leave');

  const link = await viewer.link('view-link');
  await page.goto('about:blank');
  await viewer.visit(link);
  await viewer.open('clog-ring');
  await expect(diagnosis(page)).toContainText('unreliable');
  await page.getByRole('button', {name: 'Correct clocks'}).click();
  await expect(diagnosis(page)).toContainText(/^All ranks make/);
});

for (const [ranks, slow, seed] of [[2, 0, 1], [16, 15, 2], [64, 37, 3], [16, 99, 4]]) {
  test(`a simulated run of ${ranks} ranks with slow rank ${slow} gives its true figures`, {tag: '@static'}, async ({page, viewer}, info) => {
    const folder = info.outputPath('run');
    execFileSync(process.execPath, [GENERATOR, folder, 5000, '--formats', 'merged', '--ranks', ranks, '--slow-rank', slow, '--seed', seed]);
    const {waits} = JSON.parse(fs.readFileSync(path.join(folder, 'truth.json')));
    await viewer.open(['tau.trc', 'tau.edf'].map(name => path.join(folder, 'merged', name)));
    await expect(diagnosis(page)).toContainText(slow < ranks ? new RegExp(`^Rank ${slow} makes .* longer in stencil\\. Balancing`) : /^The work is balanced/);
    await viewer.showPanel('Waits');
    const csv = (await viewer.csv('waits by kind')).join('\n');
    expect(csv).toContain(`Late sender,${waits.late_sender_s},`);
    expect(csv).toContain(`Collective,${waits.collective_s},`);
  });
}

test('the trace, or a range of it, is saved as Chrome JSON', async ({viewer}) => {
  const calls = async item => JSON.parse(await viewer.exported(item)).traceEvents.filter(event => event.ph === 'X');
  await viewer.open('lam-stencil-16');
  await viewer.press('w');
  expect(await calls('Whole trace as Chrome JSON')).toHaveLength(2368);
  const [part, [start, end]] = [await calls('Visible range as Chrome JSON'), await viewer.range()];
  expect(part).toHaveLength(Object.values(await viewer.procedures()).reduce((sum, row) => sum + row.calls, 0));
  expect(part.filter(({ts, dur}) => ts < start * 1e6 - 0.001 || ts + dur > end * 1e6 + 0.001)).toEqual([]);
});
