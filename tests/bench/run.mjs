// Measures every case in turn, several times over, and prints the medians and the targets as Markdown.
//
// usage: ./dev bench [--rounds 3] [--only PATTERN]
import fs from 'node:fs';
import os from 'node:os';
import {parseArgs} from 'node:util';
import {timeJobs} from './jobs.mjs';
import {measure, measureBareRead} from './measure.mjs';
import {simulated, sites, written} from './runs.mjs';

const M = 1_000_000, FRAME_MS = 1000 / 60;
const SCALED = ['slog1', 'lam', 'sddf', 'sddf-ascii', 'slog2', 'clog', 'alog', 'paraver', 'paje'];

/** Each case's run, and its viewer if that is not Rankline. */
const CASES = {
  'Perfetto v52, 1 M': () => ({viewer: 'perfetto', ...simulated('json', M)}),
  'speedscope 1.25, 1 M': () => ({viewer: 'speedscope', ...simulated('speedscope', M)}),
  'TAU, 1 M': () => simulated('merged', M),
  'TAU, 1 M in 128 files': () => simulated('tau', M),
  'TAU, 10 M': () => simulated('merged', 10 * M),
  'TAU, 100 M': () => simulated('merged', 100 * M),
  'TAU, 10 M on 4,096 ranks': () => simulated('merged', 10 * M, '--ranks', 4096),
  'TAU, 10 M with 5,000 names': () => simulated('merged', 10 * M, '--kernels', 5000),
  'TAU, 10 M, long jobs': () => ({...simulated('merged', 10 * M), jobs: timeJobs}),
  'Chrome JSON, 1 M': () => simulated('json', M),
  'Chrome JSON, 10 M': () => simulated('json', 10 * M),
  'PyTorch, 0.2 GB': () => written('pytorch', 1 * M),
  'PyTorch, 2 GB': () => written('pytorch', 10 * M),
  'otf2, 10 M': () => written('otf2', 10 * M),
  'clog2, 10 M': () => written('clog2', 10 * M),
  'paraver, 10 M': () => written('paraver', 10 * M),
  'paje, 10 M': () => written('paje', 10 * M),
  'slog1, small': () => written('slog1', 1000),
  'slog1, 10 M': () => written('slog1', 10 * M),
  ...Object.fromEntries(SCALED.flatMap(format => [0.2, 2].map(size => [`${format}, ${size} M`, () => written(format, size * M)]))),
};

const ratio = (name, base, figure) => of => of(name)[figure] / of(base)[figure];
const TAU = ['TAU, 1 M', 'TAU, 10 M', 'TAU, 100 M'];

/** What is compared, how it is worked out, and the most that it may be. */
const TARGETS = [
  ["1 M: time to open over Perfetto's", ratio(TAU[0], 'Perfetto v52, 1 M', 'open_s'), 1 / 30],
  ["1 M: time to open over speedscope's", ratio(TAU[0], 'speedscope 1.25, 1 M', 'open_s'), 1 / 6],
  ['1 M: 128 files over one', ratio('TAU, 1 M in 128 files', TAU[0], 'open_s'), 3],
  ["10 M: time to open over Perfetto's for 1 M", ratio(TAU[1], 'Perfetto v52, 1 M', 'open_s'), 1 / 5],
  ['10 M: added bytes an interval', of => of(TAU[1]).added_mib * 2 ** 20 / (10 * M), 24],
  ['100 M: time to open over 10 M', ratio(TAU[2], TAU[1], 'open_s'), 15],
  ['100 M: added GiB', of => of(TAU[2]).added_mib / 1024, 2],
  ...['TAU, 10 M on 4,096 ranks', 'TAU, 10 M with 5,000 names'].flatMap(name =>
    [[`${name}: time over plain`, ratio(name, TAU[1], 'open_s'), 2.5], [`${name}: memory over plain`, ratio(name, TAU[1], 'added_mib'), 2.5]]),
  ['1 M: median zoom or pan, in frames', of => of(TAU[0]).navigate_ms / FRAME_MS, 3],
  ...TAU.slice(1).map(name => [`${name}: median zoom or pan over 1 M`, ratio(name, TAU[0], 'navigate_ms'), 1.5]),
  ['1 M to 100 M: worst zoom or pan, in frames', of => Math.max(...TAU.map(name => of(name).worst_ms)) / FRAME_MS, 6],
  ['1 M to 100 M: longest task over 50 ms', of => Math.max(...TAU.map(name => of(name).longest_task_ms)), 0],
  ['Download in MB, gzipped', of => of(TAU[0]).download_mb, 2.5],
  ['10 M: analysis of waits over time to open', of => of('TAU, 10 M, long jobs').waits_s / of('TAU, 10 M, long jobs').open_s, 1],
  ["SLOG of 10 M: time to its preview over a small file's", ratio('slog1, 10 M', 'slog1, small', 'preview_s'), 2],
  ["Chrome JSON, 1 M: time to open over Perfetto's", ratio('Chrome JSON, 1 M', 'Perfetto v52, 1 M', 'open_s'), 1 / 8],
  ["Chrome JSON, 1 M: added memory over Perfetto's", ratio('Chrome JSON, 1 M', 'Perfetto v52, 1 M', 'added_mib'), 1 / 3],
  ...[['Chrome JSON, 10 M', 'Chrome JSON, 1 M'], ['PyTorch, 2 GB', 'PyTorch, 0.2 GB']].flatMap(([large, small]) =>
    [[`${large}: time over a tenth of it`, ratio(large, small, 'open_s'), 15], [`${large}: memory over a tenth of it`, ratio(large, small, 'added_mib'), 15]]),
  ...['otf2', 'clog2'].map(format => [`${format}, 10 M: time over TAU`, ratio(`${format}, 10 M`, TAU[1], 'open_s'), 2]),
  ...['paraver', 'paje'].map(format => [`${format}, 10 M: time over TAU`, ratio(`${format}, 10 M`, TAU[1], 'open_s'), 3]),
  ...SCALED.flatMap(format => [['time', 'open_s'], ['memory', 'added_mib']].map(([what, figure]) =>
    [`${format}: ${what} of 2 M over 0.2 M`, ratio(`${format}, 2 M`, `${format}, 0.2 M`, figure), 15])),
];

