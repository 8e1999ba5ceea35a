// Tests that a guest's profile outlasts the browser's storage, through the cookie.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PLAIN_HOST, browserTest } from "./harness/browser.js";
import { serveUnder } from "./harness/sites.js";

browserTest(
  "a profile outlasts the browser's storage, on plain http under a prefix",
  async (t, visit) => {
    const server = await Server.start(t);
    const home = (await serveUnder(t, "/club/games", server)).replace("127.0.0.1", PLAIN_HOST);
    const tab = await visit(home, { expectedErrors: /net::|status of 40[14]/ });
    const { page } = tab;
    const cookies = () => page.context().cookies();
    const inCookie = async () => (await cookies()).map(({ value }) => value);
    const guest = () =>
      page.evaluate(() => JSON.parse(localStorage["inarow:/club/games/:guest"]).credential);
    async function returnWithEmptyStorage() {
      await page.goto(`${home}healthz`);
      await page.evaluate(() =>
        [localStorage, sessionStorage].forEach((storage) => storage.clear()),
      );
      await page.goto(home);
      await tab.field("Your name").waitFor();
    }
    async function playAs(name) {
      const opponent = server.client();
      await opponent.create({ name: "Ann" });
      await page.goto(`${home}?room=${opponent.room}`);
      await tab.join(name);
      return opponent.room;
    }

    await tab.field("Your name").waitFor();
    assert.deepEqual(await cookies(), []);
    const room = await playAs("Bo");
    const bo = await guest();
    const { value, path, httpOnly, sameSite } = await until(async () => (await cookies())[0]);
    assert.deepEqual([value, path, httpOnly, sameSite], [bo, "/club/games/", true, "Strict"]);

    await returnWithEmptyStorage();
    assert.equal(await tab.field("Your name").inputValue(), "Bo");
    await tab.shows("Ann");
    await page.goto(`${home}?room=${room}`);
    await tab.lists(2, "you");

    // A guest who is made while the cookie cannot be read does not overwrite it, even by playing.
    await page.route("**/guest", (route) => route.abort());
    await returnWithEmptyStorage();
    await playAs("Cy");
    const cy = await guest();
    await page.unroute("**/guest");
    await page.goto(home);
    await tab.shows("This browser had that profile earlier");
    await tab.shows("replaces this browser’s profile, “Cy”");
    assert.deepEqual(await inCookie(), [bo]);
    await tab.button("Go back to “Bo”").waitFor();
    await tab.press("Earlier profile’s link");
    assert.equal(await tab.field("Recovery link").inputValue(), `${home}#guest=${bo}`);
    await tab.answer("Close");
    await tab.press("Keep only “Cy”");
    await untilEqual(inCookie, [cy]);

    await page.goto(`${home}#guest=${bo}`);
    await tab.press("Use this profile");
    await untilEqual(inCookie, [bo]);

    await page.goto(`${home}?profile`);
    await tab.press("Erase my profile");
    await tab.answer("Erase for good");
    await untilEqual(inCookie, []);
  },
);
