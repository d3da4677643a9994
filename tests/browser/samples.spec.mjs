// A sample is a visitor's first sight of Rankline.
import fs from 'node:fs';
import {expect, test} from './fixtures.mjs';

/** By the title of its card, how each sample's sentence begins. */
const SENTENCES = {
  'What would a fix gain?': /^Rank 2 makes the others wait .* in LAMMPS_NS::PairLJCut::compute.* would save about 0\.5/,
  'A slow thread': /^Thread 1 of rank 2 makes the others wait .* in compute_forces/,
  'A PyTorch straggler': /^Rank 2 makes the others wait .* in load_batch/,
  'One bad step': /^Rank 1 makes the others wait .* in step 21/,
  'A deadlock': /^The run is deadlocked/,
  'Before and after': /^0\.6\d s slower .*solve_pressure/,
  'LAM/MPI': /^Rank 5 makes the others wait/,
  'SLOG-1': /^All ranks make the others wait .* in refine/,
  'TAU': /^Thread 3 makes the others wait .* in fib/,
  'Pablo SDDF': /^4 processes .* one at a time/,
};

test('every sample opens with one click on its sentence, and only the deadlock has a warning', async ({page, viewer}) => {
  const cards = page.getByTestId('samples').getByRole('button');
  await expect(cards.locator('strong')).toHaveText(Object.keys(SENTENCES));
  for (const [index, [title, sentence]] of Object.entries(SENTENCES).entries()) {
    await cards.nth(index).click();
    await viewer.settled();
    await expect(page.getByTestId(title === 'Before and after' ? 'comparison' : 'diagnosis')).toHaveText(sentence);
    await expect(page.getByTestId('warnings'), title).toHaveCount(title === 'A deadlock' ? 1 : 0);
    if (title === 'TAU') await expect(page.locator('.timeline-name.counter').first()).toBeVisible();
    await page.goBack();
  }
});

test('a link opens every sample, also one that no card offers', async ({page, viewer, site}) => {
  const names = String(fs.readFileSync(new URL('../links/samples.txt', import.meta.url))).trim().split('\n').map(line => line.split(' ')[1]);
  for (const name of names) {
    await page.goto('about:blank');
    await viewer.visit(`${site.url}#sample=${name}`);
    await expect(viewer.timeline, name).toHaveAttribute('data-intervals', /^[1-9]/);
  }
});
