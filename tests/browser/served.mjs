// `rankline serve` on loopback, and a tunnel to it that can be slowed, cut and made to hang.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import readline from 'node:readline';
import {fileURLToPath} from 'node:url';
import {DIST} from './server.mjs';

export const PROGRAM = process.env.RANKLINE_PROGRAM ?? fileURLToPath(new URL('../../target/debug/rankline', import.meta.url));

/** Runs `rankline serve` with these words in the folder `cwd`. With `site: null` it must have the site inside. */
export async function startServer(words, {cwd, program = PROGRAM, site = DIST} = {}) {
  const server = spawn(program, ['serve', ...site ? ['--site', site] : [], ...words], {cwd, stdio: ['ignore', 'pipe', 'inherit']});
  const ended = once(server, 'exit');
  const {value: address} = await readline.createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!address) throw new Error('rankline serve did not start');
  const {port, hash} = new URL(address);
  return {
    address, port, secret: hash.split('=')[1],
    /** The ids of its engine processes. Linux only. */
    engines: () => fs.readdirSync('/proc').filter(id => /^\d+$/.test(id) && parentOf(id) === server.pid).map(Number),
    pid: server.pid,
    async close() {
      server.kill('SIGINT');
      await ended;
    },
  };
}

function parentOf(id) {
  try {
    return Number(fs.readFileSync(`/proc/${id}/stat`, 'utf8').split(') ').at(-1).split(' ')[1]);
  } catch {
    return null;
  }
}

/** Forwards a port of its own to a server's, as `ssh -L` does. Each direction has the whole rate. */
export async function startTunnel(server, {roundTripMs = 0, bitsASecond = Infinity} = {}) {
  const sockets = new Set(), freeAt = {up: 0, down: 0}, bytes = {up: 0, down: 0};
  let isUp = true;
  const forward = (from, to, direction) => {
    let delivered = Promise.resolve();
    const later = (size, deliver) => {
      freeAt[direction] = Math.max(freeAt[direction], performance.now()) + size * 8000 / bitsASecond;
      const due = freeAt[direction] + roundTripMs / 2;
      delivered = delivered.then(() => due > performance.now() && new Promise(go => setTimeout(go, Math.ceil(due - performance.now())))).then(deliver);
    };
    sockets.add(from.setNoDelay());
    from.on('data', data => {
      bytes[direction] += data.length;
      later(data.length, () => from.hangs || to.write(data));
    });
    from.on('close', () => later(0, () => from.hangs || to.end())).on('error', () => {});
  };
  const listener = net.createServer(near => {
    if (!isUp) return near.destroy();
    const far = net.connect(server.port, '127.0.0.1');
    forward(near, far, 'up');
    forward(far, near, 'down');
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    isUp = false;
    sockets.forEach(socket => socket.destroy());
  };
  return {
    address: server.address.replace(`:${server.port}/`, `:${listener.address().port}/`),
    bytes, cut,
    mend: () => void (isUp = true),
    /** The present connections carry nothing more, and neither end is told. */
    hang: () => sockets.forEach(socket => void (socket.hangs = true)),
    close() {
      cut();
      listener.close();
    },
  };
}
