import {expect, test} from './fixtures.mjs';

const fact = (page, label) => page.getByTestId('details').locator(`dt:text-is("${label}") + dd`).first();
const title = page => page.getByTestId('details').getByRole('heading', {level: 2});

async function find(page, viewer, text) {
  await page.getByRole('searchbox', {name: 'Search calls'}).fill(text);
  await page.keyboard.press('Enter');
  await viewer.settled();
}

test('a search counts by name, by pattern and by length', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  const matches = page.getByTestId('matches');
  await viewer.press('/');
  await page.keyboard.type('mpi_i');
  await expect(matches).toHaveText('1,920 calls');
  await page.getByRole('button', {name: 'Regular expression'}).click();
  await page.getByRole('searchbox', {name: 'Search calls'}).fill('(bcast|allreduce');
  await expect(matches).toHaveText('bad pattern');
  await page.keyboard.type(')$');
  await expect(matches).toHaveText('80 calls');
  await page.getByLabel('Minimum length').fill('1 s');
  await expect(matches).toHaveText('0 calls');
  await expect(page.getByRole('button', {name: 'Next match'})).toBeDisabled();
});

test('next and previous step through the matches, and round again', async ({page, viewer}) => {
  await viewer.open('lam-late-sender');
  await page.getByLabel('Minimum length').fill('200 ms');
  await find(page, viewer, 'MPI_Ssend');
  await expect(page.getByTestId('matches')).toHaveText('1 of 1 call');
  await expect(fact(page, 'Track')).toHaveText('rank 2');
  await expect(fact(page, 'Duration')).toHaveText(/^25\d\.\d ms$/);
  await page.getByLabel('Minimum length').fill('');
  await find(page, viewer, 'MPI_Recv');
  const first = await fact(page, 'Start').textContent();
  await viewer.press('n');
  await expect(fact(page, 'Start')).not.toHaveText(first);
  await viewer.press('N');
  await expect(fact(page, 'Start')).toHaveText(first);
});

test('a call leads to its caller, its message, the other end and its next call', async ({page, viewer}) => {
  await viewer.open('clog2-ring');
  await find(page, viewer, 'MPI_Isend');
  const start = await fact(page, 'Start').textContent();
  await viewer.press('.');
  await expect(fact(page, 'Start')).not.toHaveText(start);
  await viewer.press(',', 'u');
  await expect(title(page)).toHaveText('time step');
  await viewer.press('n');
  await page.getByTestId('details').getByRole('button', {name: /^to rank/}).click();
  await expect(title(page)).toHaveText('Message');
  await expect(fact(page, 'Size')).toHaveText(/^\d+ B$/);
  const receiver = await fact(page, 'To').textContent();
  await viewer.press('e');
  await expect(fact(page, 'Track')).toHaveText(receiver);
  await viewer.press('e');
  await expect(title(page)).toHaveText('MPI_Isend');
  expect(receiver).not.toBe(await fact(page, 'Track').textContent());
});

test("a call shows the file's own arguments", async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await find(page, viewer, 'MPI_Isend');
  await expect(fact(page, 'Communicator')).toBeVisible();
  await expect(page.getByTestId('details')).toContainText('MPI_DOUBLE');
  await page.getByRole('button', {name: 'Close the details'}).click();
  await expect(page.getByTestId('details')).toHaveCount(0);
});
