// Launches one Chromium for each test file, with a fresh browser profile for each simulated user.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { load } from "../../../../scripts/js/harness/packages.js";
import { TIMEOUT_MS } from "../../../../scripts/js/harness/waiting.js";
import { Tab } from "./tab.js";

const { chromium } = await load("playwright-core");

/** Options for `visit` that allow the errors that the browser logs while the server is down. */
export const OUTAGE = {
  expectedErrors: /^WebSocket connection to .* failed|^Failed to load resource: net::/,
};
export const PHONE = { viewport: { width: 375, height: 553 }, hasTouch: true, isMobile: true };

/** A host name for 127.0.0.1 that, unlike `localhost`, is not a secure context. */
export const PLAIN_HOST = "site.example";

assert.ok(process.env.CHROMIUM, "run these tests with scripts/js/run browser, or set CHROMIUM");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-gpu",
    "--no-proxy-server",
    `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
  ],
});
after(() => browser.close());

/**
 * Defines a test whose `body` also receives `visit(url, options)`. `visit` opens a tab in a new
 * profile, with any of Playwright's context options. The test fails if a page logs an error that
 * does not match `options.expectedErrors`.
 */
export function browserTest(name, body) {
  test(name, async (t) => {
    const errors = [];
    const visit = async (url, { expectedErrors, ...options } = {}) => {
      const context = await browser.newContext({ locale: "en-US", ...options });
      context.setDefaultTimeout(TIMEOUT_MS);
      const note = (text) => expectedErrors?.test(text) || errors.push(text);
      context.on("console", (message) => message.type() === "error" && note(message.text()));
      context.on("weberror", (failure) => note(failure.error().stack));
      return Tab.open(context, url);
    };
    try {
      await body(t, visit);
    } finally {
      await Promise.all(browser.contexts().map((context) => context.close()));
      for (const error of errors) t.diagnostic(error);
    }
    assert.deepEqual(errors, []);
  });
}
