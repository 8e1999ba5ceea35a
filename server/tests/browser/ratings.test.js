// Rated games, and the screens that show ratings.

import assert from "node:assert/strict";

import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, concede, people } from "../../../scripts/js/harness/tournaments.js";
import { until } from "../../../scripts/js/harness/waiting.js";
import { browserTest } from "./harness/browser.js";
import { seekOn } from "./harness/lists.js";
import { playTopRow } from "./harness/tab.js";
import { NARROW, EXPECTED_4XX, assertAccessible, link, rowsOf } from "./harness/tournaments.js";

browserTest("a rated quick match ends with each rating’s change", async (t, visit) => {
  const server = await Server.start(t);
  const expectedErrors = /status of 404|net::/;
  const [ann, bo] = await Promise.all([
    visit(server.url, { ...NARROW, expectedErrors }),
    visit(server.url, { expectedErrors }),
  ]);
  for (const tab of [ann, bo]) await tab.field("Rated").check();
  await ann.press("Quick match");
  await ann.says("Looking for a match");
  await bo.press("Quick match");
  const opener = await until(async () => (await server.snapshot(ann.room)).state.status.turn);
  const [winner, loser] = opener === 1 ? [ann, bo] : [bo, ann];
  await playTopRow(winner, loser);
  await winner.announces("Rating 1662, +162");
  await loser.lists(3 - opener, /1338\s+−162/);
  await assertAccessible(ann);
  await winner.press("Show link");
  assert.match(await winner.field("Recovery link").inputValue(), /#guest=g_/);
  await winner.answer("Close");
  await winner.press("Choose a name");
  await winner.field("Public name").fill("Winnie");
  await winner.answer("Save");
  await winner.button("Choose a name").waitFor({ state: "hidden" });
  await loser.button("Show link").waitFor();
  await loser.page.reload();
  await loser.press("Skip");
  await loser.page.reload();
  await loser.button("Choose a name").waitFor();
  assert.equal(await loser.button("Show link").count(), 0);

  await winner.page.route("**/v1/players/**", (route) => route.abort());
  await winner.page.goto(`${server.url}/?profile`);
  await winner.button("Try again").waitFor();
  await winner.page.unroute("**/v1/players/**");
  await winner.press("Try again");
  await winner.shows("Winnie");
  await winner.shows("Over 1 game, from 1500 to 1662");
  await winner.shows("You won (+162)");
  await winner.shows("qualifies for the leaderboard after at most 19 more games");

  await ann.page.goto(server.url);
  await ann.press("Play the computer");
  await ann.says("Your turn");
  assert.ok(!(await server.snapshot(ann.room)).state.rules.rated);
  await bo.page.goto(server.url);
  await bo.press("Invite friends");
  await bo.shows("Rated · Tic-tac-toe · 5 min + 3 s");
  assert.equal(await bo.button("Add computer").count(), 0);
});

browserTest("a leaderboard leads to each player’s ratings", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo] = await people(server, ["Ann", "Bo"]);
  const rules = { ...FRIDAY.rules, size: 5, rated: true };
  for (let game = 0; game < 22; game++) {
    await ann.client.create({ rules, name: "Ann" });
    await bo.client.join({ room: ann.client.room, name: "Bo" });
    await (game % 2 ? concede(bo.client, ann.client, 5) : concede(ann.client, bo.client, 5));
    for (const { client } of [ann, bo]) await client.leave();
  }
  // A game in which nobody had a turn is not counted, so the plot leaves it out.
  await ann.client.create({ rules, name: "Ann" });
  await bo.client.join({ room: ann.client.room, name: "Bo" });
  await concede(bo.client, ann.client, 0);
  const { rating } = await until(async () =>
    Object.values((await ann.api.player(ann.player)).ratings).find(({ games }) => games === 22),
  );

  const tab = await visit(server.url, { ...NARROW, ...EXPECTED_4XX });
  await tab.press(link(tab, "Leaderboards"));
  await until(async () => (await rowsOf(tab))[0] === `1|Ann|${rating}|22`);
  await assertAccessible(tab);
  await tab.press("Ann");
  await tab.answer("Profile");
  await tab.shows("not everyone had a turn");
  await tab.shows(`Over 22 games, from 1500 to ${rating}`);
  await tab.shows("3 in a row on 5×5");
  await assertAccessible(tab);
  await tab.press(link(tab, "Leaderboard"));
  await tab.field("Game").selectOption("renju");
  await tab.shows("Nobody is listed for this game yet.");
  await tab.page.goto(`${server.url}/?player=nobody`);
  await tab.says("There is no such player");
});

browserTest(
  "the page says why a game did not count, and why a match must wait",
  async (t, visit) => {
    const server = await Server.start(t);
    const [bo] = await people(server, ["Bo"]);
    const ann = await visit(server.url, { ...NARROW, ...EXPECTED_4XX });
    const seek = async () => {
      await ann.page.goto(server.url);
      await ann.field("Rated").check();
      await ann.press("Quick match");
    };
    const reason = "The game was not rated, because not everyone had a turn.";
    for (let walkouts = 0; walkouts < 3; walkouts++) {
      await seek();
      await ann.says("Looking for a match");
      await bo.client.match({ rules: (await seekOn(server)).rules });
      await ann.press("Resign");
      await ann.answer("Resign");
      await ann.shows(reason);
      await bo.client.leave();
    }
    await seek();
    await ann.alerts("You keep leaving rated games early. Wait ");
    await ann.page.goto(`${server.url}/?profile`);
    await ann.shows(reason);
    await assertAccessible(ann);
  },
);

browserTest("each layout of teams has a leaderboard with a name of its own", async (t, visit) => {
  const server = await Server.start(t);
  const everyone = await people(server, ["Ann", "Bo", "Cy", "Di"]);
  const clients = everyone.map(({ client }) => client);
  const [creator, ...others] = clients;
  for (const [partner, opponent] of [
    [2, 3],
    [3, 2],
  ]) {
    const teams = [
      [1, partner],
      [opponent, 4],
    ];
    await creator.create({
      rules: { ...FRIDAY.rules, size: 4, win_length: 4, players: 4, teams, rated: true },
    });
    for (const client of others) await client.join({ room: creator.room });
    for (const col of [0, 1, 2, 3]) {
      await Promise.all(clients.map((client) => client.ping()));
      await clients[creator.state.status.turn - 1].move({ row: 0, col });
    }
    for (const client of clients) await client.leave();
  }
  await until(async () => (await everyone[0].api.pools()).pools.length === 2);
  const tab = await visit(server.url, EXPECTED_4XX);
  await tab.press(link(tab, "Leaderboards"));
  for (const seats of ["1+2 against 3+4", "1+3 against 2+4"]) {
    const label = `4 in a row on 4×4 · 4 players · 2 teams · seats ${seats}`;
    await tab.field("Game").selectOption({ label });
  }
});
