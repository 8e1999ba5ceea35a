// The tournament screen's less common paths: removals, late entries, outages and large fields.

import assert from "node:assert/strict";

import { KEYS } from "../../../scripts/js/harness/keys.js";
import { Server } from "../../../scripts/js/harness/server.js";
import { FRIDAY, people, playOut, roundOf } from "../../../scripts/js/harness/tournaments.js";
import { until, untilEqual } from "../../../scripts/js/harness/waiting.js";
import { OUTAGE, browserTest } from "./harness/browser.js";
import {
  NARROW,
  EXPECTED_4XX,
  assertAccessible,
  enter,
  fill,
  fromMenu,
  link,
  rename,
  rowsOf,
  visitAs,
} from "./harness/tournaments.js";

/** Creates a tournament with the API key, and enters the named players. */
async function hosted(t, names, request = {}) {
  const server = await Server.start(t, { ...KEYS, limits: "off" });
  const everyone = await people(server, names);
  const { id } = await server.host.createTournament({ ...FRIDAY, ...request });
  for (const person of everyone) await person.enter(id);
  return { server, host: server.host, id, everyone, url: `${server.url}/?tournament=${id}` };
}

browserTest("an organiser removes an entrant, and ends the tournament", async (t, visit) => {
  const server = await Server.start(t, { lobby: "off" });
  const [ann, bo, cy, dee] = await people(server, ["Ann", "Bo", "Cy", "Dee"]);
  const { id } = await ann.api.createTournament({ ...FRIDAY, system: "round-robin" });
  for (const person of [bo, cy, dee]) await person.enter(id);
  const tab = await visitAs(visit, ann, server.url, { ...NARROW, ...EXPECTED_4XX });
  await tab.shows("Not started · 3 players · You organise it");
  await assertAccessible(tab);
  await tab.press(link(tab, "Open: Friday"));
  await tab.press("Rename or remove Dee");
  await assertAccessible(tab);
  await tab.answer("Remove from tournament");
  await tab.answer(/^Remove$/);
  await untilEqual(() => rowsOf(tab), ["1|Bo|", "2|Cy|"]);
  await assertAccessible(tab);

  await tab.press("Start round 1");
  await tab.shows("Round 1 of 1");
  await fromMenu(tab, "End tournament");
  await tab.answer("Cancel");
  assert.equal((await ann.api.tournament(id)).state, "running");
  await fromMenu(tab, "End tournament");
  await tab.answer("End it");
  await tab.shows("Ended without a result");

  await tab.page.goto(`${server.url}/?organise`);
  await tab.says("Organise a tournament");
  assert.equal(await tab.field("List it").count(), 0);
  await assertAccessible(tab);
  await tab.page.goto(`${server.url}/?tournament=nonsense`);
  await tab.says("There is no such tournament");
});

browserTest("an organiser's dialogs outlast an outage and the start", async (t, visit) => {
  const server = await Server.start(t);
  const [ann, bo, cy] = await people(server, ["Ann", "Bo", "Cy"]);
  const { id } = await ann.api.createTournament({ ...FRIDAY, break_ms: 7000 });
  for (const person of [bo, cy]) await person.enter(id);
  const tab = await visitAs(visit, ann, `${server.url}/?tournament=${id}`, {
    ...NARROW,
    ...OUTAGE,
  });
  await tab.shows("2 players, so 1 round.");
  await tab.page.context().setOffline(true);
  await rename(tab, "Bo", "Bob");
  await tab.alerts("connection");
  await tab.page.context().setOffline(false);
  await tab.answer("Rename");
  await tab.shows("Bob");

  await fromMenu(tab, "Change settings");
  await tab.field("Start time").pressSequentially("01");
  await tab.answer("Save");
  await tab.alerts("Give both a date and a time");
  await assertAccessible(tab);
  await fill(tab, { title: "Saturday", startsAt: "2099-01-01T19:00" });
  await ann.api.startTournament(id);
  await tab.field("Start time").waitFor({ state: "hidden" });
  await tab.answer("Save");
  await tab.says("Saturday");
  const { starts_at, break_ms } = (await ann.api.tournament(id)).settings;
  assert.deepEqual([starts_at, break_ms], [null, 7000]);
});

browserTest(
  "a round robin's cross-table adds up after an erasure and a removal",
  async (t, visit) => {
    const { host, id, url } = await hosted(t, ["Ann", "Bo", "Cy", "Dee"], {
      system: "round-robin",
    });
    await host.startTournament(id);
    const { games } = await roundOf(host, id, 1);
    await host.withdrawFromTournament(id, games[0].players[0]);
    await host.correctResult(id, games[1].game_id, [1, 0]);
    for (const number of [2, 3]) {
      const played = (await roundOf(host, id, number)).games.find(({ game_id }) => game_id);
      await host.correctResult(id, played.game_id, [0, 1]);
    }
    await host.erasePlayer(games[1].players[0]);
    const tab = await visit(url, { ...NARROW, ...EXPECTED_4XX });
    await tab.shows("Deleted player");
    await tab.shows("not counted");
    await tab.press("Cross-table");
    await tab.shows("A result that is struck out does not count.");
    const sums = await tab.page.locator("tbody tr").evaluateAll((rows) =>
      rows.map((row) => {
        const counted = [...row.querySelectorAll(".result:not(.annulled) [aria-hidden] > span")];
        return [counted.length, counted.reduce((sum, cell) => sum + Number(cell.textContent), 0)];
      }),
    );
    const { standings } = await host.tournament(id);
    const expected = standings.map(({ status, points }) => [status === "removed" ? 0 : 2, points]);
    assert.deepEqual(sums, expected);
    await assertAccessible(tab);
  },
);

