// The system's Chromium, able to reach this machine and nothing else.
import {execSync} from 'node:child_process';

export const chromiumOptions = {
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium || command -v chromium-browser').toString().trim(),
  args: [
    '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update',
    '--disable-sync', '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ],
};
