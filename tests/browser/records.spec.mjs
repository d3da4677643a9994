import {expect, test} from './fixtures.mjs';

test('the Records panel pages through a file, and lists one type with its descriptor', async ({viewer, page}) => {
  await viewer.open('sddf-pvm-ring');
  await viewer.showPanel('Records');
  const panel = page.getByTestId('records'), status = panel.getByRole('status'), rows = panel.locator('tbody tr');
  await expect(status).toHaveText('Records 1 to 100 of 228');
  await expect(rows.first()).toContainText('HN = localhost');

  const turn = async (button, words) => {
    await panel.getByRole('button', {name: button}).click();
    await expect(status).toHaveText(words);
  };
  await turn('Next', 'Records 101 to 200 of 228');
  await turn('Next', 'Records 201 to 228 of 228');
  await expect(rows.last()).toContainText('endtask(0)');
  await expect(panel.getByRole('button', {name: 'Next'})).toBeDisabled();
  await turn('Previous', 'Records 101 to 200 of 228');

  await panel.getByLabel('Record type').selectOption({label: '5 × endtask(0)'});
  await expect(rows).toHaveCount(5);
  await expect(panel.getByRole('columnheader', {name: 'TST'})).toBeVisible();
  await expect(panel.getByLabel('Descriptor')).toContainText('int: Task Status');
});

test('each file of a run has its own records', async ({viewer, page}) => {
  await viewer.open('sddf-hdf5-summary-synthetic');
  await viewer.showPanel('Records');
  const panel = page.getByTestId('records');
  await expect(panel.locator('tbody tr').first()).toContainText('Processor Number = 0');
  await panel.getByLabel('File').selectOption({label: 'hdf.nd1'});
  await expect(panel.locator('tbody tr').first()).toContainText('Processor Number = 1');
});

test('a trace without records has no such tab', async ({viewer, page}) => {
  await viewer.open('lam-ring');
  await expect(page.getByRole('tab', {name: 'About this trace'})).toBeVisible();
  await expect(page.getByRole('tab', {name: 'Records'})).toHaveCount(0);
});

test('a link leads to the same page of the same type of record', {tag: '@static'}, async ({viewer, page, site, visitor}) => {
  await viewer.visit(`${site.url}#sample=pvm-ring.trace`);
  await viewer.showPanel('Records');
  const status = ({page}) => page.getByTestId('records').getByRole('status');
  for (let turn = 0; turn < 2; turn++) {
    await page.getByTestId('records').getByRole('button', {name: 'Next'}).click();
    await viewer.settled();
  }
  const reader = await visitor(await viewer.link('view-link'));
  await expect(status(reader)).toHaveText('Records 201 to 228 of 228');
  await page.getByLabel('Record type').selectOption({label: '5 × endtask(0)'});
  await reader.visit(await viewer.link('view-link'));
  await expect(status(reader)).toHaveText('Records 1 to 5 of 5');
  await expect(reader.page.getByLabel('Record type').locator(':checked')).toHaveText('5 × endtask(0)');
});
