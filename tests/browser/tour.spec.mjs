// The jobs of docs/tour.md, from start to end. With RANKLINE_PICTURES set, this also makes the manual's pictures.
import {fileURLToPath} from 'node:url';
import {expect, test} from './fixtures.mjs';
import {faulty} from './viewer.mjs';

test.use({viewport: {width: 1280, height: 800}});

async function picture(viewer, name) {
  await viewer.settled();
  if (!process.env.RANKLINE_PICTURES) return;
  await viewer.page.mouse.move(400, 20);
  await viewer.page.screenshot({path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url))});
}

test('find the slow rank', async ({page, viewer}) => {
  await viewer.open('lam-stencil-16');
  await expect(page.getByTestId('diagnosis')).toContainText('Rank 5 makes the others wait');
  await expect(viewer.timeline.locator('.timeline-name.cause > [title]')).toHaveText(['rank 5']);
  await picture(viewer, 'overview');
  await page.getByRole('button', {name: 'Show me'}).click();
  await viewer.showPanel('Waits');
  await expect(page.getByTestId('details')).toContainText('rank 5');
  await picture(viewer, 'waits');
});

test('learn what to fix, and what it would save', async ({page, viewer}) => {
  await viewer.open(faulty('lammps'));
  await expect(page.getByTestId('diagnosis')).toContainText(/Rank 2 .*PairLJCut::compute.* would save about 0\.5\d s/);
  await viewer.showPanel('Steps');
  await expect(page.getByTestId('steps-sentence')).toContainText('Every 20th step is slow');
  await picture(viewer, 'steps');
  await viewer.press(']');
  await viewer.showPanel('Procedures');
  await expect(page.getByText('Selected range')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByText('Selected range')).toHaveCount(0);
  await viewer.showPanel('Critical path');
  const options = await page.getByRole('combobox', {name: 'What if'}).locator('option').allTextContents();
  await page.getByRole('combobox', {name: 'What if'}).selectOption({label: options.find(name => name.includes('Neighbor::build'))});
  await expect(page.getByTestId('what-if')).toContainText(/Neighbor::build.* 2 times as fast, the run would take 7\.\d+ s instead of 8\.180 s/);
});

test('find the costliest procedure and its longest call', async ({page, viewer}) => {
  await viewer.open('tau-ring-pernode');
  const first = page.locator('[data-testid=procedures] [data-name]').first();
  const [name, longest] = [await first.getAttribute('data-name'), await first.locator('td').last().textContent()];
  await first.locator('.clipped').click();
  await page.getByRole('button', {name: 'Longest call'}).click();
  await expect(page.getByTestId('details').getByRole('heading', {level: 2})).toHaveText(name);
  await expect(page.getByTestId('details')).toContainText(`Duration${longest}`);
  await picture(viewer, 'procedure');
});

test('go from the preview to one message', async ({page, viewer}) => {
  await viewer.open('slog1-v07-clog2slog');
  await page.getByRole('application', {name: 'The whole run'}).click();
  await expect(page.getByTestId('preview')).toContainText('Frame 3 of 5');
  await viewer.press('w', 'w');
  await page.getByRole('searchbox', {name: 'Search calls'}).fill('send');
  await page.keyboard.press('Enter');
  await page.getByTestId('details').getByRole('button', {name: /^to rank/}).click();
  await page.getByRole('searchbox', {name: 'Search calls'}).fill('');
  await expect(page.getByTestId('details').getByRole('heading', {level: 2})).toHaveText('Message');
  await picture(viewer, 'message');
});

test('see whether a change helped', async ({page, viewer}) => {
  const stored = name => [fileURLToPath(new URL(`../runs/${name}.tar.gz`, import.meta.url))];
  await viewer.open(stored('before'));
  await page.getByText('Compare', {exact: true}).click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByRole('button', {name: "Another run's files"}).click()]);
  await chooser.setFiles(stored('after'));
  await expect(page.getByTestId('comparison')).toHaveText(/^0\.62 s slower .*solve_pressure \+0\.44 s; check_residual is new/);
  await page.getByRole('button', {name: 'A step'}).click();
  await page.getByRole('spinbutton', {name: 'Step'}).fill('10');
  await viewer.settled();
  const {x, y, width} = await page.locator('.anchor').first().boundingBox();
  await page.mouse.move(x + width / 2, y + 40);
  await page.getByRole('spinbutton', {name: 'Step'}).blur();
  for (let zooms = 0; zooms < 3; zooms++) await page.keyboard.press('w');
  await picture(viewer, 'comparison');
  expect(String(await viewer.exported('Report as HTML'))).toContain('check_residual is new');
});
