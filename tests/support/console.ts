// Drives the console in a browser, as a person would.
import { expect } from 'vitest';
import { PATIENCE_MILLIS, until } from './chance.mjs';

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** A tab in `context`. `done` fails for any script error, breach of the policy or outside request. */
export async function openTab(context, url) {
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MILLIS);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (line) => line.type() === 'error' && !/^Failed to load/.test(line.text()) && faults.push(line.text()),
  );
  page.on('request', (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  await page.goto(url);
  const button = (name, within = page) => within.getByRole('button', { name, exact: true }).first();
  const rows = page.locator('.list-bar ~ .rows > li');
  return {
    page,
    button,
    rows,
    click: (name, within = page) => button(name, within).click(),
    follow: (name) => page.getByRole('navigation').getByRole('link', { name }).click(),
    sees: (text) => page.getByText(text).first().waitFor(),
    lacks: async (text) => expect(await page.getByText(text).count()).toBe(0),
    hasRows: (count) => until(`${count} rows`, async () => (await rows.count()) === count),

    /** Clicks a button twice at one spot, the second time only once `meanwhile` has seen the page change. */
    async doubleClick(name, meanwhile, within = page) {
      await button(name, within).click();
      await meanwhile();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
    },

    /** Presses Tab until the control with this text has the focus and is ready, and then Enter. */
    async pressOn(name) {
      const focused = () => page.evaluate(() => document.activeElement.textContent);
      for (let presses = 0; (await focused()) !== name; presses++) {
        expect(presses, `Tab reaches "${name}"`).toBeLessThan(40);
        await page.keyboard.press('Tab');
      }
      await page.locator(':focus:not([aria-disabled="true"])').waitFor();
      await page.keyboard.press('Enter');
    },

    async done() {
      expect(faults).toEqual([]);
      await page.close();
    },
  };
}
