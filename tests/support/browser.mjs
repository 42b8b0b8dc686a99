import { chromium } from 'playwright-core';

/** Headless, and with none of the calls that Chromium makes of its own accord. */
export function launchBrowser(executablePath) {
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  return chromium.launch({ executablePath, args });
}
