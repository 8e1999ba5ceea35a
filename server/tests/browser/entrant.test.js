// Tests that an entrant is told what happens in a tournament, and cannot lose a game by looking elsewhere.

import assert from "node:assert/strict";

import { KEYS, jwt } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people, playOut, roundOf } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { PLAIN_HOST, browserTest } from "./harness/browser.js";
import {
  NARROW,
  EXPECTED_4XX,
  assertAccessible,
  fill,
  link,
  visitAs,
} from "./harness/tournaments.js";

const MINUTE = 60_000;
const OPTIONS = { ...NARROW, ...EXPECTED_4XX };

/** Creates a tournament of the named players, and opens it in a tab of the first player's. */
async function entered(t, visit, names, request = {}, settings = {}) {
  const server = await Server.start(t, { ...KEYS, limits: "off", ...settings });
  const everyone = await people(server, names);
  const { id } = await server.host.createTournament({ ...FRIDAY, ...request });
  for (const person of everyone) await person.enter(id);
  const url = `${server.url}/?tournament=${id}`;
  const tab = await visitAs(visit, everyone[0], url, OPTIONS);
  await tab.shows(`You’re in, as ${names[0]}`);
  return { server, host: server.host, id, url, everyone, tab };
}

/** Returns the first player's game in a round, and their opponent. */
async function gameIn({ host, id, everyone: [me, ...others] }, round) {
  const { games } = await roundOf(host, id, round);
  const game = games.find(({ players }) => players.includes(me.player));
  return { ...game, opponent: others.find(({ player }) => game.players.includes(player)) };
}

/** Starts the tournament, and waits for the tab to open its waiting room. */
async function start(event) {
  await event.host.startTournament(event.id);
  const game = await gameIn(event, 1);
  await event.tab.says(`Waiting for ${game.opponent.name}`);
  return game;
}

/** Waits for the game to start, and has the opponent move if they open, so that it is the tab's turn. */
async function takeTurn(tab, client) {
  await until(() => client.state.status.state === "playing");
  if (client.state.status.turn === client.seat) await client.move({ row: 0, col: 0 });
  await tab.says("Your turn");
}

async function startPlaying(tab, { room, opponent: { client } }) {
  await client.join({ room });
  await takeTurn(tab, client);
}

const reminds = (tab, text) =>
  tab.page.getByRole("complementary").filter({ hasText: text }).waitFor();

const asks = (tab, text) => tab.page.getByRole("dialog").getByText(text).waitFor();

function setHidden({ page }, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
}

/** Reloads the tab with a fake wake lock. Returns a function that counts the locks that are held. */
async function countWakeLocks({ page }) {
  await page.addInitScript(() => {
    globalThis.locks = [];
    navigator.wakeLock.request = async () => {
      const lock = { released: false, release: async () => (lock.released = true) };
      globalThis.locks.push(lock);
      return lock;
    };
  });
  await page.reload();
  return () => page.evaluate(() => globalThis.locks.filter((lock) => !lock.released).length);
}

browserTest("whoever leaves their game is called when it needs them", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo"]);
  const { tab } = event;
  const game = await start(event);
  await tab.shows(/^9:5\d$/);
  await tab.shows("you win by forfeit");
  await assertAccessible(tab);

  await tab.press("Standings");
  await reminds(tab, /You play Bo\s*Your game waits 9:\d\d/);
  await assertAccessible(tab);
  await tab.press("Play");
  await tab.says("Waiting for Bo");
  await tab.page.goBack();
  await tab.press(link(tab, "inarow"));
  await reminds(tab, "You play Bo");
  await game.opponent.client.join({ room: game.room });
  await reminds(tab, "Waiting for you: Bo");
  await tab.press("Play");
  await takeTurn(tab, game.opponent.client);

  await tab.play(1, 1);
  await tab.press(link(tab, "Home"));
  await reminds(tab, /You are playing Bo\s*Be back within/);
  await tab.recordTones();
  await game.opponent.client.move({ row: 2, col: 2 });
  await reminds(tab, "It’s your move");
  assert.match(await tab.tones(), /659 880 1047/);
  await assertAccessible(tab);

  const question = tab.page.waitForEvent("dialog");
  await tab.page.close({ runBeforeUnload: true });
  assert.equal((await question).type(), "beforeunload");
});

