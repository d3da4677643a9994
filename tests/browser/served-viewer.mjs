// A viewer whose runs lie behind `rankline serve`, so that the same tests run against both hosts.
import fs from 'node:fs';
import path from 'node:path';
import {startServer} from './served.mjs';
import {Viewer, recorded} from './viewer.mjs';

export class ServedViewer extends Viewer {
  /** `folder` takes the files that a test has only in memory. */
  constructor(page, folder) {
    super(page);
    this.folder = folder;
  }

  /** Starts a server on the files, in place of any earlier one. Their names are those that a drop would give them. */
  async choose(what) {
    const files = (typeof what === 'string' ? recorded(what).files : [what].flat()).map(file => this.onDisk(file));
    // A test gives the same files again when a link has asked for them. A server's link opens them by itself.
    if (String(files) === this.files) return;
    this.files = String(files);
    const cwd = files.map(file => path.dirname(file)).reduce((one, other) => (other.length < one.length ? other : one));
    const earlier = this.server;
    this.server = await startServer(files.map(file => path.relative(cwd, file)), {cwd});
    await this.visit(this.server.address);
    await earlier?.close();
  }

  onDisk(file) {
    if (typeof file === 'string') return file;
    fs.mkdirSync(this.folder, {recursive: true});
    fs.writeFileSync(path.join(this.folder, file.name), file.buffer);
    return path.join(this.folder, file.name);
  }
}
