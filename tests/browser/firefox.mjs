// The system's Firefox. Playwright cannot drive it, so Puppeteer does.
import {execSync} from 'node:child_process';
import puppeteer from 'puppeteer-core';

/** Gives one tab, with the same few operations as `startWebKit`. */
export async function startFirefox() {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? execSync('command -v firefox-esr || command -v firefox').toString().trim(),
    defaultViewport: {width: 1400, height: 900},
    // No name is looked up, so Firefox reaches nothing but the test's server.
    extraPrefsFirefox: {'network.dns.disabled': true},
  });
  const page = await browser.newPage();
  return {
    goto: url => page.goto(url),
    evaluate: (script, ...values) => page.evaluate(script, ...values),
    click: selector => page.click(selector),
    async type(selector, keys) {
      await page.focus(selector);
      await page.keyboard.type(keys);
    },
    upload: async (selector, files) => (await page.$(selector)).uploadFile(...files),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}
