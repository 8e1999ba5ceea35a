// The room in slow games and challenges, its colours and rules, and whose chat it shows.

import assert from "node:assert/strict";

import { Api, guestCredential } from "../../../protocol/js/inarow.js";
import { BOARD, cellsOf, place } from "../../../scripts/js/harness/positions.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PHONE, browserTest } from "./harness/browser.js";

const DAY = 86_400_000;
const SLOW = { clock: { turn_ms: 3 * DAY } };

/** Runs in the page before its scripts. Counts the wake locks that are held in `globalThis.wakeLocks`. */
function countWakeLocks() {
  globalThis.wakeLocks = 0;
  navigator.wakeLock.request = async () => {
    globalThis.wakeLocks++;
    return { release: async () => globalThis.wakeLocks-- };
  };
}

/** Has `ann` open a room, and the tab take its other seat as Bo. */
async function sitWith(ann, tab, server, rules) {
  await ann.create({ rules, name: "Ann" });
  await tab.page.goto(`${server.url}/?room=${ann.room}`);
  await tab.join("Bo");
  await ann.ping();
}

browserTest(
  "only a game with a running clock keeps the screen on, and hurries an absent player",
  async (t, visit) => {
    const server = await Server.start(t, { "away-grace": "0s" });
    const bo = await visit("about:blank", PHONE);
    await bo.page.addInitScript(countWakeLocks);
    const wakeLocks = () => bo.page.evaluate(() => globalThis.wakeLocks);
    const [timed, slow, untimed] = [server.client(), server.client(), server.client()];

    await sitWith(timed, bo, server, { clock: { turn_ms: 600_000 } });
    await bo.lists(1, /(9:\d\d|10:00)/);
    await untilEqual(wakeLocks, 1);
    await timed.resign();
    await untilEqual(wakeLocks, 0);

    await sitWith(slow, bo, server, SLOW);
    await bo.lists(1, "3 days");
    await slow.move({ row: 0, col: 0 });
    slow.close();
    await bo.lists(1, "offline");
    await bo.lists(2, "3 days");
    assert.equal(await bo.page.locator(".offline, .prompt:not(.suggestion)").count(), 0);
    assert.equal(await wakeLocks(), 0);
    await bo.press("Later");
    await bo.alerts("Your game is kept.");
    assert.equal((await server.snapshot(slow.room)).state.status.state, "playing");

    await sitWith(untimed, bo, server, { away_grace_ms: 7 * DAY });
    untimed.close();
    await bo.shows("Ann is offline, and has 7 days to come back.");
  },
);

browserTest(
  "a challenge is accepted or declined in its room, and a blocked player's chat is hidden",
  async (t, visit) => {
    const server = await Server.start(t);
    const credential = guestCredential();
    const ann = server.player(credential);
    const bo = await visit("about:blank", PHONE);
    await sitWith(ann, bo, server, {});
    const invite = [ann.state.seats[1].player];
    await ann.chat("an old line");
    await bo.button("Chat, 1 unread").waitFor();
    await bo.press(bo.players.getByRole("button", { name: "Ann" }));
    await bo.answer("Block");
    await bo.button("Unblock").waitFor();
    await bo.answer("Close");
    await ann.chat("a new line");
    await ann.resign();
    await bo.says("You win");
    await bo.press("Chat");
    await bo.button("Send").waitFor();
    assert.equal(await bo.page.getByRole("log").innerText(), "");
    await bo.press(bo.players.getByRole("button", { name: "Ann" }));
    await bo.answer("Unblock");
    await bo.shows("an old line");

    await ann.leave();
    await ann.create({ rules: SLOW, name: "Ann", invite });
    await bo.page.goto(`${server.url}/?room=${ann.room}`);
    await bo.shows("Ann challenges you");
    const sender = await visit(`${server.url}/?room=${ann.room}#token=${ann.token}`, PHONE);
    await sender.says("Waiting for Bo to accept");
    await sender.shows("You can close this page.");
    await sender.lists(2, "invited");
    await bo.press("Decline");
    await sender.shows("Bo declined the challenge");
    await sender.says("Challenge closed");
    await sender.press("Invite someone else");
    await sender.field("Invite link").waitFor();

    const again = server.player(credential);
    await again.create({ rules: SLOW, name: "Ann", invite });
    await bo.page.goto(`${server.url}/?room=${again.room}`);
    await bo.press("Accept");
    await bo.says("Ann to move");
    await bo.lists(2, "you");
  },
);

browserTest("a spectator of a quick match sees who is a program, and no chat", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, engine] = [server.client(), server.client(server, undefined, { program: true })];
  await ann.match({ name: "Ann" });
  await engine.match({ name: "Engine" });
  const tab = await visit(`${server.url}/?room=${ann.room}`);
  await tab.players.nth(1).getByRole("img", { name: "A program" }).waitFor();
  await ann.chat("hello");
  await tab.shows("This game’s chat is private to its players.");
  assert.equal(await tab.page.getByRole("log").innerText(), "");
});

browserTest(
  "the opener of a rematch is black on screen, in the replay and in the SGF",
  async (t, visit) => {
    const server = await Server.start(t);
    const bo = await visit("about:blank");
    for (const preset of ["gomoku", "renju"]) {
      const ann = server.client();
      await sitWith(ann, bo, server, { preset });
      await ann.resign();
      await ann.offer("rematch");
      await bo.press("Accept");
      await bo.lists(2, "black");
      if (preset === "gomoku") {
        await bo.play(7, 7, BOARD);
        assert.equal(await bo.coloursAt(cellsOf("h8"), BOARD), "black");
      }
      await ann.resign();
      const id = ann.state.game_id;
      const sgf = await until(() => new Api(server.url).exportGame(id, "sgf"));
      assert.match(sgf, /PB\[Bo\]PW\[Ann\]/);
      await bo.page.goto(`${server.url}/?game=${id}`);
      await bo.lists(2, "black");
    }
  },
);

browserTest(
  "a joiner is told the rules, and a line that is too long is explained",
  async (t, visit) => {
    const server = await Server.start(t);
    const ann = server.client();
    const start = cellsOf("a8 a1 b8 c1 c8 e1 e8 g1 f8 i1");
    await ann.create({ rules: { preset: "gomoku-exact", start }, name: "Ann" });
    const bo = await visit(`${server.url}/?room=${ann.room}`, PHONE);
    await bo.shows("A line of exactly 5 wins, and a longer one does not.");
    await bo.join("Bo");
    await ann.ping();
    await place(ann, "d8");
    await bo.shows("A line of 6 does not win. It must be exactly 5.");

    await bo.press("Previous move");
    await bo.shows("This is move 10 of 11.");
    await ann.offer("undo");
    await bo.button("Accept").waitFor();
    await bo.page.locator(".moves:not(.reviewing)").waitFor();
  },
);