browserTest("a late entry, a withdrawal and a removal are said plainly", async (t, visit) => {
  const { host, id, url } = await hosted(t, ["Ann", "Bo", "Cy"]);
  await host.startTournament(id);
  const tab = await visit(url, { ...NARROW, ...EXPECTED_4XX, colorScheme: "dark" });
  await tab.shows("no points for the rounds that you missed");
  await enter(tab, " ");
  await tab.alerts("Give a name");
  await enter(tab, "Bo");
  await tab.alerts("Someone has entered under that name");
  await enter(tab, "Dee");
  await tab.shows("This round was paired before you entered");
  await tab.press("Cross-table");
  await assertAccessible(tab);

  await tab.press("Withdraw");
  await tab.answer("Withdraw");
  await tab.shows("You have withdrawn");
  await tab.page.reload();
  await tab.shows("You have withdrawn");
  await tab.press("Enter again");
  await tab.shows("You’re in from the next pairing");
  const { player } = (await host.tournament(id)).standings.find(({ name }) => name === "Dee");
  await host.withdrawFromTournament(id, player);
  await tab.shows("You are out of the later rounds");
  await tab.page.reload();
  await tab.shows("You were removed");
  assert.equal(await tab.button("Enter again").count(), 0);
});

browserTest("someone who missed two games is told why they are out", async (t, visit) => {
  const request = { start_within_ms: 200, games_per_pairing: 2, break_ms: 1500 };
  const { host, id, url, everyone, server } = await hosted(t, ["Ann", "Bo", "Cy"], request);
  await host.startTournament(id);
  const out = await until(async () =>
    (await host.tournament(id)).standings.find((at) => at.withdrawn),
  );
  const absent = everyone.find(({ player }) => player === out.player);
  await until(async () => (await host.tournament(id)).state === "finished");
  const tab = await visitAs(visit, absent, url);
  await tab.shows("You missed two games in a row");

  await tab.page.goto(`${server.url}/?profile`);
  await tab.press("Erase my profile");
  await tab.page.getByRole("dialog").getByText("Your place in tournaments").waitFor();
  await tab.answer("Erase for good");
  await tab.says("What shall we play?");
  await tab.page.goto(url);
  await tab.shows("Deleted player");
  assert.equal(await tab.page.getByRole("region", { name: "Your entry" }).count(), 0);
});

browserTest(
  "a player is taken to their game after an outage, but not out of a timed game",
  async (t, visit) => {
    const { server, host, id, url, everyone } = await hosted(t, ["Ann", "Bo"], {
      games_per_pairing: 2,
    });
    const [ann, bo] = everyone;
    const tab = await visitAs(visit, ann, url, OUTAGE);
    await tab.shows("You’re in, as Ann");
    const rival = server.client();
    await rival.create({ rules: FRIDAY.rules, name: "Cy" });
    await tab.page.goto(`${server.url}/?room=${rival.room}`);
    await tab.join("Ann");
    await host.startTournament(id);
    await tab.page.getByText(/Your game waits \d+:\d\d/).waitFor();
    assert.equal(tab.room, rival.room);
    await rival.resign();
    await tab.says("Waiting for Bo");

    await tab.page.goto(url);
    await tab.says("Waiting for Bo");
    await tab.page.goBack();
    await tab.shows("You are playing Bo");
    await tab.page.context().setOffline(true);
    await tab.page.getByRole("status").getByText("Connection lost").waitFor();
    await playOut((await roundOf(host, id, 1)).games[0], [ann, bo]);
    const [second] = (await roundOf(host, id, 2)).games;
    await tab.page.context().setOffline(false);
    await until(() => tab.room === second.room);
    await tab.lists(second.players.indexOf(ann.player) + 1, "you");
  },
);

browserTest(
  "a full field is paged, with a few live boards, and its break counts down",
  async (t, visit) => {
    const { server, host, id, url, everyone } = await hosted(t, ["Ann", "Bo", "Cy"], {
      break_ms: 600_000,
    });
    await host.startTournament(id);
    const [game] = (await roundOf(host, id, 1)).games;
    const tab = await visit(url, NARROW);
    const picture = () =>
      tab.page.locator(".position canvas").evaluate((canvas) => canvas.toDataURL());
    const empty = await picture();
    await playOut(game, everyone);
    await until(async () => (await picture()) !== empty);
    await tab.shows(/Round 2 starts in 9:[0-5]\d/);

    const big = (await host.createTournament(FRIDAY)).id;
    const entries = Array.from({ length: 256 }, (_, index) => `u${index}`);
    await Promise.all(entries.map((name) => host.enterTournament(big, name, { name })));
    await host.startTournament(big);
    await tab.page.goto(`${server.url}/?tournament=${big}`);
    await tab.shows("Round 1 of 3");
    await tab.press("Standings: next page");
    await tab.shows("17–32 of 256");
    assert.equal(await tab.page.locator(".position").count(), 2);
    await assertAccessible(tab);
  },
);
