// Tests what a visit downloads, and what happens when a part of the page fails to load.

import assert from "node:assert/strict";

import { LANGUAGES } from "../../../protocol/js/board/language.js";
import { guestCredential } from "../../../protocol/js/inarow.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { PLAIN_HOST, browserTest } from "./harness/browser.js";

const MAX_BYTES = 150_000;
const MAX_REQUESTS = 60;
const FAILED_LOADS = {
  expectedErrors: /^WebSocket connection to .* failed|^Failed to load resource/,
};
const NOT_LOADED = "That did not load.";

const link = (tab, name) => tab.page.getByRole("link", { name });

/** Waits until the lobby's rows are on the home screen, and nothing more is being fetched. */
async function settle({ page }) {
  await page.locator(".game-list li").nth(1).waitFor();
  await page.waitForLoadState("networkidle");
}

/** Returns the types of the requests that a tab sends from now on, over WebSockets that it opens later. */
function recordRequests({ page }) {
  const types = [];
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => types.push(JSON.parse(payload).type)),
  );
  return types;
}

browserTest(
  "a first visit is within its budget in every language, and a second fetches no code",
  async (t, visit) => {
    const server = await Server.start(t);
    await server.player(guestCredential()).create({ public: true, name: "Ann" });
    const watched = server.player(guestCredential());
    await watched.create({ public: true, name: "Bo" });
    await watched.addBot("easy");

    await Promise.all(
      Object.keys(LANGUAGES).map(async (locale) => {
        const wire = await Wire.to(t, server);
        const url = wire.url.replace("127.0.0.1", PLAIN_HOST);
        const tab = await visit(url, { locale });
        await settle(tab);
        assert.equal(await tab.page.getAttribute("html", "lang"), locale);
        const { bytes, requests } = wire;
        t.diagnostic(`${locale}: ${requests.length} requests, ${bytes} bytes`);
        assert.ok(requests.includes("GET /v1/ws"));
        assert.ok(requests.length <= MAX_REQUESTS, requests.join("\n"));
        assert.ok(bytes <= MAX_BYTES, `${bytes} bytes in ${locale}`);

        Object.assign(wire, { bytes: 0, requests: [] });
        await settle(await tab.another(url));
        t.diagnostic(`${locale} again: ${wire.requests.length} requests, ${wire.bytes} bytes`);
        assert.deepEqual(
          wire.requests.filter((request) => request.includes("/at/")),
          [],
        );
        assert.ok(wire.bytes < MAX_BYTES / 10, `${wire.bytes} bytes in ${locale}`);
      }),
    );
  },
);

browserTest(
  "a press that is made offline starts no game, and works once the network is back",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(server.url, FAILED_LOADS);
    await tab.says("What shall we play?");
    await tab.page.context().setOffline(true);
    await tab.choose("Custom");
    await tab.shows(NOT_LOADED);
    await tab.choose("Renju", { "Your name": "Ann" });
    await tab.press("Play the computer");
    await tab.alerts(NOT_LOADED);

    await tab.page.context().setOffline(false);
    await tab.press("Play the computer");
    await tab.lists(1, "Ann");
    await tab.shows("Renju");
  },
);

browserTest(
  "a screen that is opened offline appears when the network is back",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(server.url, FAILED_LOADS);
    await tab.says("What shall we play?");
    await tab.page.context().setOffline(true);
    await tab.press(link(tab, "Leaderboards"));
    await tab.says("This screen did not load");
    await tab.page.context().setOffline(false);
    await tab.says("Leaderboard");
  },
);

for (const [button, file] of [
  ["Play the computer", "toolbar.js"],
  ["Quick match", "cards.css"],
]) {
  browserTest(
    `${button} takes no seat without the room's ${file}, and a reload keeps the form`,
    async (t, visit) => {
      const server = await Server.start(t);
      const tab = await visit(server.url, FAILED_LOADS);
      const sent = recordRequests(tab);
      // This is what an upgraded server answers to a tab of the release before.
      await tab.page.route(`**/room/${file}`, (route) => route.fulfill({ status: 404 }), {
        times: 1,
      });
      await tab.choose("Renju", { "Your name": "Ann" });
      await tab.press(button);
      await tab.alerts("The page had to reload.");
      assert.equal(await tab.field("Your name").inputValue(), "Ann");
      assert.ok(await tab.page.getByRole("radio", { name: /^Renju/ }).isChecked());
      const asksForSeat = () => sent.some((type) => type === "create" || type === "match");
      assert.ok(!asksForSeat());

      await tab.press(button);
      await until(asksForSeat);
    },
  );
}

browserTest(
  "a file that never loads reloads the page only once for each press",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(server.url, FAILED_LOADS);
    let reloads = 0;
    tab.page.on("domcontentloaded", () => reloads++);
    await tab.page.route("**/leaderboard.js", (route) => route.abort());
    await tab.press(link(tab, "Leaderboards"));
    await tab.says("This screen did not load");
    assert.equal(reloads, 1);

    await tab.page.unroute("**/leaderboard.js");
    await tab.press("Try again");
    await tab.says("Leaderboard");
  },
);

browserTest(
  "a game is not started for a player who has gone elsewhere while it loaded",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(server.url);
    const sent = recordRequests(tab);
    const held = [];
    await tab.page.route("**/start-game.js", (route) => held.push(route));
    await tab.press("Play the computer");
    await tab.press(link(tab, "Leaderboards"));
    await tab.says("Leaderboard");
    await held[0].continue();

    await tab.press(link(tab, "inarow"));
    await tab.press("Invite friends");
    await tab.field("Invite link").waitFor();
    assert.deepEqual(
      sent.filter((type) => type === "create" || type === "add_bot"),
      ["create"],
    );
  },
);

browserTest(
  "a load that fails after the player has moved on leaves their game alone",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(server.url, FAILED_LOADS);
    const held = [];
    await tab.page.route("**/leaderboard.js", (route) => held.push(route));
    await tab.press(link(tab, "Leaderboards"));
    await until(() => held.length);
    await tab.page.goBack();
    await tab.press("Invite friends");
    await tab.field("Invite link").waitFor();

    await tab.page.evaluate(() => (window.isSameDocument = true));
    const probed = tab.page.waitForEvent("requestfinished", (request) =>
      request.url().includes("/v1/"),
    );
    await held[0].abort();
    await probed;
    await tab.page.goBack();
    await tab.says("What shall we play?");
    assert.ok(await tab.page.evaluate(() => window.isSameDocument));
  },
);

browserTest("a reload keeps the room code that was typed", async (t, visit) => {
  const server = await Server.start(t);
  const tab = await visit(server.url, FAILED_LOADS);
  await tab.page.route("**/actions.js", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await tab.page.locator("#code").fill("7KQ2M-9XD4T");
  await tab.press("Go");
  await tab.alerts("The page had to reload.");
  assert.equal(await tab.page.locator("#code").inputValue(), "7KQ2M-9XD4T");
});
