// What a user does with the page, and the project's own recordings to do it with.
import fs from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

export const TRACES = fileURLToPath(new URL('../traces', import.meta.url));

/** A case's folder, the files that a user would drop, and the figures expected. `name` may be any case's folder. */
export function recorded(name) {
  const folder = path.resolve(TRACES, name);
  const {files, expect} = JSON.parse(fs.readFileSync(path.join(folder, 'expected.json')));
  return {folder, files: files.map(file => path.join(folder, file)), figures: expect};
}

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

  /** Waits until all that is on screen shows the present view. */
  async settled() {
    await this.page.locator('body[data-state=ready][data-busy=false], body[data-state=failed]').waitFor({state: 'attached'});
    if (await this.page.locator('body[data-state=failed]').count()) throw new Error(await this.page.getByRole('alert').textContent());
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
