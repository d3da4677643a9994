// Opens one run in one viewer, in a fresh browser. The clock runs from the file input's change event to the drawn timeline.
/* global app, raf, waitForPerfettoIdle */
import assert from 'node:assert/strict';
import {Viewer} from '../browser/viewer.mjs';
import {withBrowser} from './browser.mjs';

export const NAVIGATION = 'wwdawwdawwdawwdawwwwddaasssss0';

const viewers = {
  rankline: {
    route: '', input: '[data-testid=open-files]',
    started: page => page.waitForSelector('body[data-state=empty]', {state: 'attached'}),
    drawn: async () => {
      const {dataset} = document.body;
      while (dataset.state !== 'ready' || dataset.busy === 'true') {
        if (dataset.state === 'failed') throw new Error(document.querySelector('[role=alert]').textContent);
        await new Promise(requestAnimationFrame);
      }
      return performance.now();
    },
  },
  perfetto: {
    route: '#!/viewer', input: 'input.trace_file',
    async started(page) {
      await page.waitForSelector('input.trace_file', {state: 'attached'});
      await page.evaluate(() => waitForPerfettoIdle());
    },
    drawn: async () => {
      const quietMs = 300;
      while (!app.trace || app.isLoadingTrace) await new Promise(later => setTimeout(later, 10));
      for (const track of app.trace.workspace.flatTracks) track.expand();
      raf.scheduleFullRedraw();
      await waitForPerfettoIdle(quietMs);
      return performance.now() - quietMs;
    },
  },
  speedscope: {
    route: '', input: 'input#file',
    started: page => page.waitForSelector('input#file', {state: 'attached'}),
    drawn: async () => {
      const frame = () => new Promise(requestAnimationFrame);
      while (!document.title.endsWith(' - speedscope') || document.querySelectorAll('canvas').length < 3) await frame();
      await frame();
      await frame();
      return performance.now();
    },
  },
};

/** Runs in the page before files are chosen. */
function startClocks() {
  const clocks = window.clocks = {longestTask: 0};
  addEventListener('change', () => { clocks.chosen ??= performance.now(); }, true);
  new PerformanceObserver(list => {
    const tasks = list.getEntries().filter(({startTime, duration}) => startTime + duration >= clocks.chosen);
    clocks.longestTask = Math.max(clocks.longestTask, ...tasks.map(({duration}) => duration));
  }).observe({type: 'longtask'});
  const marks = {preview: '[data-testid=preview] canvas', diagnosed: '[data-testid=diagnosis]:not([aria-busy=true])'};
  const observer = new MutationObserver(() => {
    for (const [name, selector] of Object.entries(marks)) if (document.querySelector(selector)) clocks[name] ??= performance.now();
    if (clocks.preview && clocks.diagnosed) observer.disconnect();
  });
  if (document.body.dataset.state) observer.observe(document.body, {subtree: true, childList: true, attributeFilter: ['aria-busy']});
}

/** Milliseconds from each zoom and pan key to the settled picture and table. */
export async function navigate(page) {
  await page.focus('[data-testid=timeline]');
  await page.evaluate(() => {
    const {dataset} = document.querySelector('[data-testid=timeline]');
    const range = () => `${dataset.startS} ${dataset.endS}`;
    addEventListener('keydown', () => {
      const from = performance.now(), before = range();
      window.settled = (async () => {
        do {
          await new Promise(requestAnimationFrame);
          if (performance.now() - from > 10_000) throw new Error('the view did not change and settle within 10 s of a key');
        } while (range() === before || document.body.dataset.busy === 'true');
        return performance.now() - from;
      })();
    }, true);
  });
  const times = [];
  for (const key of NAVIGATION) {
    await page.keyboard.press(key);
    times.push(await page.evaluate(() => window.settled));
  }
  times.sort((one, other) => one - other);
  return {navigate_ms: times[times.length >> 1], worst_ms: times.at(-1)};
}

/** Seconds for a worker to stream the same files and do nothing with them. */
const bareRead = page => page.evaluate(() => {
  const read = async ({data: files}) => {
    let from = performance.now(), buffer = new ArrayBuffer(1 << 20);
    for (const file of files) {
      // Chromium's stream can stall for good, and is then opened again where it stopped. The wait is not counted.
      for (let offset = 0; offset < file.size;) {
        const reader = file.slice(offset).stream().getReader({mode: 'byob'});
        while (offset < file.size) {
          let timer;
          const stall = new Promise(stalled => { timer = setTimeout(stalled, 1000, {}); });
          const {value} = await Promise.race([reader.read(new Uint8Array(buffer)), stall]);
          clearTimeout(timer);
          if (!value) {
            [buffer, from] = [new ArrayBuffer(1 << 20), from + 1000];
            break;
          }
          [buffer, offset] = [value.buffer, offset + value.length];
        }
        reader.cancel();
      }
    }
    postMessage((performance.now() - from) / 1000);
  };
  const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${read}`])));
  worker.postMessage([...document.querySelector('input').files]);
  return new Promise(done => { worker.onmessage = ({data}) => done(data); });
});

export const measureBareRead = (site, files) => withBrowser(site, async ({page}) => {
  await page.setContent('<input type=file multiple>');
  await page.setInputFiles('input', files);
  return bareRead(page);
});

export const diagnosed = page => page.waitForSelector('[data-testid=diagnosis][aria-busy=true]', {state: 'detached'});

/** Fails unless every row on the page has the generator's figures. */
async function checkFigures(page, truth) {
  assert.equal(Number(await page.getAttribute('[data-testid=timeline]', 'data-intervals')), truth.intervals);
  const rows = Object.entries(await new Viewer(page).procedures());
  assert.ok(rows.length >= Math.min(50, Object.keys(truth.procedures).length));
  for (const [name, figures] of rows) assert.deepEqual(figures, truth.procedures[name], name);
}

/** Seconds from following a link, in a browser that has never seen the site, to the first picture. */
export const measureColdLink = (site, fragment, hosted) => withBrowser(site, async ({page, url, downloadBytes}) => {
  await page.goto(`${url}#${fragment}`);
  return {cold_link_s: await page.evaluate(viewers.rankline.drawn) / 1000, download_mb: downloadBytes() / 1e6};
}, hosted);

/** `jobs` takes the place of zooming and panning in Rankline, and returns its own figures. */
export const measure = (name, site, files, {truth, jobs = navigate} = {}) => withBrowser(site, async session => {
  const viewer = viewers[name], {page} = session;
  await page.goto(session.url + viewer.route);
  await viewer.started(page);
  await page.waitForTimeout(1500); // lets every viewer finish compiling
  await page.evaluate(startClocks);
  const before = await session.peakMiB();
  await page.setInputFiles(viewer.input, files);
  const drawn = await page.evaluate(viewer.drawn);
  const result = {};
  if (name === 'rankline') {
    Object.assign(result, await jobs(page));
    await diagnosed(page);
  }
  const clocks = await page.evaluate(() => window.clocks), peak = await session.peakMiB();
  // Last, because the driver's own work in the page would count as a long task.
  if (name === 'rankline' && truth) await checkFigures(page, truth);
  return {
    ...result, open_s: (drawn - clocks.chosen) / 1000, preview_s: (clocks.preview - clocks.chosen) / 1000,
    verdict_s: (clocks.diagnosed - clocks.chosen) / 1000, added_mib: peak - before, longest_task_ms: clocks.longestTask,
  };
});
