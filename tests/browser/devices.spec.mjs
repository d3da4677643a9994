import {expect, test} from './fixtures.mjs';

const RUN = 'chrome-nccl-groups-synthetic';

test('the Devices panel divides the time of each rank and says why streams idle, also in CSV and in a link', async ({viewer, page}) => {
  await viewer.open(RUN);
  await expect(page.getByTestId('diagnosis')).toContainText(/device of rank 1 .* gemm_kernel/);
  await viewer.showPanel('Devices');
  const rows = page.getByRole('grid', {name: 'devices'}).getByRole('row');
  await expect(rows.filter({hasText: 'rank 1'})).toContainText(/36.00 ms\s*4.260 ms\s*0\s*6.450 ms/);

  const [heads, , second] = await viewer.csv('devices');
  expect(heads).toBe('rank,compute_s,exposed_communication_s,copying_s,idle_s,overlap,span_s');
  expect(second).toMatch(/^rank 1,0.036,0.00426,0,0.00645,/);
  const streams = await viewer.csv('idle streams');
  expect(streams[0]).toBe('stream,busy_s,host_wait_s,kernel_wait_s,other_s');
  expect(streams).toHaveLength(1 + 4 * 3);

  const link = await viewer.link('view-link');
  await page.goto('about:blank');
  await page.goto(link);
  await viewer.open(RUN);
  await expect(page.getByRole('tab', {name: 'Devices'})).toHaveAttribute('aria-selected', 'true');
});

test('a kernel leads to its launch and its operator, and back', async ({viewer, page}) => {
  await viewer.open(RUN);
  await viewer.showPanel('Devices');
  await page.getByRole('grid', {name: 'idle streams'}).getByText('rank 1, stream 7').click();
  const details = page.getByTestId('details'), title = details.getByRole('heading', {level: 2});
  await expect(title).toHaveText('gemm_kernel');
  await expect(details.getByRole('button', {name: 'cudaLaunchKernel'})).toBeVisible();
  await details.getByRole('button', {name: 'aten::mm'}).click();
  await expect(title).toHaveText('aten::mm');
  await details.getByRole('button', {name: 'gemm_kernel'}).click();
  await expect(title).toHaveText('gemm_kernel');
});

test('a trace with no device has no Devices panel', async ({viewer, page}) => {
  await viewer.open('chrome-gloo-kinds');
  await expect(page.getByRole('tab', {name: 'Ranks'})).toBeVisible();
  await expect(page.getByRole('tab', {name: 'Devices'})).toHaveCount(0);
});