browserTest("an organiser who plays can use the controls during her game", async (t, visit) => {
  const server = await Server.start(t, { ...KEYS, limits: "off" });
  const everyone = await people(server, ["Ann", "Bo"]);
  const [ann, bo] = everyone;
  const { id } = await ann.api.createTournament(FRIDAY);
  for (const person of everyone) await person.enter(id);
  const tab = await visitAs(visit, ann, `${server.url}/?tournament=${id}`, OPTIONS);
  await tab.press("More");
  await ann.api.startTournament(id);
  await tab.page.locator(".reminder", { hasText: "You play Bo" }).waitFor();
  await tab.answer("Close");
  await tab.says("Waiting for Bo");
  await startPlaying(tab, await gameIn({ host: ann.api, id, everyone }, 1));

  await tab.press("Standings");
  await reminds(tab, "It’s your move");
  await tab.press("More");
  await tab.answer("Close");
  await tab.press("Play");
  await tab.play(1, 1);
  await tab.press("Standings");
  await reminds(tab, "You are playing Bo");
  await tab.press("Rename or remove Bo");
  await bo.client.move({ row: 2, col: 2 });
  await tab.alerts("You are needed");
  await fill(tab, { entrant: "Bob" });
  await tab.answer("Rename");
  await reminds(tab, "It’s your move");
  await tab.press("Play");
  await tab.players.filter({ hasText: "Bob" }).waitFor();
});

for (const [limit, clock, settings] of [
  ["clock", { initial_ms: 24_000 }],
  ["turn", { initial_ms: 10 * MINUTE, turn_ms: 24_000 }],
  ["time offline", { initial_ms: 10 * MINUTE }, { "away-grace": "23s" }],
]) {
  browserTest(`a player is brought back before their ${limit} runs out`, async (t, visit) => {
    const event = await entered(t, visit, ["Ann", "Bo"], { rules: { clock } }, settings);
    const { tab } = event;
    await startPlaying(tab, await start(event));
    await tab.press("Standings");
    await tab.alerts("You are needed");
    await tab.says("Your turn");
    const [status, toast] = await Promise.all(
      [".headline", ".toast"].map((part) => tab.page.locator(part).boundingBox()),
    );
    assert.ok(toast.y > status.y + status.height, "the toast leaves the game's status in view");
  });
}

browserTest("the players of a closed room return to the standings", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo", "Cy", "Dee"]);
  const { tab, host, url } = event;
  const game = await start(event);
  await startPlaying(tab, game);
  await host.closeRoom(game.room);
  await tab.alerts("was closed");
  await tab.shows(`Your game with ${game.opponent.name} was closed`);
  assert.equal(tab.page.url(), url);
});

browserTest(
  "a hidden tab holds no long poll, and finds a new series when shown",
  async (t, visit) => {
    const { tab, host, id } = await entered(t, visit, ["Ann", "Bo"]);
    const [poll] = await Promise.all([tab.page.waitForRequest(/wait=/), setHidden(tab, false)]);
    await setHidden(tab, true);
    await until(() => poll.failure());
    await host.createTournament({ ...FRIDAY, follows: id });
    await setHidden(tab, false);
    await link(tab, "Season’s table").waitFor();
  },
);

browserTest("the big screen gives way to its owner's game, and then returns", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo"], { start_within_ms: 20_000 });
  const { tab, host, id, url } = event;
  await tab.press(link(tab, "Big screen"));
  await host.startTournament(id);
  await reminds(tab, "You play Bo");
  assert.equal(tab.room, null);
  await tab.says("You win");
  await tab.shows("Bo missed the game.");
  await tab.press("Standings");
  await untilEqual(() => tab.page.url(), `${url}&projector`);
});

