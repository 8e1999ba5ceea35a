// What the home screen remembers and lists.

import assert from "node:assert/strict";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { Wire } from "../../../scripts/js/harness/wire.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import { rowsIn } from "./harness/lists.js";
import { NARROW, assertAccessible, link, visitAs } from "./harness/tournaments.js";

const DAY = 86_400_000;
const URGENT = "Waiting for you";

const heldSeats = (tab) => tab.page.evaluate(() => JSON.parse(localStorage["inarow:/:seats"]));

async function holdSeats(tab, seats) {
  await tab.page.evaluate((all) => (localStorage["inarow:/:seats"] = JSON.stringify(all)), seats);
  await tab.page.reload();
}

/** Starts a game in which `first` opens. Returns a client for each player. */
async function startGame(server, first, second, rules) {
  const [opener, other] = [first, second].map(({ credential }) => server.player(credential));
  await opener.create({ rules, name: first.name });
  await other.join({ room: opener.room, name: second.name });
  await opener.ping();
  return [opener, other];
}

async function assertOnFirstScreen(tab, name) {
  const { y, height } = await tab.button(name).boundingBox();
  assert.ok(y + height <= tab.page.viewportSize().height, `${name} ends at ${y + height}`);
}

browserTest(
  "turns and challenges come first, and a move leads to the next game",
  async (t, visit) => {
    const server = await Server.start(t);
    const [me, ann, bo] = await people(server, ["Me", "Ann", "Bo"]);
    const tab = await visitAs(visit, me, server.url, NARROW);
    await assertOnFirstScreen(tab, "Quick match");
    const { y: buttonsTop } = await tab.button("Invite friends").boundingBox();
    for (const label of ["Rated", "Show my game"])
      assert.ok((await tab.field(label).boundingBox()).y < buttonsTop, label);
    for (const [opponent, days] of [
      [ann, 7],
      [bo, 1],
    ]) {
      for (const client of await startGame(server, me, opponent, {
        clock: { turn_ms: days * DAY },
      }))
        client.close();
    }
    const [mine, anns] = await startGame(server, me, ann, {});
    await mine.resign();
    await until(async () => (await ann.api.player(me.player)).can_challenge);
    await ann.client.create({ rules: { preset: "renju" }, invite: [me.player] });
    await untilEqual(
      () => rowsIn(tab, URGENT),
      [
        "Bo|Tic-tac-toe · 1 day a move|Your turn · 1 day left|Open",
        "Ann|Tic-tac-toe · 7 days a move|Your turn · 7 days left|Open",
        "Ann|Renju|Challenges you|Decline|Accept",
      ],
    );
    await assertOnFirstScreen(tab, "Accept: With Ann");
    await assertAccessible(tab);
    await tab.press("Decline: With Ann");
    await until(() => !ann.client.state.reserved.length);

    await tab.press("Open: With Bo");
    await tab.play(1, 1);
    await tab.shows("It’s your turn against Ann in another game.");
    await tab.press("Next game");
    await tab.lists(2, "Ann");
    await tab.play(0, 0);

    await tab.page.goto(`${server.url}/?challenge=${ann.player}`);
    await tab.says("Challenge Ann");
    await tab.page
      .getByRole("combobox", { name: "Clock" })
      .selectOption({ label: "3 days a move" });
    await ann.api.block(ann.player, me.player);
    await tab.press("Send the challenge");
    await tab.alerts("not taking challenges from you");
    await ann.api.unblock(ann.player, me.player);
    await tab.press("Send the challenge");
    await anns.leave();
    await anns.join({ room: await until(() => tab.room) });
    assert.equal(anns.state.rules.clock.turn_ms, 3 * DAY);
    await tab.says("Your turn");

    await tab.press(link(tab, "Home"));
    await anns.leave();
    await anns.create({ invite: [me.player] });
    await tab.press("Accept: With Ann");
    await tab.says("Ann to move");

    // A challenge waits until the game that the player must stay in has ended.
    const news = tab.page.getByRole("complementary", { name: "You have a challenge" });
    await ann.client.leave();
    await ann.client.create({ rules: { preset: "renju" }, invite: [me.player] });
    await anns.move({ row: 0, col: 0 });
    await tab.play(1, 1);
    assert.equal(await news.count(), 0);
    await anns.resign();
    await news.getByText("Renju").waitFor();
    await tab.press("Open");
    await tab.shows("challenges you");
    await news.waitFor({ state: "hidden" });
  },
);

