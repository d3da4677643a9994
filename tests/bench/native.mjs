// Times `rankline summary` against OTF2's own reader, on two threads against one, and format against format.
//
// usage: node native.mjs [ROUNDS]
import {execFileSync} from 'node:child_process';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {project, written} from './runs.mjs';

const M = 1_000_000;
const RANKLINE = process.env.RANKLINE_PROGRAM ?? project('target/release/rankline');
const OLD_FORMATS = ['lam', 'alog', 'sddf', 'sddf-ascii'];

const summary = (threads, {files}) => [RANKLINE, 'summary', '--threads', String(threads), ...files];
const print = ({files}) => ['otf2-print', '--silent', files.find(file => path.extname(file) === '.otf2')];
const onOneAndTwo = (name, run) => ({[`${name}, 1 thread`]: summary(1, run), [`${name}, 2 threads`]: summary(2, run)});

/** Each case's command. The writers give every format the same calls. */
const commands = () => ({
  'otf2-print --silent, 10 M': print(written('otf2', 10 * M)),
  ...onOneAndTwo('otf2, 10 M', written('otf2', 10 * M)),
  ...onOneAndTwo('tau, 10 M', written('tau', 10 * M)),
  ...onOneAndTwo('pytorch, 1 M', written('pytorch', M)),
  ...Object.fromEntries(['tau', ...OLD_FORMATS].map(format => [`${format}, 2 M, 1 thread`, summary(1, written(format, 2 * M))])),
});

/** Each ratio is the time of one case over that of another. */
const RATIOS = [
  ['OTF2: speed on 2 threads over otf2-print', 'otf2-print --silent, 10 M', 'otf2, 10 M, 2 threads'],
  ['OTF2: speed on 1 thread over otf2-print', 'otf2-print --silent, 10 M', 'otf2, 10 M, 1 thread'],
  ...['otf2, 10 M', 'tau, 10 M', 'pytorch, 1 M'].map(name => [`${name}: speed on 2 threads over 1`, `${name}, 1 thread`, `${name}, 2 threads`]),
  ...OLD_FORMATS.map(format => [`${format}: time an interval over TAU's`, `${format}, 2 M, 1 thread`, 'tau, 2 M, 1 thread']),
];

function seconds([program, ...words]) {
  const start = performance.now();
  execFileSync(program, words, {stdio: ['ignore', 'ignore', 'pipe']});
  return (performance.now() - start) / 1000;
}

/** Runs all cases in turn, several times over, and gives their medians and ratios as Markdown. */
export function measureCommandLine(rounds) {
  const cases = Object.entries(commands()).map(([name, command]) => ({name, command, times: []}));
  // One more round at the start brings the files into the system's cache.
  for (let round = 0; round <= rounds; round++) for (const {command, times} of cases) times.push(seconds(command));
  const medians = new Map(cases.map(({name, times}) => [name, times.slice(1).toSorted((one, other) => one - other)[rounds >> 1]]));
  const table = (heads, rows) => [`| ${heads} |`, '| --- | --- |', ...rows.map(([name, value]) => `| ${name} | ${value.toPrecision(3)} |`), ''];
  const ratios = RATIOS.map(([what, over, under]) => [what, medians.get(over) / medians.get(under)]);
  return [...table('Command line | Seconds', [...medians]), ...table('Ratio | Measured', ratios)].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(measureCommandLine(Number(process.argv[2] ?? 5)));