browserTest("any new tab finds the game, and takes it from an old connection", async (t, visit) => {
  const { server, host, id, everyone, tab } = await entered(t, visit, ["Ann", "Bo"]);
  const [ann] = everyone;
  await tab.page.close();
  for (let week = 1; week <= 21; week++)
    await ann.enter((await host.createTournament({ ...FRIDAY, name: `Week ${week}` })).id);
  const phone = await visitAs(visit, ann, `${server.url}/?profile`, OPTIONS);
  await host.startTournament(id);
  await phone.says("Waiting for Bo");

  const laptop = await visitAs(visit, ann, server.url, OPTIONS);
  await laptop.says("Waiting for Bo");
  await reminds(phone, "It is open elsewhere.");
  await phone.press("Play");
  await phone.says("Waiting for Bo");
  await reminds(laptop, "It is open elsewhere.");
});

browserTest("another timed game is left only after a warning", async (t, visit) => {
  const { server, host, id, tab } = await entered(t, visit, ["Ann", "Bo"]);
  const rival = server.client();
  await rival.create({ rules: FRIDAY.rules, name: "Cy" });
  await tab.page.goto(`${server.url}/?room=${rival.room}`);
  await tab.join("Ann");
  await host.startTournament(id);
  await reminds(tab, "You play Bo");
  await tab.press("Play");
  await asks(tab, "This game goes on without you");
  await tab.answer("Go to game");
  await tab.says("Waiting for Bo");
});

browserTest("a hidden tab leaves the seat free until it is shown", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo"]);
  const { tab, host, id } = event;
  await setHidden(tab, true);
  await host.startTournament(id);
  const { room, opponent } = await gameIn(event, 1);
  await opponent.client.join({ room });
  await until(async () => (await tab.page.title()).startsWith("● Waiting for you: Bo"));
  assert.equal(opponent.client.state.status.state, "waiting");
  await setHidden(tab, false);
  await until(() => opponent.client.state.status.state === "playing");
});

browserTest("an entrant hears of each thing that the organiser does", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo", "Cy", "Dee"]);
  const { tab, host, id, everyone } = event;
  await tab.press(link(tab, "inarow"));
  await host.changeTournament(id, { starts_at: Date.now() + 60 * MINUTE });
  await tab.alerts("The tournament now starts on");

  const first = await start(event);
  await startPlaying(tab, first);
  await host.renameEntrant(id, everyone[0].player, "Anna");
  await tab.players.filter({ hasText: /Anna\s*you/ }).waitFor();
  await tab.alerts("Your name in the tournament is now Anna.");
  await host.changeTournament(id, { paused: true });
  await tab.alerts("The tournament is paused.");
  await host.correctResult(id, first.game_id, [0.5, 0.5]);
  await tab.alerts(/stopped your game.*You drew with/);
  await tab.shows("The organiser scored it ½–½.");
  await tab.shows("The organiser has paused the tournament");
  await host.correctResult(id, first.game_id, [0, 0]);
  await tab.alerts("corrected your result in round 1. Neither you nor");

  const finishOtherGame = async (round) => {
    const { games } = await roundOf(host, id, round);
    const other = games.find(({ players }) => !players.includes(everyone[0].player));
    await playOut(other, everyone);
  };
  await first.opponent.client.leave();
  await finishOtherGame(1);
  await host.changeTournament(id, { paused: false });
  await tab.alerts("no longer paused");
  const { opponent } = await gameIn(event, 2);
  await tab.says(`Waiting for ${opponent.name}`);
  await host.withdrawFromTournament(id, opponent.player);
  await tab.alerts(`You win by forfeit. ${opponent.name} was removed.`);
  await tab.shows("The organiser set your result in round 1.");
  await host.withdrawFromTournament(id, everyone[0].player);
  await tab.alerts("You were removed");
});

