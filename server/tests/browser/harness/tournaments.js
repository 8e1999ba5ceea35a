// Helpers for testing the tournament screens.

import assert from "node:assert/strict";

import { seriousViolations } from "./axe.js";

export const NARROW = { viewport: { width: 320, height: 568 } };
/** Allows the 404 and 409 errors logged for refused requests and for games not yet archived. */
export const EXPECTED_4XX = { expectedErrors: /status of 40[49]/ };

export const link = (tab, name) => tab.page.getByRole("link", { name }).first();

export async function enter(tab, name) {
  await tab.field("Your name").fill(name);
  await tab.press("Enter");
}

/** Fills in fields by their `name`. A menu's option is chosen by its label. */
export async function fill({ page }, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = page.locator(`[name=${name}]`);
    const isMenu = await field.evaluate(({ localName }) => localName === "select");
    await (isMenu ? field.selectOption({ label: value }) : field.fill(value));
  }
}

const dialogCloses = ({ page }) => page.getByRole("dialog").waitFor({ state: "hidden" });

/** Presses a button in the organiser's menu. */
export async function fromMenu(tab, name) {
  await tab.press("More");
  await tab.answer(name);
}

export async function changeSettings(tab, values) {
  await fromMenu(tab, "Change settings");
  await fill(tab, values);
  await tab.answer("Save");
  await dialogCloses(tab);
}

export async function rename(tab, name, newName) {
  await tab.press(`Rename or remove ${name}`);
  await fill(tab, { entrant: newName });
  await tab.answer("Rename");
}

/** Sets a game's result as the organiser. Rounds and games count from 1. */
export async function correct(tab, { round, game, result, button = "Set result" }) {
  await tab.press("Correct a result");
  await fill(tab, { round: `Round ${round}` });
  await tab.page.locator("[name=game]").selectOption({ index: game });
  await tab.page.getByRole("radio", { name: result }).check();
  await tab.answer(button);
  await dialogCloses(tab);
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

/** Presses a button that downloads a file, and returns the file's name. */
export async function download(tab, button) {
  const [file] = await Promise.all([tab.page.waitForEvent("download"), tab.press(button)]);
  return file.suggestedFilename();
}

/** Asserts that axe finds nothing serious, and that the page does not scroll sideways. */
export async function assertAccessible({ page }) {
  assert.deepEqual(await seriousViolations(page), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}
