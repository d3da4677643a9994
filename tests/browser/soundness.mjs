import AxeBuilder from '@axe-core/playwright';
import {expect} from '@playwright/test';

/** The screen is accessible, and no control lies outside the window. */
export async function expectSound(page, screen) {
  const {violations} = await new AxeBuilder({page}).analyze();
  const grave = violations.filter(({impact}) => ['serious', 'critical'].includes(impact));
  expect(grave.map(({id, nodes}) => `${id}: ${nodes.map(({html}) => html).slice(0, 3)}`), screen).toEqual([]);
  const outside = await page.locator('button:visible, input:visible, select:visible, summary:visible').evaluateAll(controls =>
    controls.filter(control => control.getBoundingClientRect().right > innerWidth).map(control => control.outerHTML));
  expect(outside, screen).toEqual([]);
}
