// Wasm stops with one trap for many causes. The page must name memory only when that is the cause.
/* global wasm_bindgen */
import {expect, test} from './fixtures.mjs';

/** Grows the worker's memory to the end of what wasm can address, so that its allocator can get no more. */
const exhaustMemory = page => page.workers().at(-1).evaluate(async () => {
  const MOST_PAGES = 65536;
  const {memory} = await wasm_bindgen();
  memory.grow(MOST_PAGES - memory.grow(0));
});

/** Runs a module whose start function is the instruction `unreachable`. */
const trap = page => page.workers().at(-1).evaluate(() => {
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const sections = {type: [1, 4, 1, 0x60, 0, 0], function: [3, 2, 1, 0], start: [8, 1, 0], code: [10, 5, 1, 3, 0, 0, 0x0b]};
  const module = new WebAssembly.Module(new Uint8Array([header, ...Object.values(sections)].flat()));
  setTimeout(() => new WebAssembly.Instance(module));
});

test('an allocation that is refused is reported as a lack of memory', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await exhaustMemory(page);
  // The pixels of so large a window need more than the heap has free.
  await page.setViewportSize({width: 5000, height: 3000});
  await expect(page.getByRole('alert')).toContainText(/ring\.lamtr: .*out of memory/);
});

test('any other trap is reported as a crash', async ({page, viewer}) => {
  await viewer.open('lam-ring');
  await trap(page);
  await expect(page.getByRole('alert')).toContainText(/ring\.lamtr: .*crashed.*unreachable/);
  await expect(page.getByRole('alert')).not.toContainText('memory');
});
