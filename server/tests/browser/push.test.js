// Notifications, from the page's offer, through the server and the service worker, back to the game.

import assert from "node:assert/strict";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { PushService } from "../../../scripts/js/harness/push-service.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";
import { PushBrowser } from "./harness/push.js";
import { serveUnder } from "./harness/sites.js";

const SLOW = { clock: { turn_ms: 86_400_000 } };

const setHidden = ({ page }, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

browserTest("a slow game calls its player back, under a path prefix", async (t, visit) => {
  const service = await PushService.start(t);
  const server = await Server.start(t, { ...KEYS, "push-origins": service.url });
  const { push_key } = await (await fetch(`${server.url}/v1/info`)).json();
  const [first, second] = [0, 1].map(() => service.subscribe(push_key));
  const [site, ann] = [await serveUnder(t, "/games", server), server.client()];
  await ann.create({ rules: { ...SLOW, size: 9, win_length: 5 }, name: "Ann" });
  const { room } = ann;
  // The site's user has no profile yet.
  const bo = await visit("about:blank", { ...PHONE, expectedErrors: /status of 404/ });
  const requests = [];
  bo.page.on("request", (it) => it.url().endsWith("/push") && requests.push(it.method()));
  const browser = await PushBrowser.open(bo, `${site}?room=${room}`, [first, second]);
  assert.equal(browser.registration.scopeURL, site);
  const { errors, manifest } = await browser.devTools.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl, manifest.scope], [[], site, site]);
  for (const { url } of manifest.icons)
    assert.equal((await fetch(url)).headers.get("content-type"), "image/png");

  // The offer comes once Bo has to wait, and only its button asks for permission.
  await bo.join("Bo");
  await bo.shows("Get notified when it’s your turn?");
  assert.equal(await bo.page.evaluate(() => Notification.permission), "default");
  await bo.press("Notify me");
  await bo.alerts("Notifications are on");

  // A hidden tab shows the notification itself, and clears it when it is seen.
  await setHidden(bo, true);
  await ann.move({ row: 0, col: 0 });
  const own = await browser.nextNotification();
  assert.deepEqual([own.title, own.tag], ["It’s your turn", room]);
  await setHidden(bo, false);
  await untilEqual(() => bo.page.evaluate(() => globalThis.closedTag), room);
  await bo.board.focus();
  await bo.page.keyboard.press("ArrowDown");
  await bo.page.keyboard.press("Enter");
  await until(() => ann.state.moves.length === 2);

  // A frozen tab leaves the room, so the server calls. A press opens the game from another screen.
  await bo.page.evaluate(() => document.dispatchEvent(new Event("freeze")));
  await until(() => !ann.state.seats[1].online);
  await ann.move({ row: 8, col: 8 });
  const { message } = await first.next();
  await bo.page.goto(`${site}?profile`);
  await until(() => bo.field("Notify me").isChecked());
  await browser.deliver(JSON.stringify(message));
  const pushed = await browser.nextNotification();
  assert.deepEqual([pushed.title, pushed.tag], ["It’s your turn", room]);
  await browser.press(pushed);
  await bo.says("Your turn");
  await browser.deliver("not JSON");
  assert.equal((await browser.nextNotification()).title, "A game is waiting for you");

  // The server hears again only when the subscription or the player changes, and when it is turned off.
  assert.deepEqual(requests, ["PUT"]);
  await bo.page.evaluate(() => delete localStorage.subscription);
  await bo.page.goto(`${site}?profile`);
  await untilEqual(() => requests, ["PUT", "DELETE", "PUT"]);
  const moved = bo.page.waitForResponse(`${site}v1/players/u17/push`);
  await bo.page.goto(`${site}?leaderboard#jwt=${jwt({ sub: "u17" })}`);
  assert.equal((await moved).status(), 204);
  await until(() => bo.page.evaluate(() => JSON.stringify(localStorage).includes("u17")));
  await bo.page.goto(`${site}?profile`);
  await bo.press(bo.field("Notify me"));
  await untilEqual(() => requests.slice(3), ["PUT", "DELETE"]);
  assert.equal(await bo.page.evaluate(() => localStorage.subscription), undefined);

  // If the tab cannot be focused, the game opens in a new window, and only there.
  await browser.worker.evaluate(() => {
    globalThis.WindowClient.prototype.focus = () => Promise.reject(new Error("refused"));
    globalThis.WindowClient.prototype.postMessage = (message) => (globalThis.posted = message);
  });
  await browser.press(pushed);
  const opened = () => browser.worker.evaluate(() => globalThis.opened);
  await untilEqual(opened, `./?room=${room}`);
  assert.equal(await browser.worker.evaluate(() => globalThis.posted), undefined);

  await browser.worker.evaluate(() => delete globalThis.opened);
  await bo.page.goto("about:blank");
  await browser.press(pushed);
  await untilEqual(opened, `./?room=${room}`);
});

browserTest("an iPhone's tab is told to install the page, until Not now", async (t, visit) => {
  const server = await Server.start(t);
  const [ann] = await people(server, ["Ann"]);
  const { id } = await ann.api.createTournament(FRIDAY);
  const bo = await visit("about:blank", PHONE);
  await bo.page.addInitScript(() => {
    delete globalThis.PushManager;
    delete globalThis.Notification;
    navigator.standalone = false;
  });
  await bo.page.goto(`${server.url}/?tournament=${id}`);
  await bo.field("Your name").fill("Bo");
  await bo.page.keyboard.press("Enter");
  await bo.shows("Add to Home Screen");
  await bo.press("Not now");
  await bo.page.reload();
  await bo.button("Withdraw").waitFor();
  assert.equal(await bo.button("Not now").count(), 0);
});