browserTest("someone who sits down in your timed game is waiting for you", async (t, visit) => {
  const server = await Server.start(t);
  const tab = await visit(server.url, { ...NARROW, ...OUTAGE });
  await tab.page.getByRole("combobox", { name: "Clock" }).selectOption("5+3");
  await tab.invite("Me");
  const { room } = tab;
  await tab.page.route(`**/v1/rooms/${room}`, (route) => route.abort(), { times: 1 });
  await tab.press(link(tab, "Home"));
  await tab.shows("Only you so far");
  const [first, second] = [server.client(), server.client()];
  await first.join({ room, name: "Ann" });
  const { token } = first;
  const rowOf = (name, status) => [`${name}|Tic-tac-toe · 5 min + 3 s|${status}|Open`];
  await untilEqual(() => rowsIn(tab, URGENT), rowOf("Ann", "Ready to start"));
  first.close();
  await untilEqual(
    () => rowsIn(tab, "Your games"),
    rowOf("Ann", "Starts when everyone has it open"),
  );
  await second.resume({ room, token });
  await until(async () => (await rowsIn(tab, URGENT)).length);
  await tab.press("Open: With Ann");
  await tab.says("Your turn");
});

browserTest("your games follow play elsewhere, and can be removed", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann] = await people(server, ["Me", "Ann"]);
  const [mine, anns] = await startGame(server, me, ann, { away_grace_ms: 7 * DAY });
  await anns.resign();
  const [withBot, invitation] = [1, 2].map(() => server.player(me.credential));
  await withBot.create({ name: "Me" });
  await withBot.addBot("easy");
  await invitation.create({ name: "Me", rules: { preset: "renju" } });
  const tab = await visitAs(visit, me, server.url, { expectedErrors: /404/ });
  const expired = { room: "0000000000", seat: 1, token: "expired" };
  const seatOf = ({ room, seat, token }) => ({ room, seat, token });
  await holdSeats(tab, [expired, mine, withBot, invitation].map(seatOf));
  const others = [
    "Easy bot|Tic-tac-toe|Your turn|Open",
    "Only you so far|Renju|Waiting for a player|Open",
  ];
  await untilEqual(() => rowsIn(tab, "Your games"), [...others, "Ann|Tic-tac-toe|You win|Open"]);
  assert.equal((await heldSeats(tab)).length, 3);
  for (const client of [mine, anns]) await client.offer("rematch");
  await untilEqual(() => rowsIn(tab, "Your games"), ["Ann|Tic-tac-toe|Their turn|Open", ...others]);

  await tab.press("Remove: With Ann");
  await tab.page.getByRole("dialog").getByText("It counts as a loss").waitFor();
  await tab.answer("Resign");
  await until(() => anns.state.status.state === "won");
  await tab.press("Remove: With Easy bot");
  await tab.answer("Resign");
  await untilEqual(() => rowsIn(tab, "Your games"), others.slice(1));

  await tab.press("Remove: Only you so far");
  await anns.leave();
  await anns.join({ room: invitation.room });
  await tab.answer("Give it up");
  await tab.alerts("This game has started");
  await tab.says("Your turn");
  assert.equal((await heldSeats(tab)).length, 1);
});

browserTest(
  "an entrant's idle home screen makes at most two requests in a busy minute",
  async (t, visit) => {
    const server = await Server.start(t, { ...KEYS, limits: "off" });
    const [me, ...others] = await people(server, ["Me", "Ann", "Bo", "Cy", "Di"]);
    const { id } = await server.host.createTournament({ ...FRIDAY, starts_at: Date.now() + DAY });
    await me.enter(id);
    const tab = await visitAs(visit, me, `${server.url}/healthz`);
    // Only the timers that start after this are under the test's control.
    await tab.page.clock.install();
    await tab.page.goto(server.url);
    await tab.press("Play the computer");
    await tab.press(link(tab, "Home"));
    await tab.shows("Medium bot");
    const requests = [];
    tab.page.on("request", (request) => requests.push(request.url()));
    for (const [index, other] of others.entries()) {
      await Promise.all([other.enter(id), other.client.create({ public: true })]);
      await tab.shows(`${index + 2} players`);
      await tab.page.clock.runFor(12_000);
    }
    assert.ok(requests.length <= 2, requests.join(" "));
  },
);

