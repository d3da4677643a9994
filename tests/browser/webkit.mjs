// Safari's engine, as WebKitGTK has it. It speaks WebDriver, and needs a display, which Xvfb gives.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import net from 'node:net';
import {expect} from '@playwright/test';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const {port} = server.address();
  await once(server.close(), 'close');
  return port;
}

async function command(method, url, parameters) {
  const response = await fetch(url, {method, body: JSON.stringify(parameters)});
  const {value} = await response.json();
  if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
  return value;
}

/** Gives one tab, with the same few operations as `startFirefox`. */
export async function startWebKit() {
  const port = await freePort(), driver = `http://127.0.0.1:${port}`;
  const group = spawn('xvfb-run', ['--auto-servernum', '--server-args=-screen 0 1400x1000x24', 'WebKitWebDriver', `--port=${port}`],
    {detached: true, stdio: 'ignore', env: {...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1'}});
  const stop = () => process.kill(-group.pid);
  process.once('exit', stop);
  await expect(() => command('GET', `${driver}/status`)).toPass({timeout: 30_000});
  const session = `${driver}/session/${(await command('POST', `${driver}/session`, {capabilities: {}})).sessionId}`;
  const post = (path, parameters = {}) => command('POST', `${session}/${path}`, parameters);
  const element = async selector => `element/${Object.values(await post('element', {using: 'css selector', value: selector}))[0]}`;
  const type = async (selector, text) => post(`${await element(selector)}/value`, {text});
  await post('window/rect', {x: 0, y: 0, width: 1400, height: 1000});
  return {
    goto: url => post('url', {url}),
    evaluate: (script, ...values) => post('execute/sync', {script: `return (${script})(...arguments)`, args: values}),
    click: async selector => post(`${await element(selector)}/click`),
    type,
    upload: (selector, files) => type(selector, files.join('\n')),
    screenshot: async () => Buffer.from(await command('GET', `${session}/screenshot`), 'base64'),
    async close() {
      await command('DELETE', session);
      process.off('exit', stop);
      stop();
    },
  };
}