const COLUMNS = {
  size_mb: 'Files, MB', open_s: 'Open, s', bare_s: 'Bare read, s', added_mib: 'Added MiB', navigate_ms: 'Zoom or pan, ms',
  worst_ms: 'Worst, ms', longest_task_ms: 'Long task, ms',
};
const JOBS = {waits_s: 'Waits, s', search_s: 'Search, s', call_tree_s: 'Call tree, s', matrix_s: 'Matrix, s', export_s: 'Chrome JSON, s', navigate_exporting_ms: 'Zoom or pan meanwhile, ms'};

const median = values => values.toSorted((one, other) => one - other)[values.length >> 1];
const spelled = value => (typeof value === 'string' ? value : Number.isFinite(value) ? String(Number(value.toPrecision(3))) : '');
const table = (heads, rows) => `${[heads, heads.map(() => '---'), ...rows].map(row => `| ${row.map(spelled).join(' | ')} |`).join('\n')}\n`;

const {values: {rounds, only}} = parseArgs({options: {rounds: {type: 'string', default: '3'}, only: {type: 'string', default: ''}}});
const cases = Object.entries(CASES).filter(([name]) => new RegExp(only).test(name)).map(([name, make]) => ({name, viewer: 'rankline', ...make(), results: []}));
for (let round = 0; round < Number(rounds); round++) {
  for (const {name, viewer, files, results, ...options} of cases) {
    const site = sites[viewer](), size_mb = files.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 1e6;
    // The bare read comes first, and so also brings the files into the system's cache.
    results.push({size_mb, bare_s: await measureBareRead(site, files), ...await measure(viewer, site, files, options)});
    console.error(name, JSON.stringify(results.at(-1), (_, value) => (typeof value === 'number' ? spelled(value) : value)));
  }
}

const medians = new Map(cases.map(({name, results}) => [name, Object.fromEntries(Object.keys(results[0]).map(key => [key, median(results.map(result => result[key]))]))]));
const figures = (columns, rows) => table(['Run', ...Object.values(columns)], rows.map(([name, result]) => [name, ...Object.keys(columns).map(key => result[key])]));
const verdicts = TARGETS.map(([what, work, most]) => [what, work(name => medians.get(name) ?? {}), most]).filter(([, found]) => Number.isFinite(found));
console.log(`${os.cpus()[0].model}, ${os.cpus().length} cores, ${Math.round(os.totalmem() / 2 ** 30)} GiB; medians of ${rounds}\n`);
console.log(figures(COLUMNS, [...medians].filter(([, result]) => !result.export_s)));
console.log(figures(JOBS, [...medians].filter(([, result]) => result.export_s)));
console.log(table(['Target', 'Measured', 'At most', ''], verdicts.map(([what, found, most]) => [what, found, most, found <= most ? 'met' : '**missed**'])));