browserTest("a seat that has gone to a stranger is not listed", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const [ann, cy] = [server.client(), server.client()];
  await cy.create({ name: "Cy" });
  await ann.create({ name: "Ann" });
  const bo = await visit("about:blank");
  for (const { room } of [cy, ann]) {
    await bo.page.goto(`${server.url}/?room=${room}`);
    await bo.join("Bo");
  }
  await ann.resign();
  await bo.page.goto("about:blank");
  await until(() => !ann.state.seats[1].online);
  await ann.unseat(2);
  await server.client().join({ room: ann.room, name: "Zed" });
  await cy.resign();

  // The page checks the newest room first, so Ann's room has been checked once Cy's is shown.
  await bo.page.goto(server.url);
  await bo.button("Open: With Cy").waitFor();
  assert.equal(await bo.button("Open: With Ann").count(), 0);
});

browserTest("custom rules and the clock are kept", async (t, visit) => {
  const ann = await visit((await Server.start(t)).url);
  await ann.choose("Custom", { Rows: 9, "Line to win": 4 });
  await ann.page.getByRole("combobox", { name: "Clock" }).selectOption("5+3");
  await ann.choose("Gomoku");
  await ann.page.reload();
  await ann.choose("Custom");
  await ann.press("Invite friends");
  await ann.shows("4 in a row on 3×9 · 5 min + 3 s");
  await ann.shows(`--listen 0.0.0.0:${new URL(ann.page.url()).port} `);
});

browserTest("a public game can be watched, and reviewed once it is over", async (t, visit) => {
  const server = await Server.start(t);
  const ann = server.client();
  await ann.create({ name: "Ann", public: true });
  await ann.addBot("easy");
  const bo = await visit(server.url);
  await untilEqual(() => rowsIn(bo, "Games to watch"), ["Ann|Easy bot|Tic-tac-toe|Playing|Watch"]);
  await ann.resign();
  await untilEqual(
    () => rowsIn(bo, "Games to watch"),
    ["Ann|Easy bot|Tic-tac-toe|Finished|Review"],
  );
});

browserTest("someone whose seat was freed is told so", async (t, visit) => {
  const server = await Server.start(t, { "away-grace": "0s" });
  const ann = await visit(server.url);
  await ann.choose("Custom", { Players: 3 });
  const link = await ann.invite("Ann");
  const bo = server.client();
  await bo.join({ room: ann.room });
  await ann.page.goto("about:blank");
  await until(() => !bo.state.seats[0].online);
  await bo.unseat(1);
  await ann.page.goto(link);
  await ann.alerts("Your seat was given up");
  await ann.join("Ann");
});

browserTest("finished games do not push an unfinished one out of the list", async (t, visit) => {
  const server = await Server.start(t);
  const seats = [];
  for (let count = 0; count < 40; count++) {
    const [ann, bo] = await server.game();
    if (count > 0) await bo.resign();
    seats.unshift({ room: ann.room, seat: 1, token: ann.token });
  }
  const tab = await visit(server.url);
  await holdSeats(tab, seats);
  await tab.shows("Your turn");
  await tab.invite("Ann");
  const held = await heldSeats(tab);
  assert.deepEqual([held.length, held.at(-1).token], [40, seats.at(-1).token]);
});

browserTest("a timed game that you have left calls you back on every screen", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann] = await people(server, ["Me", "Ann"]);
  await ann.client.create({ name: "Ann", rules: { clock: { initial_ms: 300_000 } } });
  const tab = await visitAs(visit, me, `${server.url}/?room=${ann.client.room}`, NARROW);
  await tab.join("Me");
  await tab.press(link(tab, "Home"));
  await untilEqual(
    () => rowsIn(tab, URGENT),
    ["Ann|Tic-tac-toe · 5 min + 0 s|Going on without you|Open"],
  );
  await tab.press(link(tab, "Leaderboards"));
  const bar = (name) => tab.page.getByRole("complementary", { name });
  await bar("Game still on").waitFor();
  await ann.client.move({ row: 0, col: 0 });
  await bar("It’s your turn").waitFor();
  await tab.press("Go to game");
  await tab.says("Your turn");
  assert.equal(await bar("").getByRole("button").count(), 0);
});

