// A fresh Chromium with one viewer in it, and what that browser has used.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import {chromium} from '@playwright/test';
import {chromiumOptions} from '../browser/chromium.mjs';
import {serve} from '../browser/server.mjs';

// Perfetto probes other ports and hosts at start; this stops that in workers and web sockets too.
const POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'";

/** Serves the folder `root` and beside it the files `hosted`, calls `use` with a blank page, and closes all again. */
export async function withBrowser(root, use, hosted = []) {
  const served = new Set();
  const site = await serve({root, intercept(request, response) {
    const trace = hosted.find(file => request.url === `/${path.basename(file)}`);
    if (trace) return fs.createReadStream(trace).pipe(response);
    served.add(path.join(root, new URL(request.url, 'http://127.0.0.1').pathname.slice(1) || 'index.html'));
    response.setHeader('content-security-policy', POLICY);
    return false;
  }});
  const browser = await chromium.launch({...chromiumOptions, args: [...chromiumOptions.args, '--enable-unsafe-swiftshader']});
  try {
    const context = await browser.newContext({viewport: {width: 1600, height: 1000}, serviceWorkers: 'block'});
    await context.route(url => url.origin !== new URL(site.url).origin, route => route.abort());
    context.setDefaultTimeout(300_000);
    const cdp = await browser.newBrowserCDPSession();
    return await use({
      url: site.url,
      page: await context.newPage(),
      /** The largest renderer's peak resident set. Linux only. */
      async peakMiB() {
        const {processInfo} = await cdp.send('SystemInfo.getProcessInfo');
        const peak = ({id}) => /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, 'utf8'))[1] / 1024;
        return Math.max(...processInfo.filter(({type}) => type === 'renderer').map(peak));
      },
      /** Gzipped size of every file requested so far. */
      downloadBytes: () => [...served].filter(fs.existsSync).reduce((sum, file) => sum + zlib.gzipSync(fs.readFileSync(file), {level: 9}).length, 0),
    });
  } finally {
    await browser.close();
    site.close();
  }
}
