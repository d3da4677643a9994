// The panels of the analyses and of a comparison, with no mouse, and as assistive software finds them.
import {expect, test} from './fixtures.mjs';
import {expectSound} from './soundness.mjs';
import {TRACES, faulty} from './viewer.mjs';

/** Presses Tab until a control has the focus, and then these keys. */
async function use(viewer, control, ...keys) {
  const {keyboard} = viewer.page;
  await expect(control).toBeVisible();
  for (let presses = 0; presses < 150 && !await control.evaluate(it => it === document.activeElement); presses++) await keyboard.press('Tab');
  await expect(control).toBeFocused();
  for (const key of keys) await keyboard.press(key);
  await viewer.settled();
}

const tab = (page, name) => page.getByRole('tab', {name, exact: true});

test('a finding, a replay and a step are reached by keys', async ({page, viewer}) => {
  await viewer.open(faulty('slow-step'));
  await use(viewer, tab(page, 'Waits'), 'Enter');
  await use(viewer, page.getByRole('tabpanel').getByRole('button', {name: 'Show me'}).first(), 'Enter');
  await expect(page.getByTestId('details')).toContainText('Waited forP#1');
  await expectSound(page, 'a wait');

  await page.keyboard.press('c');
  await use(viewer, page.getByRole('slider', {name: 'Speed'}), 'Home');
  await expect(page.getByTestId('what-if')).toContainText('0.5 times as fast');
  await use(viewer, page.getByLabel('Draw over the timeline'), 'Space');
  await expect(page.getByLabel('Draw over the timeline')).toBeChecked();
  await expectSound(page, 'the critical path');

  await use(viewer, tab(page, 'Steps'), 'Enter');
  await use(viewer, page.getByRole('application', {name: 'Duration of each step'}), 'End', 'Enter');
  await expect(page.getByTestId('scope')).toContainText('Selected range');
  await expectSound(page, 'the steps');
});

test("a stream's longest gap is reached by keys", async ({page, viewer}) => {
  await viewer.open('chrome-nccl-groups-synthetic');
  const whole = await viewer.range();
  await use(viewer, tab(page, 'Devices'), 'Enter');
  await expectSound(page, 'the devices');
  await use(viewer, page.getByRole('grid', {name: 'idle streams'}), 'ArrowDown', 'Enter');
  await expect.poll(() => viewer.range()).not.toEqual(whole);
});

for (const colorScheme of ['light', 'dark']) {
  test(`a scaling study is worked by keys when ${colorScheme}`, async ({page, viewer}) => {
    await page.emulateMedia({colorScheme});
    await viewer.choose(['4', '8'].map(ranks => `${TRACES}/../runs/${ranks}.tar.gz`));
    await page.getByRole('button', {name: 'Compare both'}).press('Enter');
    await expect(page.getByTestId('comparison')).toContainText('on 8 ranks as on 4');
    for (const name of ['Procedures', 'Call tree', 'Verdicts', 'Scaling']) {
      await use(viewer, tab(page, name), 'Enter');
      await expect(tab(page, name)).toHaveAttribute('aria-selected', 'true');
      await expectSound(page, name);
    }
    await use(viewer, page.getByRole('button', {name: 'Make baseline'}).last(), 'Enter');
    await expect(page.getByTestId('comparison')).toContainText('on 4 ranks as on 8');
  });
}
