// Measures every case in turn, several times over, and prints the medians and their ratios as Markdown.
//
// usage: ./dev bench [--rounds 3] [--only PATTERN]
import fs from 'node:fs';
import os from 'node:os';
import {parseArgs} from 'node:util';
import {navigateAllRanks, timeAnalyses, timeJobs} from './jobs.mjs';
import {measure, measureBareRead, measureColdLink} from './measure.mjs';
import {measureCommandLine} from './native.mjs';
import {packed, simulated, sites, timeCommandLine, written} from './runs.mjs';

const M = 1_000_000, FRAME_MS = 1000 / 60;
const SCALED = ['tau', 'slog1', 'lam', 'sddf', 'sddf-ascii', 'slog2', 'clog', 'alog', 'paraver', 'paje'];

/**
 * Each case's run, and its viewer if that is not Rankline. `floor` measures what opening is held against, and is a bare
 * read unless said. A case with a `link` is opened by that.
 */
const CASES = {
  'Perfetto v52, 1 M': () => ({viewer: 'perfetto', ...simulated('json', M)}),
  'speedscope 1.25, 1 M': () => ({viewer: 'speedscope', ...simulated('speedscope', M)}),
  'TAU, 1 M': () => simulated('merged', M),
  'TAU, 1 M in 128 files': () => simulated('tau', M),
  'TAU, 10 M': () => simulated('merged', 10 * M),
  'TAU, 100 M': () => simulated('merged', 100 * M),
  'TAU, 10 M on 4,096 ranks': () => simulated('merged', 10 * M, '--ranks', 4096),
  'TAU, 10 M on 4,096 ranks, all shown': () => ({...simulated('merged', 10 * M, '--ranks', 4096), jobs: navigateAllRanks}),
  'TAU, 16,000 ranks in one .tgz': () => ({...packed(M, 16_000), floor: (_, files) => ({command_line_s: timeCommandLine(files)})}),
  'TAU, 16,000 ranks in 32,000 files': () => ({...simulated('tau', M, '--ranks', 16_000), floor: () => ({})}),
  'TAU, 10 M with 5,000 names': () => simulated('merged', 10 * M, '--kernels', 5000),
  'TAU, 10 M, analyses': () => ({...simulated('merged', 10 * M), jobs: timeAnalyses}),
  'TAU, 10 M, long jobs': () => ({...simulated('merged', 10 * M), jobs: timeJobs}),
  'Link to a sample': () => ({link: 'url=samples%2Ftau-ring.tar.gz', files: []}),
  'Link to TAU, 1 M': () => ({link: 'url=tau.trc', ...simulated('merged', M)}),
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
const PERFETTO = 'Perfetto v52, 1 M', ONE = 'TAU, 1 M', TEN = 'TAU, 10 M', ANALYSES = 'TAU, 10 M, analyses';
const MANY_RANKS = ['TAU, 10 M on 4,096 ranks', 'TAU, 10 M on 4,096 ranks, all shown'], PACKED = 'TAU, 16,000 ranks in one .tgz';
const bytesAnInterval = name => of => of(name).added_mib * 2 ** 20 / (10 * M);

/** What is compared, and how it is worked out. `of` gives a case's medians, and `all` has those of every case. */
const RATIOS = [
  ['1 M: times as fast as Perfetto', ratio(PERFETTO, ONE, 'open_s')],
  ['1 M: times as fast as speedscope', ratio('speedscope 1.25, 1 M', ONE, 'open_s')],
  ["10 M: times as fast as Perfetto's rate at 1 M", of => 10 * ratio(PERFETTO, TEN, 'open_s')(of)],
  ['Chrome JSON, 1 M: times as fast as Perfetto', ratio(PERFETTO, 'Chrome JSON, 1 M', 'open_s')],
  ["Chrome JSON, 1 M: added memory over Perfetto's", ratio('Chrome JSON, 1 M', PERFETTO, 'added_mib')],
  ['10 M: time to open over a bare read', of => of(TEN).open_s / of(TEN).bare_s],
  ['10 M: added bytes an interval', bytesAnInterval(TEN)],
  ['10 M: added bytes an interval, after all analyses', bytesAnInterval(ANALYSES)],
  ['10 M: time to the verdict over time to open', of => of(ANALYSES).verdict_s / of(ANALYSES).open_s],
  ...[...MANY_RANKS, 'TAU, 100 M'].map(name => [`${name}: median zoom or pan over 10 M on 64`, ratio(name, TEN, 'navigate_ms')]),
  ['Worst zoom or pan of any case, in frames', (_, all) => Math.max(...all.map(({worst_ms}) => worst_ms).filter(Boolean)) / FRAME_MS],
  ['16,000 ranks in one .tgz: time to open over the command line', of => of(PACKED).open_s / of(PACKED).command_line_s],
  ['1 M: time to open 128 files over one', ratio('TAU, 1 M in 128 files', ONE, 'open_s')],
  ["SLOG of 10 M: time to its preview over a small file's", ratio('slog1, 10 M', 'slog1, small', 'preview_s')],
  ...[MANY_RANKS[0], 'TAU, 10 M with 5,000 names', ...['otf2', 'clog2', 'paraver', 'paje'].map(format => `${format}, 10 M`)]
    .map(name => [`${name}: time to open over ${TEN}`, ratio(name, TEN, 'open_s')]),
  ...SCALED.slice(1).map(format => [`${format}, 2 M: time to open over tau, 2 M`, ratio(`${format}, 2 M`, 'tau, 2 M', 'open_s')]),
  ...[['TAU, 100 M', TEN], ['Chrome JSON, 10 M', 'Chrome JSON, 1 M'], ['PyTorch, 2 GB', 'PyTorch, 0.2 GB'], ...SCALED.map(format => [`${format}, 2 M`, `${format}, 0.2 M`])]
    .flatMap(([large, small]) => [['time', 'open_s'], ['memory', 'added_mib']].map(([what, figure]) => [`${large}: ${what} over a tenth of it`, ratio(large, small, figure)])),
];

/** The columns of each table. It lists the cases that have its first figure. */
const TABLES = [
  {
    size_mb: 'Files, MB', open_s: 'Open, s', bare_s: 'Bare read, s', added_mib: 'Added MiB', navigate_ms: 'Zoom or pan, ms',
    worst_ms: 'Worst, ms', longest_task_ms: 'Long task, ms',
  },
  {command_line_s: 'Command line, s', open_s: 'Open, s'},
  {replay_s: 'Replay, s', verdict_s: 'From choosing the files to the verdict, s', steps_s: 'Steps, s', path_s: 'Critical path, s', added_mib: 'Added MiB'},
  {search_s: 'Search, s', call_tree_s: 'Call tree, s', matrix_s: 'Matrix, s', export_s: 'Chrome JSON, s', navigate_exporting_ms: 'Zoom or pan meanwhile, ms'},
  {cold_link_s: 'From a cold link to the first picture, s', download_mb: 'Download, MB'},
];

const median = values => values.toSorted((one, other) => one - other)[values.length >> 1];
const spelled = value => (typeof value === 'string' ? value : Number.isFinite(value) ? String(Number(value.toPrecision(3))) : '');
const table = (heads, rows) => `${[heads, heads.map(() => '---'), ...rows].map(row => `| ${row.map(spelled).join(' | ')} |`).join('\n')}\n`;

const {values: {rounds, only}} = parseArgs({options: {rounds: {type: 'string', default: '3'}, only: {type: 'string', default: ''}}});
const cases = Object.entries(CASES).filter(([name]) => new RegExp(only).test(name)).map(([name, make]) => ({name, viewer: 'rankline', ...make(), results: []}));
const bareRead = async (site, files) => ({bare_s: await measureBareRead(site, files)});

async function measureCase({viewer, files, link, floor = bareRead, truth, jobs}) {
  const site = sites[viewer]();
  if (link) return measureColdLink(site, link, files);
  const size_mb = files.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 1e6;
  // The floor comes first, and so also brings the files into the system's cache.
  return {size_mb, ...await floor(site, files), ...await measure(viewer, site, files, {truth, jobs})};
}

for (let round = 0; round < Number(rounds); round++) {
  for (const one of cases) {
    one.results.push(await measureCase(one));
    console.error(one.name, JSON.stringify(one.results.at(-1), (_, value) => (typeof value === 'number' ? spelled(value) : value)));
  }
}

const medians = new Map(cases.map(({name, results}) => [name, Object.fromEntries(Object.keys(results[0]).map(key => [key, median(results.map(result => result[key]))]))]));
console.log(`${os.cpus()[0].model}, ${os.cpus().length} cores, ${Math.round(os.totalmem() / 2 ** 30)} GiB; medians of ${rounds}\n`);
for (const columns of TABLES) {
  const keys = Object.keys(columns), rows = [...medians].filter(([, result]) => keys[0] in result);
  if (rows.length) console.log(table(['Run', ...Object.values(columns)], rows.map(([name, result]) => [name, ...keys.map(key => result[key])])));
}
const ratios = RATIOS.map(([what, work]) => [what, work(name => medians.get(name) ?? {}, [...medians.values()])]);
console.log(table(['Ratio', 'Measured'], ratios.filter(([, found]) => Number.isFinite(found))));
if (new RegExp(only).test('Command line')) console.log(measureCommandLine(Number(rounds)));