browserTest("what happened while you were away is told once", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann] = await people(server, ["Me", "Ann"]);
  const anns = ann.client;
  await anns.create({ name: "Ann", rules: { clock: { turn_ms: DAY } } });
  const tab = await visitAs(visit, me, `${server.url}/?room=${anns.room}`, NARROW);
  const rowOf = (status) => [`Ann|Tic-tac-toe · 1 day a move|${status}|Open`];
  await tab.join("Me");
  await anns.chat("Good luck");
  await tab.press("Chat, 1 unread");
  await tab.press("Close chat");
  await tab.press("Later");
  await untilEqual(() => rowsIn(tab, "Your games"), rowOf("Their turn"));

  for (const text of ["I must go", "Good luck"]) await anns.chat(text);
  await anns.resign();
  await untilEqual(() => rowsIn(tab, URGENT), rowOf("You win"));
  await tab.press("Open: With Ann");
  await tab.button("Chat, 2 unread").waitFor();
  await tab.press(link(tab, "Home"));
  await untilEqual(() => rowsIn(tab, "Your games"), rowOf("You win"));
  await anns.offer("rematch");
  await untilEqual(() => rowsIn(tab, URGENT), rowOf("Would like a rematch"));
  await anns.leave();
  await untilEqual(() => rowsIn(tab, "Your games"), rowOf("You win"));
  await tab.press("Remove: With Ann");

  await tab.page.goto(`${server.url}/?challenge=${ann.player}`);
  await tab.press("Send the challenge");
  const room = await until(() => tab.room);
  await tab.press("Later");
  await ann.api.declineChallenge(ann.player, room);
  await untilEqual(
    () => rowsIn(tab, URGENT),
    ["Ann|Tic-tac-toe|Did not take up your challenge|Open"],
  );
  await tab.press("Remove: With Ann");
  await untilEqual(async () => (await server.snapshot(room)).state.seats, []);
});

browserTest("leaving a slow game does not drop a move in silence", async (t, visit) => {
  const server = await Server.start(t);
  const wire = await Wire.to(t, server);
  const ann = server.client();
  await ann.create({ name: "Ann", rules: { clock: { turn_ms: DAY } } });
  const tab = await visit(`${wire.url}/?room=${ann.room}`, OUTAGE);
  await tab.join("Me");
  await ann.move({ row: 0, col: 0 });
  await tab.says("Your turn");
  wire.allow({ up: 0, down: 0 });
  await tab.pick(1, 1);
  await tab.shows("Sending");
  await tab.press("Later");
  assert.equal(tab.room, ann.room);
  wire.allow({});
  await untilEqual(
    () => rowsIn(tab, "Your games"),
    ["Ann|Tic-tac-toe · 1 day a move|Their turn|Open"],
  );

  // With no move to deliver, Later needs no connection.
  await tab.press("Open: With Ann");
  await tab.button("Later").waitFor();
  wire.allow({ up: 0, down: 0 });
  await tab.press("Later");
  await tab.says("What shall we play?");
  wire.allow({});

  await tab.press("Open: With Ann");
  await ann.move({ row: 0, col: 1 });
  await tab.says("Your turn");
  wire.allow({ up: 0, down: 0 });
  await tab.pick(2, 2);
  await tab.press(link(tab, "Home"));
  await tab.alerts("it may still be your turn");
});

browserTest("a rematch that is accepted while you are away calls you back", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann] = await people(server, ["Me", "Ann"]);
  const anns = ann.client;
  const tab = await visitAs(visit, me, server.url);
  async function offerRematchAndGo(clock) {
    await anns.create({ name: "Ann", rules: { clock } });
    await tab.page.goto(`${server.url}/?room=${anns.room}`);
    await tab.join("Me");
    await anns.resign();
    await tab.press("Rematch");
    await until(() => anns.state.offer);
    await tab.press(link(tab, "Home"));
    await until(() => !anns.state.seats[1].online);
    await anns.offer("rematch");
  }
  await offerRematchAndGo({ turn_ms: DAY });
  await anns.resign();
  await anns.leave();
  const result = "Ann|Tic-tac-toe · 1 day a move|You win|Open";
  await untilEqual(() => rowsIn(tab, URGENT), [result]);
  await offerRematchAndGo({ initial_ms: 300_000 });
  await untilEqual(
    () => rowsIn(tab, URGENT),
    ["Ann|Tic-tac-toe · 5 min + 0 s|Ready to start|Open", result],
  );
});

browserTest("a game that you are out of does not call you back", async (t, visit) => {
  const server = await Server.start(t);
  const [me, ann, bo] = await people(server, ["Me", "Ann", "Bo"]);
  await ann.client.create({ name: "Ann", rules: { preset: "gomoku", players: 3 } });
  await bo.client.join({ room: ann.client.room, name: "Bo" });
  const tab = await visitAs(visit, me, `${server.url}/?room=${ann.client.room}`);
  await tab.join("Me");
  await tab.press("Resign");
  await tab.answer("Resign");
  await untilEqual(() => tab.button("Resign").count(), 0);
  await tab.press(link(tab, "Home"));
  await tab.button("Remove: With Ann and Bo").waitFor();
});
