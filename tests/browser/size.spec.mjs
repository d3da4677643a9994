// What a first visit downloads, apart from the samples.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import {expect, test} from './fixtures.mjs';
import {DIST} from './server.mjs';

const LIMIT_BYTES = 2_500_000;

test('all code together takes at most 2.5 MB gzipped', () => {
  const code = fs.readdirSync(DIST, {recursive: true}).filter(name => /\.(wasm|js|css|html)$/.test(name));
  const programs = code.filter(name => name.endsWith('.wasm')).map(name => path.basename(name));
  expect(programs.sort()).toEqual(['rankline-web_bg.wasm', 'rankline-worker_bg.wasm']);

  const sizes = code.map(name => zlib.gzipSync(fs.readFileSync(path.join(DIST, name)), {level: 9}).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(LIMIT_BYTES);
});
