// Measures `rankline serve`: zooming and panning through a slow tunnel, and a large run against one of 10 million.
// It needs the release builds of rankline and rankline-writers, the site in dist/, and Linux.
//
// usage: node served.mjs [--only tunnel|large] [--intervals 1000000000] [--seed 0]
//
// Seed 0 gives a run with ten call paths. Any other nests its calls at random, which takes more memory and noisier pictures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {parseArgs} from 'node:util';
import {chromium} from '@playwright/test';
import {chromiumOptions} from '../browser/chromium.mjs';
import {startServer, startTunnel} from '../browser/served.mjs';
import {Viewer} from '../browser/viewer.mjs';
import {NAVIGATION, diagnosed, navigate} from './measure.mjs';
import {WORK, project, simulated, writtenWithTruth} from './runs.mjs';

const M = 1_000_000, BASE = 10 * M, FILE_BYTES_AN_INTERVAL = 28;
const SLOW_LINE = {roundTripMs: 50, bitsASecond: 20e6};

const peakBytes = process => 1024 * /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${process}/status`, 'utf8'))[1];

const nanoseconds = rows => Object.fromEntries(Object.entries(rows).map(([name, {calls, inclusive_s, exclusive_s}]) =>
  [name, [calls, Math.round(inclusive_s * 1e9), Math.round(exclusive_s * 1e9)]]));

const otf2 = intervals => ({intervals, ...writtenWithTruth('otf2', intervals, seed)});

function tau(intervals) {
  const {files, truth} = simulated('merged', intervals);
  return {intervals, files, truth: nanoseconds(truth.procedures)};
}

/** Opens a run in a fresh server and browser, and checks its table against the truth. */
async function measure({intervals, files, truth}, {line, density = 1} = {}) {
  const server = await startServer(files, {program: process.env.RANKLINE_PROGRAM ?? project('target/release/rankline')});
  const tunnel = line && await startTunnel(server, line);
  const browser = await chromium.launch(chromiumOptions);
  try {
    const page = await browser.newPage({viewport: {width: 1600, height: 1000}, deviceScaleFactor: density}), viewer = new Viewer(page);
    page.setDefaultTimeout(3_600_000);
    await viewer.visit((tunnel ?? server).address);
    const from = performance.now();
    await page.waitForSelector('body[data-state=ready], body[data-state=failed]', {state: 'attached'});
    if (await page.getByRole('alert').count()) throw new Error(await page.getByRole('alert').textContent());
    const [engine] = server.engines(), open_s = (performance.now() - from) / 1000, opened = peakBytes(engine);
    await diagnosed(page);
    await viewer.settled();

    assert.deepEqual(nanoseconds(await viewer.procedures()), truth);
    const sentBefore = tunnel?.bytes.down, times = await navigate(page);
    if (process.env.RANKLINE_SCREENSHOT) await page.screenshot({path: `${process.env.RANKLINE_SCREENSHOT}-${intervals}.png`});
    return {
      intervals, open_s, ...times, bytes_an_interval: opened / intervals, with_waits: peakBytes(engine) / intervals,
      ...tunnel && {kb_a_key: (tunnel.bytes.down - sentBefore) / NAVIGATION.length / 1000},
      verdict: (await page.getByTestId('diagnosis').textContent()).trim(),
    };
  } finally {
    await browser.close();
    tunnel?.close();
    await server.close();
  }
}

function needRoomFor(intervals) {
  fs.mkdirSync(WORK, {recursive: true});
  const {bavail, bsize} = fs.statfsSync(WORK), fitting = Math.floor(bavail * bsize / FILE_BYTES_AN_INTERVAL / M);
  if (!fs.existsSync(path.join(WORK, `written-otf2-${intervals}-${seed}`)) && fitting * M < intervals) {
    throw new Error(`${WORK} has room for only ${fitting} million intervals. Set RANKLINE_BENCH, or give fewer with --intervals.`);
  }
}

const spelled = figures => JSON.stringify(figures, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value));
const report = (name, figures) => console.log(`${name}: ${spelled(figures)}`);

const {values: {only, intervals, seed}} = parseArgs({options: {
  only: {type: 'string'}, intervals: {type: 'string', default: String(1000 * M)}, seed: {type: 'string', default: '0'},
}});
console.log(`${os.cpus()[0].model}, ${os.cpus().length} cores, ${Math.round(os.totalmem() / 2 ** 30)} GiB`);
if (only !== 'large') {
  for (const [run, density] of [[tau, 1], [tau, 2], [otf2, 1]]) {
    const slow = await measure(run(BASE), {line: SLOW_LINE, density});
    report(`${run.name} through 50 ms and 20 Mbit/s, at density ${density}`, slow);
  }
}
if (only !== 'tunnel') {
  needRoomFor(Number(intervals));
  const large = await measure(otf2(Number(intervals)));
  report('Large', large);
  const base = await measure(otf2(BASE));
  report('Base', base);
  report('Median zoom or pan over that of 10 million', large.navigate_ms / base.navigate_ms);
}
