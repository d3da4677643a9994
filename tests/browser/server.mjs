// A static file server on loopback that sends no special headers.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

export const DIST = process.env.RANKLINE_DIST ?? fileURLToPath(new URL('../../dist', import.meta.url));
const TYPES = {'.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm', '.svg': 'image/svg+xml'};

/** Serves `root` under the path `base`. `intercept` sees each request first, and returns true if it has answered. */
export async function serve({root = DIST, base = '/', intercept = () => false} = {}) {
  const server = http.createServer((request, response) => {
    if (intercept(request, response)) return;
    const name = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname);
    const file = path.join(root, path.normalize(`/${name.slice(base.length) || 'index.html'}`));
    const stat = name.startsWith(base) && fs.statSync(file, {throwIfNoEntry: false});
    if (!stat || !stat.isFile()) {
      response.writeHead(404).end();
      return;
    }
    response.writeHead(200, {'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream', 'content-length': stat.size});
    fs.createReadStream(file).pipe(response);
  });
  await new Promise(listening => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
