// What a user does with the page, and the project's own recordings to do it with.
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {expect} from '@playwright/test';

export const TRACES = fileURLToPath(new URL('../traces', import.meta.url));

/** A case's folder, the files that a user would drop, and the figures expected. `name` may be any case's folder. */
export function recorded(name) {
  const folder = path.resolve(TRACES, name);
  const {files, expect: figures} = JSON.parse(fs.readFileSync(path.join(folder, 'expected.json')));
  return {folder, files: files.map(file => path.join(folder, file)), figures};
}

/** The file of a recorded run with a known fault, as `open` takes it. */
export const faulty = (name, file = 'trace.tar.gz') => [path.resolve(TRACES, '../cases', name, file)];

/** A file as `setInputFiles` takes it. */
export const file = (name, content) => ({name, mimeType: 'application/octet-stream', buffer: Buffer.from(content)});

/** An ALOG file of one rank. */
export const alog = (name, lines) => file(name, ['-3 0 0 1 0 0', ...lines, ''].join('\n'));

export class Viewer {
  constructor(page) {
    this.page = page;
    this.timeline = page.getByTestId('timeline');
  }

  async visit(url) {
    await this.page.goto(url);
    await this.page.locator('body[data-state]').waitFor({state: 'attached'});
  }

  /** Opens a recorded case by its name, or files as `setInputFiles` takes them. */
  async open(what) {
    await this.choose(what);
    await this.settled();
  }

  async choose(what) {
    await this.page.getByTestId('open-files').setInputFiles(typeof what === 'string' ? recorded(what).files : what);
  }

  /** Drags files or folders from outside the browser, lets go over the page, and waits until the page has taken them. */
  async drop(files) {
    await this.page.evaluate(() => {
      window.hasTakenDrop = false;
      new MutationObserver(() => window.hasTakenDrop = true).observe(document.body, {attributeFilter: ['data-state']});
    });
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await session.send('Input.dispatchDragEvent', {type, x: 600, y: 500, data: {items: [], files, dragOperationsMask: 1}});
    }
    await expect.poll(() => this.page.evaluate(() => window.hasTakenDrop)).toBe(true);
    await expect(this.page.locator('body')).not.toHaveAttribute('data-state', 'loading');
  }

  /** The open trace is this recorded case, whole. */
  async expectFiguresOf(name) {
    const {figures} = recorded(name);
    await this.settled();
    await expect(this.timeline).toHaveAttribute('data-intervals', String(figures.intervals));
    const rows = await this.procedures();
    for (const [procedure, {calls, inclusive_s}] of Object.entries(figures.procedures)) {
      expect(rows[procedure].calls, procedure).toBe(calls);
      if (inclusive_s) expect(Math.abs(rows[procedure].inclusive_s - inclusive_s), procedure).toBeLessThan(1e-6 * calls);
    }
  }

  /** Waits until all that is on screen shows the present view. That takes the verdict, since clocks may be corrected before it. */
  async settled() {
    const ready = 'body[data-state=ready][data-busy=false]:not(:has([data-testid=diagnosis][aria-busy=true]))';
    await this.page.locator(`${ready}, body[data-state=failed]`).waitFor({state: 'attached'});
    if (await this.page.locator('body[data-state=failed]').count()) throw new Error(await this.page.getByRole('alert').textContent());
  }

  /** The page has reported just these errors, which then do not fail the test. */
  async expectErrors(...patterns) {
    await expect.poll(() => this.errors).toEqual(patterns.map(pattern => expect.stringMatching(pattern)));
    this.errors = [];
  }

  async press(...keys) {
    await this.timeline.focus();
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  async showPanel(name) {
    await this.page.getByRole('tab', {name, exact: true}).click();
    await this.settled();
  }

  /** Selects a range by dragging along the ruler, between two fractions of its width. */
  async select(from, to) {
    const {x, y, width} = await this.timeline.locator('canvas').first().boundingBox();
    await this.page.mouse.move(x + from * width, y + 10);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to * width, y + 10, {steps: 2});
    await this.page.mouse.up();
    await this.settled();
  }

  /** The bytes of the file that a button saves. */
  async saved(button) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.page.getByRole('button', {name: button}).click()]);
    return fs.readFileSync(await download.path());
  }

  async exported(item) {
    await this.page.getByText('Export', {exact: true}).click();
    return this.saved(item);
  }

  async csv(name) {
    return String(await this.saved(`Save ${name} as CSV`)).trimEnd().split('\n');
  }

  /** A field of the share dialog: `view-link` or `excerpt-link`. */
  async link(id) {
    await this.page.getByTestId('share').click();
    const field = this.page.getByTestId(id);
    await expect(field).toHaveValue(/#/);
    const link = await field.inputValue();
    await this.page.getByRole('dialog').getByRole('button', {name: 'Close'}).click();
    return link;
  }

  /** What a link must bring back. */
  async seen() {
    const selection = await this.page.locator('.timeline-selection').evaluateAll(marks => marks.map(mark => mark.style.cssText));
    return {range: await this.range(), selection, procedures: await this.procedures()};
  }

  /** The visible range in seconds. */
  range() {
    return this.timeline.evaluate(({dataset}) => [Number(dataset.startS), Number(dataset.endS)]);
  }

  /** The rows of the procedure table, by name. */
  procedures() {
    return this.page.locator('[data-testid=procedures] [data-name]').evaluateAll(rows => Object.fromEntries(rows.map(({dataset}) =>
      [dataset.name, {calls: Number(dataset.calls), inclusive_s: Number(dataset.inclusiveS), exclusive_s: Number(dataset.exclusiveS)}])));
  }
}
