// Helpers for testing the tournament screens.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { seriousViolations } from "./axe.js";

export const NARROW = { viewport: { width: 320, height: 568 } };
/** Allows the 404 and 409 errors logged for refused requests and for games not yet archived. */
export const EXPECTED_4XX = { expectedErrors: /status of 40[49]/ };

export const link = (tab, name) => tab.page.getByRole("link", { name }).first();

export async function enter(tab, name) {
  await tab.field("Your name").fill(name);
  await tab.press("Enter");
}

/** Returns the text of each row of the page's table, with the cells separated by `|`. */
export const rowsOf = (tab) =>
  tab.page
    .locator("tbody tr")
    .evaluateAll((rows) =>
      rows.map(({ cells }) =>
        [...cells].map((cell) => cell.innerText.trim().replace(/\s+/g, " ")).join("|"),
      ),
    );

/** Opens `url` in a new profile that is signed in as a guest made by `people()`. */
export function visitAs(visit, { credential, player }, url, options) {
  const localStorage = [{ name: "inarow:/:guest", value: JSON.stringify({ credential, player }) }];
  const origins = [{ origin: new URL(url).origin, localStorage }];
  return visit(url, { storageState: { cookies: [], origins }, ...options });
}

export async function download(tab, button) {
  const [file] = await Promise.all([tab.page.waitForEvent("download"), tab.press(button)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

/** Asserts that axe finds nothing serious, and that the page does not scroll sideways. */
export async function assertAccessible({ page }) {
  assert.deepEqual(await seriousViolations(page), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