browserTest("a game says so when its tournament is ended", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo"]);
  const { tab, host, id } = event;
  await startPlaying(tab, await start(event));
  await host.endTournament(id);
  await tab.shows("this game no longer counts");
  await tab.press("Standings");
  await tab.says("Friday");
});

browserTest("resigning and withdrawing say what they cost", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo", "Cy", "Dee"], { system: "round-robin" });
  const { tab } = event;
  const game = await start(event);
  await startPlaying(tab, game);
  await tab.press("Resign");
  await asks(tab, "counts as a missed game");
  await tab.answer("Resign");
  await tab.alerts("If you miss the next one too, you are withdrawn.");
  await tab.press("Standings");
  await tab.shows(`You missed your game with ${game.opponent.name}`);
  await tab.press("Withdraw");
  await asks(tab, "they will count for nobody");
  await tab.answer("Withdraw");
  await tab.shows("so they count for nobody");
});

browserTest("nobody is invited to enter during the last pairing", async (t, visit) => {
  const event = await entered(t, visit, ["Ann", "Bo"], { rounds: 1, games_per_pairing: 2 });
  await start(event);
  await (await visit(event.url)).shows("Entries are closed");
});

browserTest("the screen stays on only while a game is near or running", async (t, visit) => {
  const starts_at = Date.now() + 120 * MINUTE;
  const event = await entered(t, visit, ["Ann", "Bo"], { starts_at });
  const { tab, host, id } = event;
  const heldLocks = await countWakeLocks(tab);
  await tab.shows("It starts on");
  assert.equal(await heldLocks(), 0);
  await host.changeTournament(id, { starts_at: Date.now() + 10 * MINUTE });
  await untilEqual(heldLocks, 1);
  await setHidden(tab, true);
  await untilEqual(heldLocks, 0);
  await setHidden(tab, false);
  await untilEqual(heldLocks, 1);
  await host.endTournament(id);
  await untilEqual(heldLocks, 0);

  await tab.press(link(tab, "Big screen"));
  await untilEqual(heldLocks, 1);
  await tab.press(link(tab, "inarow"));
  await untilEqual(heldLocks, 0);
  await tab.press("Quick match");
  await untilEqual(heldLocks, 1);
  await tab.press("Cancel");
  await untilEqual(heldLocks, 0);
  await tab.page.getByRole("combobox", { name: /^Clock/ }).selectOption("3+2");
  await tab.press("Play the computer");
  await untilEqual(heldLocks, 1);
});

browserTest(
  "someone in no tournament stops following their lists, and plays where there is no wake lock",
  async (t, visit) => {
    const server = await Server.start(t);
    const tab = await visit(`http://${PLAIN_HOST}:${server.port}`);
    assert.equal(await tab.page.evaluate(() => "wakeLock" in navigator), false);
    await tab.page.getByRole("combobox", { name: /^Clock/ }).selectOption("3+2");
    await tab.press("Play the computer");
    await tab.says("Your turn");
    const sockets = [];
    tab.page.on("websocket", (socket) => sockets.push(socket));
    await tab.page.reload();
    await untilEqual(() => sockets.map((socket) => socket.isClosed()).sort(), [false, true]);
    await tab.says("Your turn");
  },
);

browserTest(
  "a player whose sign-in expires is not taken to their game again and again",
  async (t, visit) => {
    const server = await Server.start(t, KEYS);
    const { id } = await server.host.createTournament(FRIDAY);
    for (const player of ["ann", "bo"]) await server.host.enterTournament(id, player);
    await server.host.startTournament(id);
    const tab = await visit("about:blank", { expectedErrors: /401/ });
    await tab.page.clock.install();
    await tab.page.goto(`${server.url}/?tournament=${id}#jwt=${jwt({ sub: "ann", exp: 1 })}`);
    await tab.says("Sign in again");
    let sockets = 0;
    tab.page.on("websocket", () => sockets++);
    await tab.page.clock.runFor(4000);
    await reminds(tab, "You play");
    assert.equal(sockets, 0);
  },
);
